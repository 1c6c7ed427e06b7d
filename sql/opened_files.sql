-- The files that DuckDB has opened since its log was last emptied.
SELECT DISTINCT message ->> 'path' FROM duckdb_logs
WHERE type = 'FileSystem' AND contains(message, '"op":"OPEN"')
