"""The one door for writes. It knows what a run reads, and replaces none of it."""

from textcomp.safety.databases import database_place, is_database
from textcomp.safety.ledger import note_read
from textcomp.safety.scratch import scratch_folder
from textcomp.safety.transaction import deferred
from textcomp.safety.writing import atomic_path

__all__ = [
    "atomic_path",
    "database_place",
    "deferred",
    "is_database",
    "note_read",
    "scratch_folder",
]
