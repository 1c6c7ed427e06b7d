"""Compares the files given to `add` with those that a corpus has already."""

import hashlib
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from textcomp.kernels.threads import in_threads
from textcomp.reading.inputs import Input, file_input
from textcomp.store.engine.connection import script
from textcomp.store.engine.database import Database
from textcomp.text.options import TextOptions

# What is put at the end of such a file takes nothing from its start, as it can in a PDF or zip.
GROWING = (".txt", ".md", ".csv", ".tsv", ".jsonl", ".conllu", ".srt", ".vtt")


class StoredInput(NamedTuple):
    """A row of store.inputs."""

    id: int
    origin: str
    name: str
    label: str | None
    fingerprint: str | None
    content: str | None
    parent: int | None
    group_by: str | None
    label_column: str | None
    label_pattern: str | None
    labelling: str | None
    joined: list[str] | None


@dataclass
class Given:
    """A file given to `add`, with what is stored from its place, or from where it has moved."""

    source: Input
    content: str
    fingerprint: str
    labelling: str | None  # None if no option labels it
    here: StoredInput | None = None
    moved: StoredInput | None = None
    is_removed: bool = False
    has_grown: bool = False  # at its end only, and it is read as before

    @property
    def earlier(self) -> list[StoredInput]:
        return [each for each in (self.here, self.moved) if each]

    @property
    def predecessor(self) -> StoredInput | None:
        return self.moved or self.here

    def is_unchanged(self, parent: int | None) -> bool:
        """To leave out the options that labelled a file changes nothing."""
        stored = [(e.fingerprint, e.parent, self.labelling and e.labelling) for e in self.earlier]
        return stored == [(self.fingerprint, parent, self.labelling)]

    def is_edited(self, row: StoredInput, *, afresh: bool) -> bool:
        """Whether the file, or the table that was joined to it, is not what a stored row had."""
        is_rejoined = (afresh or bool(self.labelling)) and self.labelling != row.labelling
        return row.content != self.content or (bool(row.joined) and is_rejoined)


def match_inputs(
    database: Database, corpus: str, files: Sequence[Input], text: TextOptions
) -> list[Given]:
    """Pair each file with what it replaces, and mark those that were removed whole."""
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
        content = source.content_hash()
        size = source.size if source.origin.lower().endswith(GROWING) else 0
        fingerprint, labelling = describe(source, content, size)
        here = here or by_fingerprint.get(fingerprint)
        given = Given(source, content, fingerprint, labelling, here)
        if here and here.content and labelling in (None, here.labelling):
            had = int((here.fingerprint or "").partition(":")[2] or 0)
            if 0 < had < size and describe(source, here.content, had)[0] == here.fingerprint:
                given.has_grown = source.content_hash(had) == here.content
        return given

    given = list(in_threads(match, files))
    query = "SELECT content, origin FROM store.removed WHERE corpus = md5(?) AND name IS NULL"
    removed = set(database.rows(query, [corpus]))
    for each in given if removed else ():
        place = (each.content, hashed(each.source.origin))
        each.is_removed = not each.here and place in removed
    arrivals = [each for each in given if not each.here or each.here.content != each.content]
    if arrivals := [e for e in arrivals if is_path(e.source.origin) and not e.is_removed]:
        _find_moves(arrivals, _gone(by_origin, files))
        _find_removed_moves(given, removed)
    return given


def hashed(text: str) -> str:
    """SQL's md5, by which the database knows names that it must not hold."""
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()


def is_path(origin: str) -> bool:
    return not origin.startswith("<")


def _describer(
    database: Database, files: Sequence[Input], text: TextOptions
) -> Callable[[Input, str, int], tuple[str, str | None]]:
    """A function for a file's fingerprint, from its hash and size, and the hash of its labels."""
    registry = database.runtime.registry
    tokenizers = [
        (each.name, registry.version("tokenizer", each.name)) for each in registry.all("tokenizer")
    ]
    text = replace(text, tagger=None, keep_case=False, keep_punctuation=False)
    tables = {each.options.metadata for each in files}
    joined: dict[Path | None, str] = {
        table: file_input(table).content_hash() for table in tables if table
    }

    def describe(source: Input, content: str, size: int) -> tuple[str, str | None]:
        options = source.options
        reader = source.reader and (source.reader, registry.version("reader", source.reader))
        unlabelled = replace(options, label_column=None, label_pattern=None, metadata=None)
        read = (content, source.name, source.label, reader, unlabelled, text, tokenizers)
        labels = (options.label_column, options.label_pattern, joined.get(options.metadata))
        return f"{hashed(repr(read))}:{size}", hashed(repr(labels)) if any(labels) else None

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


def _find_removed_moves(given: Sequence[Given], removed: set[tuple[str, str]]) -> None:
    """A removed file that is not at its old place may be a new one that has its bytes."""
    found = {(each.content, hashed(each.source.origin)) for each in given} if removed else set()
    missing = Counter(content for content, _ in removed - found)
    for each in given:
        if missing[each.content] and not each.earlier and not each.is_removed:
            each.is_removed = True
            missing[each.content] -= 1
