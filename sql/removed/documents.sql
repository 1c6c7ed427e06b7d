-- The documents from id {first} on that were removed from their files before.
SELECT d.id FROM ({documents}) d JOIN store.inputs i ON i.id = d.input
WHERE d.id >= {first}
  AND (md5(i.corpus), md5(i.origin), i.content, md5(d.own_name)) IN (FROM store.removed)
ORDER BY d.id
