"""From paths to documents: finding files, decoding them and choosing a reader."""

from textcomp.reading.batches import DocumentBatch, as_json
from textcomp.reading.columns import MissingColumnError, RecordDocuments, find_column, text_columns
from textcomp.reading.grid import grid_documents
from textcomp.reading.inputs import read_text
from textcomp.reading.limits import MAX_NESTING
from textcomp.reading.matrices import Matrix, read_matrix, read_matrix_or_table
from textcomp.reading.options import ReadOptions
from textcomp.reading.tables import Sheet, read_table

__all__ = [
    "MAX_NESTING",
    "DocumentBatch",
    "Matrix",
    "MissingColumnError",
    "ReadOptions",
    "RecordDocuments",
    "Sheet",
    "as_json",
    "find_column",
    "grid_documents",
    "read_matrix",
    "read_matrix_or_table",
    "read_table",
    "read_text",
    "text_columns",
]
