"""What reading and storing a vocabulary needs from its caller."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

from textcomp.extend.registry import Registry
from textcomp.reading.options import ReadOptions
from textcomp.records import Notes
from textcomp.store.engine.database import Database
from textcomp.text.options import TextOptions


class Workspace(Protocol):
    """Plugins, options, notes and databases. A session is one."""

    registry: Registry
    notes: Notes
    reading: ReadOptions
    text: TextOptions

    def database(self, path: Path, *, write: bool = False) -> AbstractContextManager[Database]: ...
