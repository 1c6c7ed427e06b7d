-- The texts in crowds, each with the first of its largest, in parts of about {words} words.
CREATE TABLE crowded AS
WITH members AS (
    SELECT place, arg_max(first, (sharing, -first)) AS first
    FROM candidates WHERE sharing > {crowd} GROUP BY place
)
SELECT place, first, (sum(length) OVER (ORDER BY first, place) // {words})::BIGINT AS part
FROM members JOIN sketches USING (place)
ORDER BY part;
