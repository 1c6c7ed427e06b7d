-- The parts of the offered groups, in the order in which files are read: those just read, which
-- are still documents of their own, and those kept inside the group. A group that was cut into
-- windows has no document to take them from.
SELECT p.name, p.input, i.origin, p.document, p.first, p.sentences, p.label, p.metadata
FROM (
    SELECT given_name AS name, input, id AS document, 1 AS first, sentences, label, metadata
    FROM store.documents WHERE input IN (SELECT id FROM store.inputs WHERE parent = $parent)
    UNION ALL
    SELECT p.name, p.input, d.id, p.first, p.sentences, p.label, p.metadata
    FROM store.parts p LEFT JOIN store.documents d ON d.input = p.parent AND d.given_name = p.name
    WHERE p.parent = $parent
) p
JOIN store.inputs i ON i.id = p.input
WHERE p.name IN (SELECT name FROM stale_groups)
ORDER BY i.name, i.origin, p.document
