-- The frequency list of any stored features, with the number of documents that use each.
CREATE OR REPLACE MACRO main.frequencies(features := 'word', texts := NULL) AS TABLE
SELECT ngram, sum(count)::BIGINT AS count, 1e6 * sum(count) / sum(sum(count)) OVER () AS per_million,
       count(*) AS documents
FROM store.counts(features, texts)
GROUP BY ngram ORDER BY 2 DESC, ngram;
