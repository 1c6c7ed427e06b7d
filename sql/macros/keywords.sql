-- The two-sided p of Student's t, from y = (freedom - 0.5) ln(1 + t² / freedom): Hill's transform
-- to a normal deviate z (Algorithm 395), whose tails follow from Abramowitz and Stegun 26.2.17,
-- with u = 1 / (1 + 0.2316419 z), or far out from Laplace's continued fraction.
CREATE OR REPLACE MACRO store.normal_deviate(y, b) AS
(((((-0.4 * y - 3.3) * y - 24) * y - 85.5) / (0.8 * y * y + 100 + b) + y + 3) / b + 1) * sqrt(y);

CREATE OR REPLACE MACRO store.normal_tails(z, u) AS
2 * exp(-z * z / 2) / sqrt(2 * pi())
* if(z < 3, u * (0.319381530 + u * (-0.356563782 + u * (1.781477937 + u * (-1.821255978 + u * 1.330274429)))),
     1 / (z + 1 / (z + 2 / (z + 3 / (z + 4 / (z + 5 / (z + 1.4)))))));

CREATE OR REPLACE MACRO store.log_choose(n, k) AS lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1);

-- At least the chance that `own` or more of m texts are among those marked. The terms of Fisher's
-- tail fall ever faster, so a geometric series from the first two bounds it closely.
CREATE OR REPLACE MACRO store.fisher_bound(own, marked, m, total) AS
if(own < m + marked - total, 1,  -- ties have marked so many that fewer is impossible
exp(store.log_choose(marked, own) + store.log_choose(total - marked, m - own) - store.log_choose(total, m))
/ greatest(1 - (marked - own) * (m - own) / ((own + 1) * (total - marked - m + own + 1)), 1e-300));

