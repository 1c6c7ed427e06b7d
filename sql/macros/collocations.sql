-- The words within `span` words of a word or phrase, in its sentence, against their rate elsewhere.
-- A token near two occurrences counts once, and the occurrences themselves count nowhere.
CREATE OR REPLACE MACRO main.collocations(phrase, span := 4, at_least := 3, texts := NULL) AS TABLE
WITH around AS (
    SELECT words_at AS id, bool_or(place BETWEEN first AND last) AS is_hit
    FROM (
        SELECT document, sentence, first, last, unnest(line) AS words_at,
               greatest(first - span, 1) + unnest(range(len(line))) AS place
        FROM (SELECT *, words[greatest(first - span, 1):last + span] AS line
              FROM store.hits(phrase, texts) JOIN store.sentences USING (document, sentence))
    )
    GROUP BY document, sentence, place, words_at
), totals AS (
    SELECT id, count(*) AS total
    FROM (SELECT unnest(words) AS id FROM store.sentences WHERE document IN (SELECT id FROM store.named(texts)))
    GROUP BY id
), cells AS (
    SELECT id, total, coalesce(near, 0) AS a, total - coalesce(covered, 0) AS b,
           sum(a) OVER () AS m, sum(b) OVER () AS n
    FROM totals LEFT JOIN (
        SELECT id, count(*) FILTER (NOT is_hit) AS near, count(*) AS covered FROM around GROUP BY id
    ) USING (id)
)
SELECT t.text AS word, a AS together, total AS count,
       log2(a / m * (m + n) / (a + b)) AS pmi, store.g2(a, m, b, n) AS log_likelihood
FROM cells JOIN store.terms t USING (id)
WHERE a >= greatest(at_least, 1)
ORDER BY log_likelihood DESC, word;
