"""Tables of results, and their forms as text, HTML and Arrow."""

from textcomp.tables.table import Columns

__all__ = ["Columns"]
