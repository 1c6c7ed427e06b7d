"""From paths to documents: finding files, decoding them and choosing a reader."""

from textcomp.reading.batches import DocumentBatch
from textcomp.reading.inputs import read_text
from textcomp.reading.matrices import Matrix, read_matrix
from textcomp.reading.options import ReadOptions
from textcomp.reading.tables import Sheet, read_table

__all__ = [
    "DocumentBatch",
    "Matrix",
    "ReadOptions",
    "Sheet",
    "read_matrix",
    "read_table",
    "read_text",
]
