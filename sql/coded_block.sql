-- The distinct strings of one column in a block of rows, each with the places where it stands.
SELECT coalesce(value, '') AS value, (value IS NULL)::INTEGER AS is_null, list(place) AS places
FROM (SELECT #{column} AS value, (rowid - {start})::INTEGER AS place FROM {block})
GROUP BY ALL
