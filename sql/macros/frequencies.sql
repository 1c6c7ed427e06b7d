-- A frequency list, from tables of (id, ngram, count) and of each document's (id, size).
-- Gries's DP is half the sum of the gaps between each document's share of an n-gram and its share of
-- all the text. That is the share of the documents without it, plus what the others fall short by.
-- Only frequent n-grams fall short anywhere, so only they are read twice.
CREATE OR REPLACE MACRO store.frequency_list(counted, sizes) AS TABLE
WITH shares AS MATERIALIZED (
    SELECT id, size / sum(size) OVER () AS share, sum(size) OVER () AS words FROM query_table(sizes)
), totals AS MATERIALIZED (
    SELECT ngram, sum(count)::BIGINT AS total, count(*) AS documents, sum(share) AS covered
    FROM query_table(counted) JOIN shares USING (id) GROUP BY ngram
)
SELECT ngram, total AS count, total * (SELECT 1e6 / any_value(words) FROM shares) AS per_million,
       documents, round(greatest(1 - covered + coalesce(shortfall, 0), 0), 12) AS dispersion
FROM totals LEFT JOIN (  -- which DuckDB leaves out of a query that does not read it
    SELECT ngram, sum(share - c.count / total) AS shortfall
    FROM query_table(counted) c
    JOIN (FROM totals WHERE total > (SELECT 1 / max(share) FROM shares)) USING (ngram)
    JOIN shares USING (id)
    WHERE c.count / total < share GROUP BY ngram
) USING (ngram);

-- The frequency list of any stored features, with the number of documents that use each.
CREATE OR REPLACE MACRO main.frequencies(features := 'word', texts := NULL) AS TABLE
FROM (  -- With the sort outside the WITH, a LIMIT sorts only its own rows.
    WITH chosen AS MATERIALIZED (
        SELECT id, tokens AS size FROM store.documents WHERE id IN (FROM store.named(texts))
    ), word_counts AS NOT MATERIALIZED (
        SELECT document AS id, id AS ngram, count FROM store.word_counts
    ), other_counts AS NOT MATERIALIZED (
        FROM store.counts(features, 'chosen')
    ), other_sizes AS (
        SELECT id, sum(count) AS size FROM other_counts GROUP BY id
    ), others AS (
        FROM store.frequency_list('other_counts', 'other_sizes')
    )
    SELECT f.* REPLACE (w.text AS ngram)
    FROM store.frequency_list('word_counts', 'chosen') f JOIN store.terms w ON w.id = f.ngram
    WHERE features = 'word'
    UNION ALL
    FROM store.spelt('others') WHERE features <> 'word'
)
ORDER BY count DESC, ngram;
