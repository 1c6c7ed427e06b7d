-- The first of some hits, by text and place.
CREATE TABLE {table} AS
SELECT *, (row, sentence, first) AS place FROM ({hits}) ORDER BY row, sentence, first LIMIT {most}
