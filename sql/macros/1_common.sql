-- The daily queries, as table macros: `FROM concordance('free trade')`. docs/sql.md has examples.
-- In words and names, `*` stands for any characters.

CREATE OR REPLACE MACRO store.wildcard(pattern) AS
replace(regexp_replace(pattern, '[\\%_]', '\\\0', 'g'), '*', '%');

-- The documents with a given corpus, label or name, or with any in a list; all of them for NULL.
CREATE OR REPLACE MACRO store.named(wanted) AS TABLE
SELECT id FROM store.documents WHERE wanted IS NULL
UNION ALL
SELECT DISTINCT CASE WHEN id IS NULL THEN error('no corpus, label or document is called ' || given) ELSE id END
FROM (
    SELECT given, store.wildcard(given) AS pattern
    FROM (SELECT unnest(if(typeof(wanted) LIKE '%[]', try_cast(wanted AS VARCHAR[]), [wanted::VARCHAR])) AS given)
    WHERE wanted IS NOT NULL
)
LEFT JOIN store.documents ON corpus LIKE pattern ESCAPE '\' OR label LIKE pattern ESCAPE '\'
                             OR name LIKE pattern ESCAPE '\';

-- The stored counts of some features, for a table of documents' ids. Counts that were never stored
-- are an error, not zero.
CREATE OR REPLACE MACRO store.counts(kind, documents) AS TABLE
SELECT document AS id, {'t1': t1, 't2': t2, 't3': t3, 'text': ''} AS ngram, count FROM store.run_counts()
WHERE features = kind AND document IN (SELECT id FROM query_table(documents))
UNION ALL
SELECT d.id, {'t1': -1, 't2': -1, 't3': -1, 'text': n.ngram}, n.count
FROM ngrams n JOIN store.documents d ON d.corpus = n.corpus AND d.name = n.document
WHERE kind NOT IN ('bigram', 'trigram') AND n.features = kind
  AND d.id IN (SELECT id FROM query_table(documents))
UNION ALL
SELECT NULL, NULL, NULL FROM store.corpora c
WHERE CASE WHEN kind NOT IN c.features
                AND c.corpus IN (SELECT corpus FROM store.documents SEMI JOIN query_table(documents) USING (id))
           THEN error(format('counts of {0} are not stored for the corpus {1}; '
                             'store them with textcomp add --features {0}', kind, c.corpus)) END;

-- A table whose column `ngram` holds the keys of those counts, with the n-grams spelt out.
CREATE OR REPLACE MACRO store.spelt(keyed) AS TABLE
SELECT k.* REPLACE (concat_ws(' ', coalesce(a.text, k.ngram.text), b.text, c.text) AS ngram)
FROM query_table(keyed) k
LEFT JOIN store.terms a ON a.id = k.ngram.t1
LEFT JOIN store.terms b ON b.id = k.ngram.t2
LEFT JOIN store.terms c ON c.id = k.ngram.t3;

-- One cell's part of Dunning's log-likelihood ratio.
CREATE OR REPLACE MACRO store.g2_part(observed, expected) AS
CASE WHEN observed > 0 THEN 2 * observed * ln(observed / expected) ELSE 0 END;

-- Dunning's ratio for a of m tokens against b of n, negative where the first rate is the lower.
CREATE OR REPLACE MACRO store.g2(a, m, b, n) AS
sign(a / m - b / n) * (
    store.g2_part(a, m * ((a + b) / (m + n))) + store.g2_part(m - a, m * (1 - (a + b) / (m + n)))
  + store.g2_part(b, n * ((a + b) / (m + n))) + store.g2_part(n - b, n * (1 - (a + b) / (m + n)))
);
