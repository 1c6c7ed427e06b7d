-- Puts the sentences in the table `recut` in place of their documents' stored ones.
CREATE TEMP TABLE renumbered AS
SELECT document, (row_number() OVER (PARTITION BY document ORDER BY place))::INTEGER AS sentence,
       text, words
FROM recut WHERE len(words) > 0;

-- A sentence that is as it was keeps its tags, in case their tagger is not at hand.
CREATE TEMP TABLE kept_tags AS
SELECT DISTINCT ON (n.document, n.sentence) n.document, n.sentence, lemmas, pos, kinds
FROM store.tags t
JOIN store.sentences s USING (document, sentence)
JOIN renumbered n ON (n.document, n.text, len(n.words)) = (s.document, s.text, len(s.words));

DELETE FROM store.tags WHERE document IN (SELECT document FROM recut);
INSERT INTO store.tags FROM kept_tags ORDER BY document, sentence;
UPDATE store.taggings SET version = '' WHERE document IN (SELECT document FROM recut);

DELETE FROM store.sentences WHERE document IN (SELECT document FROM recut);
INSERT INTO store.sentences FROM renumbered ORDER BY document, sentence;
UPDATE store.documents d SET sentences = n.sentences, tokens = n.tokens
FROM (
    SELECT document, count_if(len(words) > 0) AS sentences, sum(len(words)) AS tokens
    FROM recut GROUP BY document
) n
WHERE d.id = n.document;

DROP TABLE recut;
DROP TABLE renumbered;
DROP TABLE kept_tags;
