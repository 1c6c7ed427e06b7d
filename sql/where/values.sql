-- The distinct values of one metadata column as JSON, each with the documents that have it.
SELECT value, list(id) AS ids
FROM (SELECT id, ({value})::VARCHAR AS value FROM {documents})
WHERE value IS NOT NULL
GROUP BY value ORDER BY min(id)
