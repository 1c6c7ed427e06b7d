-- What `target` uses more than `reference` (by default, all other documents); the reverse comes last.
CREATE OR REPLACE MACRO main.keywords(target, reference := NULL, features := 'word') AS TABLE
WITH sides AS (
    SELECT ngram, count AS a, 0 AS b FROM store.counts(features, target)
    UNION ALL
    SELECT ngram, 0, count FROM store.counts(features, reference)
    WHERE id NOT IN (SELECT id FROM store.named(target))
), cells AS (
    SELECT ngram, sum(a)::BIGINT AS a, sum(b)::BIGINT AS b,
           sum(sum(a)) OVER ()::DOUBLE AS m, sum(sum(b)) OVER ()::DOUBLE AS n
    FROM sides GROUP BY ngram
)
SELECT ngram, a AS in_target, b AS in_reference,
       log2(greatest(a, 0.5) / m * n / greatest(b, 0.5)) AS log_ratio,
       store.g2(a, m, b, n) AS log_likelihood
FROM cells
WHERE CASE WHEN m > 0 AND n > 0 THEN true ELSE error('keywords needs text on both sides') END
ORDER BY log_likelihood DESC, ngram;
