-- Every copy with the text that is kept in its place. A copy of a near-copy is a near-copy too.
CREATE TABLE copies AS
WITH near AS (
    SELECT copy.id, kept.id AS original
    FROM verified JOIN sketches copy USING (place) JOIN sketches kept ON kept.place = original
)
SELECT id, original, false AS is_exact FROM near
UNION ALL
SELECT exact.id, coalesce(near.original, exact.original), near.id IS NULL
FROM exact_copies exact LEFT JOIN near ON near.id = exact.original;
