-- Records the documents that meet a condition as removed from each file that they came from.
-- Windows of a group have no place in one file, so they count only when the whole group goes.
INSERT INTO store.removed
WITH going AS (FROM ({documents}) WHERE {condition}), gone AS (
    SELECT input, own_name AS name FROM going
    UNION
    SELECT p.input, p.name FROM store.parts p
    SEMI JOIN going d ON d.input = p.parent AND p.name = coalesce(d.metadata ->> 'window_of', d.given_name)
    ANTI JOIN (FROM store.documents WHERE NOT ({condition})) k
      ON k.input = p.parent AND p.name = coalesce(k.metadata ->> 'window_of', k.given_name)
)
SELECT md5(i.corpus), md5(i.origin), i.content, md5(gone.name)
FROM gone JOIN store.inputs i ON i.id = gone.input
WHERE i.content IS NOT NULL
