-- The documents that start in a batch, with their text, a sentence a line.
WITH starting AS (
    FROM (SELECT *, id AS document, 1 AS sentence FROM store.documents) WHERE {condition}
), texts AS (
    SELECT document, string_agg(text, chr(10) ORDER BY sentence) AS text
    FROM store.sentences WHERE document IN (SELECT id FROM starting) GROUP BY document
)
SELECT id, name, coalesce(text, ''), label, metadata
FROM starting LEFT JOIN texts USING (document)
ORDER BY id
