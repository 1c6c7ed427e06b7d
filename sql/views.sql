-- The documented views, except `ngrams`, which is built from ngrams_*.sql for the stored features.

CREATE OR REPLACE VIEW main.documents AS
SELECT corpus, name, label, language, sentences, tokens, metadata, reader, encoding, layout
FROM store.documents;

CREATE OR REPLACE VIEW main.sentences AS
SELECT d.corpus, d.name AS document, s.sentence, s.text, nullif(a.tree, '') AS tree
FROM store.sentences s
JOIN store.documents d ON d.id = s.document
LEFT JOIN store.annotations a ON a.document = s.document AND a.sentence = s.sentence;

-- Tags are spelt from a list, not by joins, so that a query pays only for those that it reads.
CREATE OR REPLACE VIEW main.tokens AS
SELECT corpus, document, sentence, position::INTEGER AS position, word,
       spellings[lemma + 1] AS lemma, spellings[pos + 1] AS pos, spellings[xpos[position] + 1] AS tag,
       spellings[feats[position] + 1] AS feats, spellings[deprels[position] + 1] AS deprel
FROM (
    SELECT d.corpus, d.name AS document, sentence, position, w.text AS word,
           lemma, pos, xpos, feats, deprels
    FROM (
        SELECT document, sentence, unnest(range(1, len(words) + 1)) AS position,
               unnest(words) AS word, unnest(lemmas) AS lemma, unnest(pos) AS pos, xpos, feats, deprels
        FROM store.tagged
    ) t
    JOIN store.documents d ON d.id = t.document
    JOIN store.terms w ON w.id = t.word
), (SELECT list(text ORDER BY id) AS spellings FROM store.terms);
