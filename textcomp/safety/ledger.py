"""The files that a run reads and means to write, known by identity and not by name."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from textcomp.errors import TextcompError, UsageError

Identity = tuple[int, int]  # device and inode, the same through any link or spelling


def identity(path: str | Path) -> Identity | None:
    """None for what does not exist, and for pipes and devices, which are never replaced."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    is_stored = stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)
    return (status.st_dev, status.st_ino) if is_stored else None


def _with_folders(path: Path) -> set[Identity | None]:
    """An existing file and every folder that it is in."""
    if identity(path) is None:
        return set()
    places = {path, *Path(os.path.abspath(path)).parents, *path.resolve().parents}  # noqa: PTH100
    return set(map(identity, places)) - {None}


def _input_error(path: str | Path) -> TextcompError:
    return TextcompError("this is one of the inputs. Write elsewhere.", file=path)


@dataclass
class Ledger:
    """An output may not be an input, or an existing file in a folder that is one."""

    read: set[Identity] = field(default_factory=set)
    outputs: dict[Path, set[Identity | None]] = field(default_factory=dict)
    paths: set[str] = field(default_factory=set)  # the inputs, by absolute path
    texts: list[Any] = field(default_factory=list)  # each `Input` that gave documents
    documents: list[Any] = field(default_factory=list)  # what was read of each database

    def add_input(self, path: str | Path) -> None:
        if known := identity(path):
            self.include({known})
            self.paths.add(os.path.abspath(path))  # noqa: PTH100

    def merge(self, other: "Ledger") -> None:
        self.include(other.read)
        self.paths |= other.paths
        self.texts += other.texts
        self.documents += other.documents

    def include(self, inputs: set[Identity]) -> None:
        self.check_inputs(inputs)
        self.read |= inputs

    def check_inputs(self, inputs: set[Identity]) -> None:
        for output, places in self.outputs.items():
            if not places.isdisjoint(inputs):
                raise _input_error(output)

    def add_output(self, path: Path) -> None:
        """Announce an output, so that the run stops as soon as it would read that file."""
        self.check_output(path)
        own = identity(path)
        for other in self.outputs:
            if other.resolve() == path.resolve() or (own and own == identity(other)):
                raise UsageError("two outputs name the same file. Give each its own.", file=path)
        self.outputs[path] = _with_folders(path)

    def check_output(self, path: Path) -> None:
        if not self.read.isdisjoint(_with_folders(path)):
            raise _input_error(path)


_current: ContextVar[Ledger | None] = ContextVar("ledger", default=None)


def current_ledger() -> Ledger:
    """The running analysis's ledger. Outside a run it is empty."""
    return _current.get() or Ledger()


@contextmanager
def recording(ledger: Ledger | None = None) -> Iterator[Ledger]:
    """Enter reads in a ledger, and in that of the run around it, if there is one."""
    outer = current_ledger()
    ledger = ledger or Ledger(set(outer.read), dict(outer.outputs))
    token = _current.set(ledger)
    try:
        yield ledger
    finally:
        _current.reset(token)
    outer.merge(ledger)


def note_read(path: str | Path) -> None:
    """Say that the running analysis reads this file or folder, so that nothing replaces it."""
    current_ledger().add_input(path)
