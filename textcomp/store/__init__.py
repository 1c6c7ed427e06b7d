"""The DuckDB database: storing texts, counting them and reading them back."""

from textcomp.store.corpus import joint_counts
from textcomp.store.counts.counting import MissingAnnotationError
from textcomp.store.engine.queries import run_query
from textcomp.store.source import Source
from textcomp.store.updates.rewriting import rewrite_database
from textcomp.store.updates.texts import AddOptions, add_texts, remove_texts

__all__ = [
    "AddOptions",
    "MissingAnnotationError",
    "Source",
    "add_texts",
    "joint_counts",
    "remove_texts",
    "rewrite_database",
    "run_query",
]
