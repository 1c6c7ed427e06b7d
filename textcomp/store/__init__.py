"""The DuckDB database: storing texts, counting them and reading them back."""

from textcomp.store.corpus import joint_counts
from textcomp.store.counts.counting import MissingAnnotationError
from textcomp.store.engine.queries import run_query
from textcomp.store.source import Source

__all__ = [
    "MissingAnnotationError",
    "Source",
    "joint_counts",
    "run_query",
]
