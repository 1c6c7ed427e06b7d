-- Rychlý's logDice, for n words that occur `together` and have `apart` as the sum of their counts.
CREATE OR REPLACE MACRO store.log_dice(together, apart, n := 2) AS 14 + log2(n * together / apart);

-- What stands near some hits, in their sentences, against its rate elsewhere. `hits` names a table
-- (document, sentence, first, last, items), and `totals` one of each item's (id, total).
-- A token near two hits counts once, and the hits themselves count nowhere.
CREATE OR REPLACE MACRO store.collocates(hits, totals, left_span, right_span, at_least) AS TABLE
WITH around AS (
    SELECT id, bool_or(place BETWEEN first AND last) AS is_hit, bool_or(place < first) AS is_before,
           count_if(place = first) AS starts
    FROM (
        SELECT document, sentence, first, last, unnest(line) AS id,
               greatest(first - left_span, 1) + unnest(range(len(line))) AS place
        FROM (SELECT *, items[greatest(first - left_span, 1):last + right_span] AS line
              FROM query_table(hits))
    )
    GROUP BY document, sentence, place, id
), cells AS (
    SELECT id, total, coalesce(near, 0) AS a, total - coalesce(covered, 0) AS b, before,
           sum(a) OVER () AS m, sum(b) OVER () AS n, sum(starts) OVER () AS found
    FROM query_table(totals) LEFT JOIN (
        SELECT id, count(*) FILTER (NOT is_hit) AS near, count(*) AS covered, sum(starts) AS starts,
               count(*) FILTER (is_before AND NOT is_hit) AS before
        FROM around GROUP BY id
    ) USING (id)
)
SELECT t.text AS word, a AS together, total::BIGINT AS count,
       log2(a / m * (m + n) / (a + b)) AS pmi, store.g2(a, m, b, n) AS log_likelihood,
       store.log_dice(a, found + total) AS log_dice, before AS on_left, a - before AS on_right
FROM cells JOIN store.terms t USING (id)
WHERE a >= greatest(at_least, 1);

-- The words within `span` words of a word or phrase, the most typical first.
CREATE OR REPLACE MACRO main.collocations(
    phrase, span := 4, at_least := 3, texts := NULL, left_span := NULL, right_span := NULL
) AS TABLE
WITH nodes AS (
    SELECT document, sentence, first, last, words AS items
    FROM store.hits(phrase, texts, is_shown := false)
), word_totals AS (
    SELECT id, sum(count) AS total FROM store.word_counts
    WHERE document IN (SELECT id FROM store.named(texts)) GROUP BY id
)
FROM store.collocates(
    'nodes', 'word_totals', coalesce(left_span, span), coalesce(right_span, span), at_least
)
ORDER BY log_dice DESC, word;
