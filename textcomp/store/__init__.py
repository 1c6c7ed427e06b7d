"""The DuckDB database: storing texts, counting them and reading them back."""

from textcomp.store.source import Source

__all__ = ["Source"]
