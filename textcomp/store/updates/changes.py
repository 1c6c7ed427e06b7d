"""Compares the files given to `add` with those that a corpus has already."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from textcomp.kernels.threads import in_threads
from textcomp.reading.inputs import Input, file_input
from textcomp.store.engine.connection import script
from textcomp.store.engine.database import Database
from textcomp.text.options import TextOptions


class StoredInput(NamedTuple):
    """A row of store.inputs."""

    id: int
    origin: str
    name: str
    label: str | None
    fingerprint: str | None
    content: str | None
    parent: int | None


@dataclass
class Given:
    """A file given to `add`, with what is stored from its place, or from where it has moved."""

    source: Input
    content: str
    fingerprint: str
    here: StoredInput | None = None
    moved: StoredInput | None = None

    @property
    def earlier(self) -> list[StoredInput]:
        return [each for each in (self.here, self.moved) if each]

    def is_unchanged(self, parent: int | None) -> bool:
        stored = [(each.fingerprint, each.parent) for each in self.earlier]
        return stored == [(self.fingerprint, parent)]


def match_inputs(
    database: Database, corpus: str, files: Sequence[Input], text: TextOptions
) -> list[Given]:
    """Pair each file with what it replaces."""
    stored = list(map(StoredInput._make, database.rows(script("inputs/files"), [corpus])))
    # Standard input and Python data have no path, so they never replace other texts.
    by_origin = {each.origin: each for each in stored if is_path(each.origin)}
    by_fingerprint = {each.fingerprint: each for each in stored if not is_path(each.origin)}
    describe = _describer(database, files, text)

    def match(source: Input) -> Given:
        here = by_origin.get(source.origin)
        if here and source.name in here.name and source.name != here.name:
            # It was added with its folder, and keeps the name and label which that gave it.
            source = replace(source, name=here.name, label=here.label)
        content, fingerprint = describe(source)
        return Given(source, content, fingerprint, here or by_fingerprint.get(fingerprint))

    given = list(in_threads(match, files))
    arrivals = [each for each in given if not each.here or each.here.content != each.content]
    if arrivals := [each for each in arrivals if is_path(each.source.origin)]:
        _find_moves(arrivals, _gone(by_origin, files))
    return given


def is_path(origin: str) -> bool:
    return not origin.startswith("<")


def _describer(
    database: Database, files: Sequence[Input], text: TextOptions
) -> Callable[[Input], tuple[str, str]]:
    """A function for a file's two hashes: of its bytes, and of all that decides its documents."""
    registry = database.runtime.registry
    tokenizers = [
        (each.name, registry.version("tokenizer", each.name)) for each in registry.all("tokenizer")
    ]
    text = replace(text, tagger=None, keep_case=False, keep_punctuation=False)
    tables = {each.options.metadata for each in files}
    joined = {table: file_input(table).fingerprint() for table in tables if table}

    def describe(source: Input) -> tuple[str, str]:
        content, options = source.content_hash(), source.options
        reader = source.reader and (source.reader, registry.version("reader", source.reader))
        read = (source.name, source.label, reader, options, options.metadata and joined)
        described = repr((content, read, text, tokenizers)).encode()
        return content, hashlib.sha256(described).hexdigest()[:32]

    return describe


def _gone(stored: dict[str, StoredInput], files: Sequence[Input]) -> list[StoredInput]:
    """The stored files that are no longer on the disk, or in their archive."""
    given = {each.origin for each in files}
    opened = {each.path.resolve() for each in files if each.path and each.member}

    def is_there(path: Path) -> bool:
        found = next(filter(os.path.exists, (path, *path.parents)), path)
        return found == path or (found.is_file() and found not in opened)

    return [row for at, row in stored.items() if at not in given and not is_there(Path(at))]


def _find_moves(arrivals: Sequence[Given], gone: Sequence[StoredInput]) -> None:
    """A file has moved if a gone one had its bytes. Format 1 kept no hash, so its name must do."""
    waiting: dict[str | None, dict[str, list[StoredInput]]] = defaultdict(dict)
    for row in gone:
        waiting[row.content].setdefault(row.name, []).append(row)

    def claim(content: str | None, name: str) -> StoredInput | None:
        if not (rows := waiting[content].get(name)):
            return None
        return rows.pop() if len(rows) > 1 else waiting[content].pop(name)[0]

    for each in arrivals:
        each.moved = claim(each.content, each.source.name)
    for each in arrivals:
        each.moved = each.moved or claim(each.content, next(iter(waiting[each.content]), ""))
        if not each.earlier:
            each.moved = claim(None, each.source.name)
