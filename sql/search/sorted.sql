-- The first of some hits by the words around them, which may stand in other sentences.
CREATE TABLE {table} AS
WITH placed AS MATERIALIZED (
    SELECT h.*, words[greatest(first - {reach}, 1):last + {reach}] AS near,
           least(first, {reach} + 1) AS at_near, first <= {reach} AS lacks_before,
           last + {reach} > len(words) AS lacks_after
    FROM ({hits}) h JOIN store.sentences USING (document, sentence)
), at_edges AS (
    SELECT document, sentence, {reach} * lacks_before::INTEGER AS before, {reach} * lacks_after::INTEGER AS after
    FROM placed WHERE lacks_before OR lacks_after
), widened AS (
    SELECT * EXCLUDE (near), if(lacks_before, words_before, NULL) AS earlier,
           list_concat(earlier, near, if(lacks_after, words_after, NULL)) AS wide,
           at_near + coalesce(len(earlier), 0) AS start, start + last - first AS stop
    FROM placed LEFT JOIN store.neighbours('at_edges') USING (document, sentence)
), keyed AS MATERIALIZED (
    -- `ranks` has each term's place in the alphabet, by id + 1.
    SELECT document, sentence, first, last, ({keys}, row, sentence, first) AS place
    FROM widened, (
        SELECT list(rank ORDER BY id) AS ranks
        FROM (SELECT id, dense_rank() OVER (ORDER BY lower(text)) AS rank FROM store.terms)
    )
)
FROM keyed ORDER BY place LIMIT {most}
