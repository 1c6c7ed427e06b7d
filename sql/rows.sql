-- The chosen documents in the order of their names, which are made unique across corpora.
CREATE TABLE scratch.rows AS
SELECT (row_number() OVER (ORDER BY name, corpus) - 1)::INTEGER AS row, *
FROM (
    SELECT id, corpus, nfc_normalize(label) AS label, tokens, sentences,
           if(count(*) OVER (PARTITION BY name) > 1, corpus || '/' || name, name) AS name
    FROM store.documents
);
