-- The documents with a sentence that its reader left without $lemmas or $pos, in groups that one
-- tagger serves in one way. `tagger` and `version` are those that tagged them before, if any.
SELECT d.language, d.tokenizer, c.keep_case, c.keep_punctuation, c.tagger AS corpus_tagger,
       t.tagger, t.version,
       d.id IN (SELECT document FROM store.tags WHERE sentence = 1 AND len(pos) > 0) AS has_pos,
       if($lemmas AND d.sentences > coalesce(a.lemmas, 0), ['lemmas'], [])
           || if($pos AND d.sentences > coalesce(a.pos, 0), ['pos'], []) AS needs,
       list(d.id) AS ids, min(d.name) AS example
FROM store.documents d
JOIN store.corpora c USING (corpus)
LEFT JOIN store.taggings t ON t.document = d.id
LEFT JOIN (
    SELECT document, count_if(len(lemmas) > 0) AS lemmas, count_if(len(pos) > 0) AS pos
    FROM store.annotations GROUP BY document
) a ON a.document = d.id
WHERE len(needs) > 0 AND ($corpus::VARCHAR IS NULL OR d.corpus = $corpus)
GROUP BY ALL ORDER BY min(d.id)
