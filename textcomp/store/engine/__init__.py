"""DuckDB itself: connections, locks, queries and saved results."""
