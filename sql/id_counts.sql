-- The usual counts by term ids, which the macros group faster than the text of `ngrams`.
CREATE OR REPLACE VIEW store.word_counts AS FROM {words} counts (document, id, count);

CREATE OR REPLACE MACRO store.run_counts() AS TABLE
SELECT 'bigram' AS features, document, t1, t2, -1 AS t3, count FROM {bigrams}
UNION ALL
SELECT 'trigram', document, t1, t2, t3, count FROM {trigrams};
