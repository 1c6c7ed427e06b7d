-- The documented views, except `ngrams`, which is built from ngrams_*.sql for the stored features.

CREATE OR REPLACE VIEW main.documents AS
SELECT corpus, name, label, language, sentences, tokens, metadata, reader, encoding, layout
FROM store.documents;

CREATE OR REPLACE VIEW main.sentences AS
SELECT d.corpus, d.name AS document, s.sentence, s.text, nullif(a.tree, '') AS tree
FROM store.sentences s
JOIN store.documents d ON d.id = s.document
LEFT JOIN store.annotations a ON a.document = s.document AND a.sentence = s.sentence;

-- Grouping by id shows that a join adds no rows, so DuckDB drops those that a query does not read.
CREATE OR REPLACE VIEW main.tokens AS
WITH spelt AS NOT MATERIALIZED (SELECT id, any_value(text) AS text FROM store.terms GROUP BY id)
SELECT d.corpus, d.name AS document, t.sentence, t.position::INTEGER AS position,
       w.text AS word, l.text AS lemma, p.text AS pos,
       x.text AS tag, f.text AS feats, r.text AS deprel
FROM (
    SELECT document, sentence, unnest(range(1, len(words) + 1)) AS position,
           unnest(words) AS word, unnest(lemmas) AS lemma, unnest(pos) AS pos,
           unnest(xpos) AS tag, unnest(feats) AS feats, unnest(deprels) AS deprel
    FROM store.tagged
) t
JOIN store.documents d ON d.id = t.document
JOIN store.terms w ON w.id = t.word
LEFT JOIN spelt l ON l.id = t.lemma
LEFT JOIN spelt p ON p.id = t.pos
LEFT JOIN spelt x ON x.id = t.tag
LEFT JOIN spelt f ON f.id = t.feats
LEFT JOIN spelt r ON r.id = t.deprel;
