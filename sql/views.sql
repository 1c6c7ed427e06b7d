-- The documented views, except `ngrams`, which is built from ngrams_*.sql for the stored features.

CREATE OR REPLACE VIEW main.documents AS
SELECT corpus, name, label, language, sentences, tokens, metadata, reader, encoding, layout
FROM store.documents;

CREATE OR REPLACE VIEW main.sentences AS
SELECT d.corpus, d.name AS document, s.sentence, s.text, nullif(a.tree, '') AS tree
FROM store.sentences s
JOIN store.documents d ON d.id = s.document
LEFT JOIN store.annotations a ON a.document = s.document AND a.sentence = s.sentence;

CREATE OR REPLACE VIEW main.tokens AS
SELECT d.corpus, d.name AS document, t.sentence, t.position::INTEGER AS position,
       w.text AS word, l.text AS lemma, p.text AS pos
FROM (
    SELECT document, sentence, unnest(range(1, len(words) + 1)) AS position,
           unnest(words) AS word, unnest(lemmas) AS lemma, unnest(pos) AS pos
    FROM store.tagged
) t
JOIN store.documents d ON d.id = t.document
JOIN store.terms w ON w.id = t.word
LEFT JOIN store.terms l ON l.id = t.lemma
LEFT JOIN store.terms p ON p.id = t.pos;
