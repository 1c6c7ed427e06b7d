-- Those of some documents that were removed from their files before, with the records that say so.
SELECT id, origin, content, name
FROM (SELECT *, unnest([whole, one_window]) AS name FROM ({hashes}))
SEMI JOIN store.removed USING (corpus, origin, content, name)
