-- The distinct values of one metadata column as JSON and a comma, each with its documents.
SELECT value || ',' AS listed, list(id) AS ids
FROM (SELECT id, ({value})::VARCHAR AS value FROM {documents})
WHERE value IS NOT NULL
GROUP BY value ORDER BY min(id)
