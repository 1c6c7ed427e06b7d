"""From paths to documents: finding files, decoding them and choosing a reader."""

from textcomp.reading.columns import MissingColumnError, find_column, record_documents, text_columns
from textcomp.reading.grid import grid_documents
from textcomp.reading.inputs import read_text
from textcomp.reading.limits import MAX_NESTING
from textcomp.reading.options import ReadOptions
from textcomp.reading.tables import Matrix, Sheet, read_matrix, read_table

__all__ = [
    "MAX_NESTING",
    "Matrix",
    "MissingColumnError",
    "ReadOptions",
    "Sheet",
    "find_column",
    "grid_documents",
    "read_matrix",
    "read_table",
    "read_text",
    "record_documents",
    "text_columns",
]
