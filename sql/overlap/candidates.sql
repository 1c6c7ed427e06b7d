-- Pairs each text with only the first that has its key in one band, so that rows stay linear.
INSERT INTO candidates
SELECT place, first, sharing, '{table}' = 'own_words'
FROM {table} JOIN (
    SELECT {band}, min(place) AS first, count(*) AS sharing
    FROM {table} WHERE {condition}
    GROUP BY ALL HAVING sharing > 1
) USING ({band});
