-- The first of some hits by the words around them, which may stand in other sentences.
CREATE TABLE {table} AS
WITH placed AS (
    SELECT h.*, words FROM ({hits}) h JOIN store.sentences USING (document, sentence)
), at_edges AS (
    SELECT document, sentence, {reach} AS steps FROM placed
    WHERE first <= {reach} OR last + {reach} > len(words)
), widened AS (
    SELECT * EXCLUDE (words), list_concat(words_before, words, words_after) AS wide,
           first + coalesce(len(words_before), 0) AS start, start + last - first AS stop
    FROM placed LEFT JOIN store.neighbours('at_edges') USING (document, sentence)
)
SELECT document, sentence, first, last, row, row_number() OVER (ORDER BY {keys}, row, sentence, first) AS place
FROM widened, (SELECT list(lower(text) ORDER BY id) AS spellings FROM store.terms)
QUALIFY place <= {most}
