-- Pairs of places on two sides that start the same n-gram, by pair of texts. An n-gram that occurs
-- over {most} times pairs each place only with the first, or the first on another side, so that
-- boilerplate gives rows in proportion to its length.
WITH repeated AS (
    SELECT key, count(*) AS occurrences, min(place) AS first, min(side) AS first_side
    FROM shingles GROUP BY key HAVING min(side) < max(side)
), hits AS MATERIALIZED (
    FROM shingles JOIN repeated USING (key)
), later AS (
    SELECT key, min(place) AS place, min(text) AS text
    FROM hits WHERE occurrences > {most} AND side > first_side GROUP BY key
), seeds AS (
    SELECT x.text AS x, y.text AS y, x.place AS a, y.place AS b
    FROM (FROM hits WHERE occurrences <= {most} OR place = first) x JOIN hits y USING (key)
    WHERE x.side < y.side
    UNION ALL
    SELECT x.text, y.text, x.place, y.place
    FROM hits x JOIN later y USING (key) WHERE x.side = x.first_side AND x.place > x.first
)
SELECT a, b FROM seeds ORDER BY x, y, a, b
