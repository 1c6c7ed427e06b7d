-- Each sentence with its tags. A treebank's own come before a tagger's.
CREATE OR REPLACE VIEW store.tagged AS
SELECT s.document, s.sentence, s.text, s.words,
       CASE WHEN len(a.lemmas) > 0 THEN a.lemmas ELSE t.lemmas END AS lemmas,
       CASE WHEN len(a.pos) > 0 THEN a.pos ELSE t.pos END AS pos,
       CASE WHEN len(a.pos) > 0 THEN a.kinds ELSE t.kinds END AS kinds,
       a.xpos, a.feats, a.deprels
FROM store.sentences s
LEFT JOIN store.annotations a ON a.document = s.document AND a.sentence = s.sentence
LEFT JOIN store.tags t ON t.document = s.document AND t.sentence = s.sentence;
