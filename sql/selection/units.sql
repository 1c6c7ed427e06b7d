-- Fills the empty database `units` with the sentences that the table `offered` lists, as new
-- documents: `unit` is the document that a sentence goes into, and `number` its place there.
CREATE TEMP TABLE listed AS FROM offered;

INSERT INTO units.store.terms FROM store.terms;
INSERT INTO units.store.corpora BY NAME
SELECT 'units' AS corpus, keep_case, keep_punctuation, false AS tagged, [] AS features
FROM store.corpora WHERE corpus IN (SELECT corpus FROM store.documents) LIMIT 1;

INSERT INTO units.store.sentences BY NAME
SELECT unit AS document, number AS sentence, text, words
FROM listed JOIN store.sentences USING (document, sentence) ORDER BY unit, number;

-- A tagger's tags go in beside a treebank's own, so that nothing is tagged twice.
INSERT INTO units.store.annotations BY NAME
SELECT unit AS document, number AS sentence, coalesce(t.lemmas, []) AS lemmas,
       coalesce(t.pos, []) AS pos, coalesce(t.kinds, []) AS kinds,
       coalesce(a.rules, []) AS rules, coalesce(a.tree, '') AS tree
FROM listed
JOIN store.tagged t USING (document, sentence)
LEFT JOIN store.annotations a USING (document, sentence)
WHERE t.lemmas IS NOT NULL OR t.pos IS NOT NULL OR a.rules IS NOT NULL
ORDER BY unit, number;

INSERT INTO units.store.documents BY NAME
SELECT unit AS id, 'units' AS corpus, lpad(unit::VARCHAR, 12, '0') AS name,
       arg_min(language, number) AS language, arg_min(tokenizer, number) AS tokenizer,
       count(*) AS sentences, sum(length) AS tokens
FROM listed JOIN store.documents ON id = document GROUP BY unit ORDER BY unit;

DROP TABLE listed;
