-- A frequency list, from tables of (id, ngram, count) and of each document's (id, size).
-- Gries's DP is half the sum of the gaps between each document's share of an n-gram and its share of
-- all the text. That is 1 less the sum of the smaller of the two, to which only its users add.
CREATE OR REPLACE MACRO store.frequency_list(counted, sizes) AS TABLE
WITH shares AS MATERIALIZED (
    SELECT id, size / sum(size) OVER () AS share, sum(size) OVER () AS words FROM query_table(sizes)
), totals AS MATERIALIZED (
    SELECT ngram, sum(count)::BIGINT AS total, count(*) AS documents
    FROM query_table(counted) SEMI JOIN shares USING (id) GROUP BY ngram
)
SELECT ngram, any_value(total) AS count,
       1e6 * any_value(total) / (SELECT any_value(words) FROM shares) AS per_million,
       any_value(documents) AS documents,
       round(greatest(1 - sum(least(c.count / total, share)), 0), 12) AS dispersion
FROM query_table(counted) c JOIN shares USING (id) JOIN totals USING (ngram)
GROUP BY ngram;

-- The frequency list of any stored features, with the number of documents that use each.
CREATE OR REPLACE MACRO main.frequencies(features := 'word', texts := NULL) AS TABLE
WITH chosen AS (FROM store.named(texts)),
     entries AS MATERIALIZED (FROM store.counts(features, 'chosen')),
     totals_by_text AS (SELECT id, sum(count) AS size FROM entries GROUP BY id)
FROM store.frequency_list('entries', 'totals_by_text') ORDER BY count DESC, ngram;
