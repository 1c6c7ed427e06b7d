-- The user's own views and macros, which may read any text of the database.
WITH named AS (
    SELECT database_name, view_name AS name FROM duckdb_views() WHERE NOT internal
    UNION ALL
    SELECT database_name, function_name FROM duckdb_functions() WHERE NOT internal
)
SELECT name FROM named WHERE database_name = 'db'
EXCEPT
SELECT name FROM named WHERE database_name = 'memory'
