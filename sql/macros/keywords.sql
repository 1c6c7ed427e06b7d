-- The two-sided p of Student's t, from y = (freedom - 0.5) ln(1 + t² / freedom): Hill's transform
-- to a normal deviate z (Algorithm 395), whose tails follow from Abramowitz and Stegun 26.2.17,
-- with u = 1 / (1 + 0.2316419 z), or far out from Laplace's continued fraction.
CREATE OR REPLACE MACRO store.normal_deviate(y, b) AS
(((((-0.4 * y - 3.3) * y - 24) * y - 85.5) / (0.8 * y * y + 100 + b) + y + 3) / b + 1) * sqrt(y);

CREATE OR REPLACE MACRO store.normal_tails(z, u) AS
2 * exp(-z * z / 2) / sqrt(2 * pi())
* if(z < 3, u * (0.319381530 + u * (-0.356563782 + u * (1.781477937 + u * (-1.821255978 + u * 1.330274429)))),
     1 / (z + 1 / (z + 2 / (z + 3 / (z + 4 / (z + 5 / (z + 1.4)))))));

-- What `target` uses more than `reference` (by default, all other documents); the reverse comes last.
-- The test takes each text's rate as one observation, and the windows of a text as one text. Its
-- variance is the largest of Welch's, Student's and the Poisson one. Zeta counts documents.
CREATE OR REPLACE MACRO main.keywords(target, reference := NULL, features := 'word') AS TABLE
WITH sides AS (
    SELECT id, is_target,
           min(id) OVER (PARTITION BY is_target, input, coalesce(metadata ->> 'window_of', name)) AS text
    FROM (SELECT *, id IN (SELECT id FROM store.named(target)) AS is_target FROM store.documents)
    WHERE is_target OR id IN (SELECT id FROM store.named(reference))
), counted AS MATERIALIZED (
    SELECT id, ngram, count FROM store.counts(features, target)
    UNION ALL
    FROM store.counts(features, reference) WHERE id NOT IN (SELECT id FROM store.named(target))
), texts AS (
    SELECT text, is_target, sum(size)::DOUBLE AS size, count(*) AS documents
    FROM (SELECT id, sum(count) AS size FROM counted GROUP BY id) JOIN sides USING (id) GROUP BY ALL
), totals AS (
    SELECT count(*) FILTER (is_target) AS m, count(*) - m AS n,
           sum(size) FILTER (is_target) AS m_words, sum(size) FILTER (NOT is_target) AS n_words,
           sum(documents) FILTER (is_target) AS m_documents, sum(documents) - m_documents AS n_documents,
           sum(1 / size) FILTER (is_target) / m / m + sum(1 / size) FILTER (NOT is_target) / n / n AS noise
    FROM texts
), cells AS (
    SELECT ngram, sum(count * x)::BIGINT AS a, sum(count)::BIGINT - a AS b,
           sum(x)::BIGINT AS target_texts, count(*) - target_texts AS reference_texts,
           sum(found * x) AS a_documents, sum(found) - a_documents AS b_documents,
           sum(rate * x) AS a_sum, sum(rate * (1 - x)) AS b_sum,
           sum(rate * rate * x) AS a_squares, sum(rate * rate * (1 - x)) AS b_squares
    FROM (
        SELECT ngram, count, found, count / size AS rate, is_target::INTEGER AS x
        FROM (
            SELECT text, ngram, sum(count)::BIGINT AS count, count(*) AS found
            FROM counted JOIN sides USING (id) GROUP BY ALL
        ) JOIN texts USING (text)
    )
    GROUP BY ngram
), spreads AS (
    SELECT *, greatest(a_squares - a_sum * a_sum / m, 0) / nullif(m * (m - 1), 0) AS a_variance,
           greatest(b_squares - b_sum * b_sum / n, 0) / nullif(n * (n - 1), 0) AS b_variance
    FROM cells, totals
    WHERE CASE WHEN m > 0 AND n > 0 THEN true ELSE error('keywords needs text on both sides') END
), tested AS (
    SELECT *, if(least(m, n) < 2, NULL, (a_sum / m - b_sum / n) / sqrt(greatest(
               a_variance + b_variance,
               (a_variance * m * (m - 1) + b_variance * n * (n - 1)) / (m + n - 2) * (1 / m + 1 / n),
               (a + b) / (m_words + n_words) * noise
           ))) AS t,
           greatest(least(m, n) - 1, 1, (a_variance + b_variance) ** 2
               / nullif(a_variance ** 2 / (m - 1) + b_variance ** 2 / (n - 1), 0)) AS freedom
    FROM spreads
), deviates AS (
    SELECT *, store.normal_deviate(y, 48 * (freedom - 0.5) ** 2) AS z, 1 / (1 + 0.2316419 * z) AS u
    FROM (SELECT *, (freedom - 0.5) * ln(1 + t * t / freedom) AS y FROM tested)
), ranked AS (
    SELECT *, p * count(*) OVER () / row_number() OVER (ORDER BY p) AS adjusted
    FROM (
        SELECT ngram, a AS in_target, b AS in_reference,
               log2(greatest(a, 0.5) / m_words * n_words / greatest(b, 0.5)) AS log_ratio,
               store.g2(a, m_words, b, n_words) AS log_likelihood, target_texts, reference_texts,
               a_documents / m_documents - b_documents / n_documents AS zeta,
               t, if(z = 0, 1, store.normal_tails(z, u)) AS p
        FROM deviates
    )
)
SELECT * EXCLUDE (adjusted), min(adjusted) OVER (ORDER BY p DESC) AS q
FROM ranked
ORDER BY (sign(t) * -ln(p + 1e-300))::FLOAT DESC, log_likelihood DESC, ngram;

-- The same by Craig's Zeta: the share of the target's documents that have an n-gram, less that of
-- the reference's. It is meant for documents of one length, as --window makes them.
CREATE OR REPLACE MACRO main.zeta(target, reference := NULL, features := 'word') AS TABLE
SELECT ngram, zeta, target_texts, reference_texts, q
FROM keywords(target, reference, features) ORDER BY zeta DESC, ngram;
