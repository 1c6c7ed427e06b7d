-- Craig's Zeta: the share of the target's segments that have an n-gram, less that of the
-- reference's. Each document is cut into equal segments of about `segment` words. Features that
-- are not runs of words or lemmas have no places, so there a document is one segment.
CREATE OR REPLACE MACRO main.zeta(target, reference := NULL, features := 'word', segment := 2000) AS TABLE
WITH chosen AS MATERIALIZED (
    SELECT *, greatest(round(tokens / segment), 1) AS parts,
           CASE features WHEN 'word' THEN 1 WHEN 'lemma' THEN 1 WHEN 'bigram' THEN 2 WHEN 'trigram' THEN 3 END AS n
    FROM (SELECT id, tokens, id IN (FROM store.named(target)) AS is_target FROM store.documents)
    WHERE tokens > 0 AND (is_target OR id IN (FROM store.named(reference)))
      AND if(segment >= 1, true, error('a segment needs 1 word or more'))
), placed AS (
    SELECT c.*, if(features = 'lemma', lemmas, words) AS items,
           sum(len(words)) OVER (PARTITION BY id ORDER BY sentence) - len(words) AS before
    FROM store.tagged JOIN chosen c ON id = document WHERE n IS NOT NULL
), present AS (
    SELECT DISTINCT id, is_target, floor((before + place - 1) * parts / tokens) AS part, a, b, c
    FROM (
        SELECT id, is_target, before::BIGINT AS before, parts, tokens, n, len(items) AS size,
               unnest(range(1, len(items) + 1)) AS place, unnest(items) AS a,
               unnest(if(n > 1, items[2:], [])) AS b, unnest(if(n > 2, items[3:], [])) AS c
        FROM placed
    ) WHERE place + n - 1 <= size
), shares AS (
    SELECT concat_ws(' ', x.text, y.text, z.text) AS ngram,
           own / (SELECT sum(parts) FILTER (is_target) FROM chosen)
           - others / (SELECT sum(parts) FILTER (NOT is_target) FROM chosen) AS zeta
    FROM (SELECT a, b, c, count_if(is_target) AS own, count_if(NOT is_target) AS others FROM present GROUP BY ALL)
    JOIN store.terms x ON x.id = a LEFT JOIN store.terms y ON y.id = b LEFT JOIN store.terms z ON z.id = c
)
SELECT ngram, coalesce(s.zeta, k.zeta) AS zeta, target_texts, reference_texts, q
FROM keywords(target, reference, features) k LEFT JOIN shares s USING (ngram)
ORDER BY 2 DESC, log_likelihood DESC, ngram;
