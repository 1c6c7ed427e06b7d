-- Keeps the counts of a plugin's features, and numbers their strings in alphabetical order.
CREATE OR REPLACE TABLE scratch.counts AS {query};

CREATE OR REPLACE TABLE scratch.spellings AS
SELECT (row_number() OVER () - 1)::INTEGER AS t1, ngram
FROM (SELECT DISTINCT ngram FROM scratch.counts ORDER BY ngram);

CREATE OR REPLACE VIEW scratch.numbered AS
SELECT document, t1, count FROM memory.scratch.counts JOIN memory.scratch.spellings USING (ngram)
ORDER BY document, t1;
