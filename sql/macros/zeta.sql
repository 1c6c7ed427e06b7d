-- Keywords by Craig's Zeta: the share of the target's documents that have an n-gram, less that of
-- the reference's. It is meant for documents of one length, as --window makes them.
CREATE OR REPLACE MACRO main.zeta(target, reference := NULL, features := 'word') AS TABLE
SELECT ngram, zeta, target_texts, reference_texts, q
FROM keywords(target, reference, features) ORDER BY zeta DESC, ngram;
