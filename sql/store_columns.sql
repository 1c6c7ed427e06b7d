-- The columns of each table in the schema `store`, so that copying needs no list of them.
SELECT table_name, list(column_name ORDER BY column_index)
FROM duckdb_columns()
WHERE database_name = current_database() AND schema_name = 'store'
  AND table_oid IN (SELECT table_oid FROM duckdb_tables())
GROUP BY table_name ORDER BY table_name
