-- Whether `main` has a table or view of some name, and the checksum that --store left for it.
SELECT any_value(r.checksum)
FROM (
    SELECT database_name, schema_name, table_name AS name FROM duckdb_tables()
    UNION ALL
    SELECT database_name, schema_name, view_name FROM duckdb_views()
) t
LEFT JOIN store.results r ON lower(r.name) = lower(t.name)
WHERE database_name = current_database() AND schema_name = 'main' AND lower(t.name) = lower(?)
HAVING count(*) > 0
