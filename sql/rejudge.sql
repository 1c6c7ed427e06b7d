-- Gives documents the languages in `offered`. Tags from their old language's tagger go.
CREATE TEMP TABLE mistagged AS
SELECT id FROM offered JOIN store.documents USING (id) JOIN store.corpora USING (corpus)
WHERE tagger IS NULL;
DELETE FROM store.tags WHERE document IN (FROM mistagged);
DELETE FROM store.taggings WHERE document IN (FROM mistagged);
DROP TABLE mistagged;

UPDATE store.documents d
SET language = o.language, tokenizer = if(d.language = 'ja' AND tokenizer = 'japanese', 'unicode', tokenizer)
FROM offered o WHERE d.id = o.id;
