-- The settings that cannot make DuckDB write a file, load code or parse SQL in another way.
SELECT list(name) FROM duckdb_settings()
WHERE NOT regexp_matches(
    name, 'log(ging|_)|profil|temp_directory$|secret|extension|^allow|lock_conf|parser|grammar|dialect|debug'
)
