-- The inputs of a corpus that may be groups which format 1 stored, with no record of their files.
-- For each: whether the documents from id {first} on have any of its sentences, and all of them.
SELECT i.id, i.origin, bool_or(new.text IS NOT NULL), bool_and(new.text IS NOT NULL)
FROM store.inputs i
JOIN store.documents d ON d.input = i.id
JOIN store.sentences s ON s.document = d.id
LEFT JOIN (SELECT DISTINCT text FROM store.sentences WHERE document >= {first}) new USING (text)
WHERE {early}
GROUP BY ALL
