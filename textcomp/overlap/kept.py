"""What `dedupe` dropped, by name, and what it kept, read again from the source."""

import pickle
import uuid
import weakref
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from textcomp.errors import TextcompError
from textcomp.overlap.units import PIECE_BITS, FirstRecords
from textcomp.ragged import Texts
from textcomp.reading.batches import DocumentBatch, as_json
from textcomp.records import Document
from textcomp.safety.scratch import scratch_folder
from textcomp.store.engine.connection import script
from textcomp.store.engine.database import Database
from textcomp.store.ingestion.records import Records
from textcomp.store.stream.files import FileStream
from textcomp.store.stream.pieces import Stream

BLOCK = 1 << 17  # rows that are looked up or fetched at once


class Marked(NamedTuple):
    """Some records, with the rows of each kind."""

    records: Records
    starts: int  # how many start a document
    mentioned: list[int]  # that are dropped, or kept in place of another
    kept: list[int]
    written: list[int]  # as `kept`, with only the first turn of a chat


class Deduplicated:
    """The `database` has the table `dropped`. Of the `units`, `lines` records or sentences stay."""

    def __init__(self, stream: Stream, database: Database, by_sentence: bool) -> None:
        self.database, self.by_sentence = database, by_sentence
        self._records: Callable[[], Iterator[Records]] = stream.records
        if not isinstance(stream, FileStream):  # a database is closed before the result is saved
            path = pickled(stream.records(), scratch_folder())
            weakref.finalize(self, path.unlink, missing_ok=True)
            self._records = partial(unpickled, path)
        self.units = self.lines = 0
        self._name(stream)
        database.execute(script("overlap/dropped"))
        if by_sentence:
            self.units = database.value("SELECT count(*) FROM sentences")
            self.lines = self.units - database.value("SELECT count(*) FROM dropped")

    def json_lines(self) -> Iterator[str]:
        """What stays as JSON Lines, in blocks."""
        if self.by_sentence:
            return (_lines(as_json({"text": text}) for text in b) for b in self._sentences())
        return (_lines(each.records.lines(each.written)) for each in self._unchanged())

    def text_lines(self) -> Iterator[str]:
        """The text of what stays, with a line for each record or sentence, in blocks."""
        if self.by_sentence:
            return map(_lines, self._sentences())
        return (_lines(_texts(each.records, each.kept)) for each in self._unchanged())

    def _sentences(self) -> Iterator[Texts]:
        for start in range(0, self.units, BLOCK):
            query = script("overlap/kept_sentences").format(first=start, last=start + BLOCK - 1)
            yield self.database.arrays(query)["text"]

    def _unchanged(self) -> Iterator[Marked]:
        units = 0
        for each in self._marked():
            units += each.starts
            yield each
        if units != self.units:
            raise TextcompError("the pool has changed since it was read. Run `dedupe` again.")

    def _name(self, stream: Stream) -> None:
        found: list[tuple[int, str, str]] = []

        def store() -> None:
            ids, files, names = zip(*found, strict=True)
            columns = {"record": np.array(ids), "file": Texts.of(files), "name": Texts.of(names)}
            self.database.append("names", columns)
            found.clear()

        for records, starts, mentioned, _, written in self._marked():
            self.units, self.lines = self.units + starts, self.lines + len(written)
            first, file = (records.piece << PIECE_BITS) + records.first, ""
            if isinstance(stream, FileStream):
                file = stream.pieces[records.piece].inputs[records.input].name
            found += [(first + row, file, records.names[row]) for row in mentioned]
            if len(found) > BLOCK:
                store()
        if found:
            store()

    def _marked(self) -> Iterator[Marked]:
        firsts, known, limit, last_line = FirstRecords(), {"record": np.zeros(0, int)}, -1, None
        for records in self._records():
            base = records.piece << PIECE_BITS
            own = base + records.first + np.arange(len(records))
            ids = own if self.by_sentence else base + firsts.of(records)
            if own[-1] > limit:
                limit = int(own[-1]) + BLOCK
                query = script("overlap/lookup").format(first=ids[0], last=limit)
                known = self.database.arrays(query)
            start, end = np.searchsorted(known["record"], [ids[0], ids[-1] + 1])
            involved, is_dropped = known["record"][start:end], known["is_dropped"][start:end] > 0
            written = kept = np.flatnonzero(~np.isin(ids, involved[is_dropped])).tolist()
            if isinstance(records.parts, list):  # the records of one row hold the very same line
                lines = [last_line, *(part.record for part in records.parts)]
                written = [n for n in kept if lines[n] is None or lines[n] is not lines[n + 1]]
                last_line = lines[-1]
            mentioned = (involved[involved >= own[0]] - own[0]).tolist()
            yield Marked(records, int((ids == own).sum()), mentioned, kept, written)


def _lines(lines: Iterable[str]) -> str:
    return "\n".join([*lines, ""])


def _texts(records: Records, rows: list[int]) -> Iterator[str]:
    def whole(part: Document) -> str:
        said = (each.text or " ".join(each.words) for each in part.sentences or ())
        return " ".join([part.text if isinstance(part.text, str) else "".join(part.text), *said])

    parts = records.parts
    texts = (parts.texts[n] if isinstance(parts, DocumentBatch) else whole(parts[n]) for n in rows)
    return (" ".join(text.split()) for text in texts)


def pickled(items: Iterable[Any], folder: Path) -> Path:
    """A new file that holds some items, written one by one."""
    with (path := folder / uuid.uuid4().hex).open("wb") as file:
        for item in items:
            pickle.dump(item, file, pickle.HIGHEST_PROTOCOL)
    return path


def unpickled(path: Path) -> Iterator[Any]:
    with path.open("rb") as file:
        while file.peek(1):
            yield pickle.load(file)
