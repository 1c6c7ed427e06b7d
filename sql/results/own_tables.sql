-- The tables that hold rows and that textcomp did not make.
SELECT if(schema_name = 'main', table_name, schema_name || '.' || table_name) AS name
FROM duckdb_tables()
WHERE database_name = current_database() AND schema_name <> 'store' AND estimated_size > 0
  AND lower(name) NOT IN (SELECT lower(r.name) FROM store.results r)
  AND name NOT IN ('channels', 'lexicons', 'command_lists')
ORDER BY name
