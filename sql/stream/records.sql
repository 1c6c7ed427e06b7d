-- The documents that start in a batch, with their text, a sentence a line.
SELECT id, name, text, label, metadata
FROM store.documents JOIN (
    SELECT document AS id, string_agg(text, chr(10) ORDER BY sentence) AS text
    FROM store.sentences
    WHERE document IN (SELECT document FROM store.sentences WHERE {condition} AND sentence = 1)
    GROUP BY document
) USING (id)
ORDER BY id