-- The keyword test of docs/methods.md, which textcomp/statistics/keyness.py makes for many groups.
-- `counted` names a table (id, ngram, count), and `sides` one of (id, is_target, size).
CREATE OR REPLACE MACRO store.keyness(counted, sides) AS TABLE
WITH members AS MATERIALIZED (
    -- The windows of a text are one text.
    SELECT id, is_target, size, min(id) OVER whole AS text, count(*) OVER whole AS windows
    FROM query_table(sides) JOIN store.documents USING (id) WHERE size > 0
    WINDOW whole AS (PARTITION BY is_target, input, coalesce(metadata ->> 'window_of', name))
), pooled AS NOT MATERIALIZED (
    SELECT text, ngram, count, 1 AS found
    FROM query_table(counted) JOIN (FROM members WHERE windows = 1) USING (id)
    UNION ALL
    SELECT text, ngram, sum(count)::INTEGER, count(*)::INTEGER
    FROM query_table(counted) JOIN (FROM members WHERE windows > 1) USING (id) GROUP BY ALL
), whole_texts AS MATERIALIZED (
    SELECT text, is_target, sum(size)::DOUBLE AS size, count(*) AS documents,
           count(*) OVER (PARTITION BY is_target, sum(size)) > 1 AS has_twin
    FROM members GROUP BY text, is_target
), texts AS MATERIALIZED (
    -- A copy of a text on its own side is counted, but it is no new observation.
    SELECT text, is_target, size, documents,
           text = min(text) OVER (PARTITION BY is_target, size, digest) AS is_tested
    FROM whole_texts LEFT JOIN (
        SELECT text, sum((hash(ngram) >> 32)::BIGINT * count) AS digest
        FROM pooled SEMI JOIN (FROM whole_texts WHERE has_twin) USING (text) GROUP BY text
    ) USING (text)
), totals AS MATERIALIZED (
    SELECT count(*) FILTER (is_target AND is_tested) AS m, count(*) FILTER (is_tested) - m AS n,
           sum(size) FILTER (is_target) AS m_words, sum(size) FILTER (NOT is_target) AS n_words,
           sum(documents) FILTER (is_target) AS m_documents, sum(documents) - m_documents AS n_documents,
           sum(is_tested::INTEGER / size) FILTER (is_target) / m / m
               + sum(is_tested::INTEGER / size) FILTER (NOT is_target) / n / n AS noise,
           least(m, n) > 1 AND store.log_choose(m + n, m) >= ln(10000) AS has_ranks
    FROM texts
    HAVING CASE WHEN m > 0 AND n > 0 THEN true ELSE error('keywords needs text on both sides') END
), rates AS NOT MATERIALIZED (
    SELECT ngram, is_target, count, found, count * weight AS rate
    FROM pooled JOIN (SELECT text, is_target, is_tested::INTEGER / size AS weight FROM texts) USING (text)
), by_side AS (
    SELECT ngram, is_target::INTEGER AS x, sum(count)::BIGINT AS count, count(*) AS texts,
           sum(found)::BIGINT AS found, sum(rate) AS rates, sum(rate * rate) AS squares,
           sum(sqrt(rate)) AS roots
    FROM rates GROUP BY ngram, is_target
), cells AS (
    SELECT ngram, sum(count * x)::BIGINT AS a, sum(count)::BIGINT - a AS b,
           sum(texts * x)::BIGINT AS target_texts, sum(texts)::BIGINT - target_texts AS reference_texts,
           sum(found * x)::BIGINT AS a_documents, sum(found)::BIGINT - a_documents AS b_documents,
           sum(rates * x) AS a_sum, sum(rates * (1 - x)) AS b_sum,
           sum(squares * x) AS a_squares, sum(squares * (1 - x)) AS b_squares,
           sum(roots * x) AS a_roots, sum(roots * (1 - x)) AS b_roots
    FROM by_side GROUP BY ngram
), spreads AS (
    SELECT *, greatest(a_squares - a_sum * a_sum / m, 0) / nullif(m * (m - 1), 0) AS a_variance,
           greatest(b_squares - b_sum * b_sum / n, 0) / nullif(n * (n - 1), 0) AS b_variance,
           a_sum / m - b_sum / n AS gap, (a + b) / (m_words + n_words) * noise AS poisson,
           a_roots / m - b_roots / n AS root_gap,
           sqrt(greatest(a_sum - a_roots * a_roots / m, 0) / nullif(m * (m - 1), 0)
                + greatest(b_sum - b_roots * b_roots / n, 0) / nullif(n * (n - 1), 0)) AS root_error
    FROM cells, totals
), tested AS MATERIALIZED (
    SELECT *, gap / sqrt(poisson) AS poisson_z, if(least(m, n) < 2, NULL, gap / sqrt(greatest(
               a_variance + b_variance,
               (a_variance * m * (m - 1) + b_variance * n * (n - 1)) / (m + n - 2) * (1 / m + 1 / n),
               poisson
           ))) AS t,
           greatest(least(m, n) - 1, 1, (a_variance + b_variance) ** 2
               / nullif(a_variance ** 2 / (m - 1) + b_variance ** 2 / (n - 1), 0)) AS freedom
    FROM spreads
), candidates AS NOT MATERIALIZED (
    SELECT ngram, is_target, rate::FLOAT AS rate FROM rates
    WHERE rate > 0 AND ngram IN (SELECT ngram FROM tested WHERE has_ranks AND poisson_z > 2.5 AND target_texts > 1)
), bars AS MATERIALIZED (
    -- The rates that all, three quarters and half of the target's texts reach.
    SELECT ngram, len(own) AS present,
           own[m] AS whole, own[ceil(0.75 * m)::INTEGER] AS most, own[ceil(0.5 * m)::INTEGER] AS half
    FROM (SELECT ngram, list_reverse_sort(list(rate)) AS own FROM candidates WHERE is_target GROUP BY ngram),
         totals
), by_ranks AS (
    SELECT ngram, least(
        if(as_whole > 0, 2 * store.fisher_bound(m, greatest(as_whole, m), m, m + n), NULL),
        if(as_most > 0, 12 * store.fisher_bound(ceil(0.75 * m), as_most, m, m + n), NULL),
        if(as_half > 0, 12 * store.fisher_bound(ceil(0.5 * m), as_half, m, m + n), NULL),
        12 * store.fisher_bound(present, marked, m, m + n)) AS rank_p
    FROM (
        SELECT ngram, any_value(present) AS present, count(*) AS marked,
               count_if(rate >= whole)::BIGINT AS as_whole, count_if(rate >= most)::BIGINT AS as_most,
               count_if(rate >= half)::BIGINT AS as_half
        FROM candidates JOIN bars USING (ngram) GROUP BY ngram
    ), totals
), deviates AS (
    SELECT *, store.normal_deviate(y, 48 * (freedom - 0.5) ** 2) AS z, 1 / (1 + 0.2316419 * z) AS u,
           1 / (1 + 0.2316419 * abs(poisson_z)) AS v
    FROM (SELECT *, (freedom - 0.5) * ln(1 + t * t / freedom) AS y FROM tested)
), combined AS (
    SELECT ngram, a AS in_target, b AS in_reference,
           log2(greatest(a, 0.5) / m_words * n_words / greatest(b, 0.5)) AS log_ratio,
           store.g2(a, m_words, b, n_words) AS log_likelihood, target_texts, reference_texts,
           a_documents / m_documents - b_documents / n_documents AS zeta, t,
           CASE WHEN t IS NULL THEN NULL WHEN target_texts + reference_texts < 2 THEN 1 ELSE least(
               1, if(has_ranks, 4, 1) * if(z = 0, 1, store.normal_tails(z, u)),
               if(rank_p IS NULL, 1, greatest(rank_p, store.normal_tails(abs(poisson_z), v) / 2))) END AS p,
           sign(t) * greatest(sign(t) * root_gap - root_error - 1e-9, 0) AS keyness
    FROM deviates LEFT JOIN by_ranks USING (ngram)
), adjusted AS (
    SELECT ngram, min(bound) OVER (ORDER BY p DESC) AS q
    FROM (
        SELECT ngram, p, p * (SELECT count_if(target_texts + reference_texts > 1) FROM tested)
                         / count(*) OVER (ORDER BY p) AS bound
        FROM combined WHERE p < 1
    )
)
SELECT * EXCLUDE (keyness, q), if(p IS NULL, NULL, least(q, 1)) AS q, keyness
FROM combined LEFT JOIN adjusted USING (ngram);

