-- A few hits of each sampled n-gram, from the rows in `offered` if they have any.
CREATE TABLE {table} AS
SELECT ngram, document, sentence, first, last, (ngram, row, sentence, first) AS place
FROM (
    SELECT ngram, document, row, unnest(places, recursive := true)
    FROM sampled JOIN scratch.rows ON id = document
)
QUALIFY row_number() OVER (
    PARTITION BY ngram ORDER BY row NOT IN (FROM offered), hash(document, sentence, first)
) <= {lines}
