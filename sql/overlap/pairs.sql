-- The pairs to compare, in order. A text with words of its own is not paired through its crowd.
CREATE TABLE pairs AS
WITH kept AS (
    SELECT DISTINCT place, first, coalesce(own, -1) AS own
    FROM candidates LEFT JOIN own_words USING (place)
    WHERE place > first AND (is_own OR sharing <= {crowd} OR length = 0)
)
SELECT kept.*, coalesce(firsts.own, -1) AS first_own,
       row_number() OVER (ORDER BY kept.place, first) // {rows} AS part
FROM kept LEFT JOIN own_words firsts ON firsts.place = kept.first
ORDER BY part;

DROP TABLE candidates;