-- Findings first, and within them the clearest gaps. What the reference favours comes last.
CREATE OR REPLACE MACRO store.key_order(q, keyness, t, log_likelihood) AS
(if(q <= 0.05, sign(t), 0), keyness::FLOAT, t::FLOAT, log_likelihood::FLOAT);

-- What `target` uses more than `reference` (by default, all other documents). Each is a name or a
-- list of them.
CREATE OR REPLACE MACRO main.keywords(target, reference := NULL, features := 'word') AS TABLE
FROM (  -- With the sort outside the WITH, a LIMIT sorts only its own rows.
    WITH chosen AS MATERIALIZED (
        FROM (SELECT id, tokens, id IN (FROM store.named(target)) AS is_target FROM store.documents)
        WHERE is_target OR id IN (SELECT id FROM store.named(reference))
    ), word_counts AS NOT MATERIALIZED (
        SELECT document AS id, id AS ngram, count FROM store.word_counts
    ), word_sides AS (
        SELECT id, is_target, tokens AS size FROM chosen
    ), other_counts AS NOT MATERIALIZED (
        FROM store.counts(features, 'chosen')
    ), other_sides AS (
        SELECT id, is_target, sum(count) AS size FROM other_counts JOIN chosen USING (id) GROUP BY ALL
    ), others AS (
        FROM store.keyness('other_counts', 'other_sides')
    )
    SELECT k.* REPLACE (w.text AS ngram)
    FROM store.keyness('word_counts', 'word_sides') k JOIN store.terms w ON w.id = k.ngram
    WHERE features = 'word'
    UNION ALL
    FROM store.spelt('others') WHERE features <> 'word'
)
ORDER BY store.key_order(q, keyness, t, log_likelihood) DESC, ngram;
