-- Each document with its source: its corpus if there are several, else its label, else its file.
-- Python data has no file, so there each document is its own source.
SELECT d.id, d.name, d.corpus, d.tokens, d.metadata,
       CASE WHEN {has_corpora} THEN d.corpus
            ELSE coalesce(d.label, CASE WHEN i.origin NOT LIKE '<data%' THEN i.name END, d.name)
       END AS source
FROM store.documents d LEFT JOIN db.store.inputs i ON i.id = d.input
