"""What `dedupe` dropped, by name, and what it kept, read again from the source."""

import pickle
import uuid
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import compress, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from textcomp.errors import TextcompError
from textcomp.overlap.kept_tables import MarkedFiles, write_delimited, write_parquet
from textcomp.overlap.units import PIECE_BITS, FirstRecords
from textcomp.ragged import Texts
from textcomp.reading.batches import DocumentBatch, as_json
from textcomp.records import Document
from textcomp.safety.scratch import scratch_folder
from textcomp.store.engine.connection import script
from textcomp.store.engine.database import Database
from textcomp.store.ingestion.records import Records
from textcomp.store.stream.pieces import Stream

BLOCK = 1 << 17  # rows that are looked up or fetched at once


class Marked(NamedTuple):
    """Some records, with the rows of each kind."""

    records: Records
    starts: int  # how many start a document
    mentioned: list[int]  # that are dropped, or kept in place of another
    kept: list[int]
    written: list[int]  # as `kept`, with only one for each row of the file
    is_first: np.ndarray  # of its row, which may hold several, such as the turns of a chat


class Deduplicated:
    """The `database` has the table `dropped`. Of the `units`, `lines` records or sentences stay."""

    def __init__(self, stream: Stream, database: Database, by_sentence: bool) -> None:
        self.database, self.by_sentence = database, by_sentence
        self._records: Callable[[], Iterator[Records]] = stream.records
        if not stream.inputs:  # a database is closed before the result is saved
            path = pickled(stream.records(), scratch_folder())
            weakref.finalize(self, path.unlink, missing_ok=True)
            self._records = partial(unpickled, path)
        self._inputs = stream.inputs
        self.units = self.lines = 0
        self._name()
        database.execute(script("overlap/dropped"))
        if by_sentence:
            self.units = database.value("SELECT count(*) FROM sentences")
            self.lines = self.units - database.value("SELECT count(*) FROM dropped")

    def writers(self) -> dict[str, Callable[[Path], None]]:
        """What writes the records that stay, by extension. A table's own format is among them."""
        found: dict[str, Callable] = {".jsonl": self._write_json_lines, ".txt": self._write_text}
        readers = set() if self.by_sentence else {each.reader for each in self._inputs}
        if readers == {"parquet"}:
            found[".parquet"] = lambda to: write_parquet(self._marks(), self.database.runtime, to)
        if readers == {"csv"}:
            found[".csv"] = lambda to: write_delimited(self._marks(), ",", to)
            found[".tsv"] = lambda to: write_delimited(self._marks(), "\t", to)
        return found

    def _write_json_lines(self, path: Path) -> None:
        if self.by_sentence:
            _write(path, ((as_json({"text": text}) for text in b) for b in self._sentences()))
        else:
            _write(path, (each.records.lines(each.written) for each in self._unchanged()))

    def _write_text(self, path: Path) -> None:
        kept = (_texts(each.records, each.kept) for each in self._unchanged())
        _write(path, self._sentences() if self.by_sentence else kept)

    def _marks(self) -> MarkedFiles:
        """Each file, with a mark for each of its rows."""
        stay: dict[str, bytearray] = defaultdict(bytearray)
        for records, _, _, _, written, is_first in self._unchanged():
            own = stay[records.file]
            rows = len(own) - 1 + np.cumsum(is_first)
            own += bytes(int(is_first.sum()))
            np.frombuffer(own, bool)[rows[written]] = True
        return [(each, stay[each.name]) for each in self._inputs]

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

    def _name(self) -> None:
        found: list[tuple[int, str, str]] = []

        def store() -> None:
            ids, files, names = zip(*found, strict=True)
            columns = {"record": np.array(ids), "file": Texts.of(files), "name": Texts.of(names)}
            self.database.append("names", columns)
            found.clear()

        for records, starts, mentioned, _, written, _ in self._marked():
            self.units, self.lines = self.units + starts, self.lines + len(written)
            first = (records.piece << PIECE_BITS) + records.first
            found += [(first + row, records.file, records.names[row]) for row in mentioned]
            if len(found) > BLOCK:
                store()
        if found:
            store()

    def _marked(self) -> Iterator[Marked]:
        firsts, known, limit = FirstRecords(), {"record": np.zeros(0, int)}, -1
        last_read = last_written = None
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
            is_first = np.ones(len(records), bool)
            if isinstance(records.parts, list):  # a row stays whole if any of its records stays
                lines = [part.record for part in records.parts]
                is_first[:] = _are_new([last_read, *lines])
                staying = [last_written, *(lines[n] for n in kept)]
                written = list(compress(kept, _are_new(staying)))
                last_read, last_written = lines[-1], staying[-1]
            mentioned = (involved[involved >= own[0]] - own[0]).tolist()
            yield Marked(records, int((ids == own).sum()), mentioned, kept, written, is_first)


def _are_new(lines: list[str | None]) -> list[bool]:
    """Which lines, after the first, start a row: the records of one hold the very same string."""
    return [line is None or line is not before for before, line in pairwise(lines)]


def _write(path: Path, blocks: Iterable[Iterable[str]]) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        file.writelines("\n".join([*lines, ""]) for lines in blocks)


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
