"""Drops a stream's copies, and what overlaps a test set, in flat memory."""

import pickle
import tempfile
import uuid
import weakref
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import IO, Any

import numpy as np

from textcomp.errors import TextcompError
from textcomp.overlap.leaks import TestSet
from textcomp.overlap.near_copies import CopyFinder, Summary, summarise
from textcomp.overlap.units import (
    PIECE_BITS,
    FirstRecords,
    document_units,
    sentence_units,
)
from textcomp.ragged import Texts
from textcomp.reading.format_detection import PLAIN
from textcomp.safety.scratch import scratch_folder
from textcomp.store.engine.connection import script
from textcomp.store.engine.database import Database
from textcomp.store.ingestion.records import Records
from textcomp.store.stream.files import FilePiece
from textcomp.store.stream.pieces import Piece, Stream

BLOCK = 1 << 20  # ids that are looked up at once


@dataclass(frozen=True)
class Scanned:
    """A batch after one look: the units that overlap the test set, and a summary of the rest."""

    summary: Summary
    leaks: dict[str, np.ndarray]
    sentences: dict[str, Any]


@dataclass
class Deduplicated:
    """The `database` has the table `dropped`, and the file `kept` has a line for each other unit.

    Its lines are JSON records, or the sentences themselves.
    """

    database: Database
    kept: Path
    units: int = 0
    lines: int = 0
    are_rows: bool = True


def deduplicate(
    stream: Stream, test: tuple[TestSet, list[str]] | None, similarity: float, by_sentence: bool
) -> Deduplicated:
    """`test` comes with the name of each of its texts."""
    scan = partial(_scanned, test and test[0], by_sentence)
    with CopyFinder(stream.runtime, similarity) as finder:
        database = finder.database
        database.execute(script("overlap/dedupe_tables"))
        if test:
            names = {"number": np.arange(len(test[1])), "name": Texts.of(test[1])}
            database.append("test_names", names)
        for found in _on_cluster(stream, scan) if stream.is_remote else _here(stream, scan):
            finder.add(found.summary)
            for table, columns in ("leaks", found.leaks), ("sentences", found.sentences):
                if columns:
                    database.append(table, columns)
        finder.find()
    result = Deduplicated(database, scratch_folder() / f"{uuid.uuid4().hex}.jsonl")
    weakref.finalize(result, result.kept.unlink, missing_ok=True)
    database.execute(script("overlap/involved"))
    with result.kept.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        if by_sentence:
            _keep_sentences(stream, result, file)
        _read_again(stream, result, None if by_sentence else file)
    database.execute(script("overlap/dropped"))
    return result


def _scanned(test: TestSet | None, by_sentence: bool, piece: Piece) -> Iterator[Scanned]:
    for units in (sentence_units if by_sentence else document_units)(piece):
        words, ids, signs, leaks = units.words, units.ids, units.signs, {}
        if test and (is_leak := (like := test.find(words).like) >= 0).any():
            leaks, rest = {"id": ids[is_leak], "test": like[is_leak]}, np.flatnonzero(~is_leak)
            words, ids, signs = words.take(rest), ids[rest], signs[rest]
        sentences = units.columns and {"id": units.ids} | units.columns
        yield Scanned(summarise(words, ids, signs), leaks, sentences)


def _here(stream: Stream, scan: Callable[[Piece], Iterator[Scanned]]) -> Iterator[Scanned]:
    for batches in stream.scan(scan):
        yield from batches


def _on_cluster(stream: Stream, scan: Callable[[Piece], Iterator[Scanned]]) -> Iterator[Scanned]:
    """A piece can be a whole compressed file, so workers leave what they find on disk."""
    place = stream.runtime.resources.shared_folder
    with tempfile.TemporaryDirectory(prefix=".textcomp-shards-", dir=place) as folder:
        for path in stream.scan(partial(_to_file, scan, Path(folder).resolve())):
            with path.open("rb") as file:
                while file.peek(1):
                    yield pickle.load(file)
            path.unlink()


def _to_file(scan: Callable[[Piece], Iterator[Scanned]], folder: Path, piece: Piece) -> Path:
    if not folder.is_dir():
        raise TextcompError(f"a worker cannot see {folder}. Give --shared-folder.")
    with (path := folder / uuid.uuid4().hex).open("wb") as file:
        for found in scan(piece):
            pickle.dump(found, file, pickle.HIGHEST_PROTOCOL)
    return path


def _keep_sentences(stream: Stream, result: Deduplicated, file: IO[str]) -> None:
    database, earlier = result.database, [0]
    for before, piece in pairwise(stream.pieces):  # a slice counts on from the one before it
        is_slice = (
            isinstance(piece, FilePiece) and piece.goes_on and piece.inputs[0].reader == PLAIN
        )
        earlier.append(earlier[-1] + before.tally.sentences if is_slice else 0)
    with database.offered({"piece": np.arange(len(earlier)), "earlier": np.array(earlier)}):
        database.execute(script("overlap/sentence_places").format(bits=PIECE_BITS))
    result.units = database.value("SELECT count(*) FROM sentences")
    for start in range(0, result.units, BLOCK // 8):
        query = script("overlap/kept_sentences").format(first=start, last=start + BLOCK // 8 - 1)
        texts = database.arrays(query)["text"]
        file.writelines(f"{text}\n" for text in texts)
        result.lines += len(texts)
    database.execute("DROP TABLE sentences")


def _read_again(stream: Stream, result: Deduplicated, file: IO[str] | None) -> None:
    """Name the records that `dropped` mentions, and write those that stay."""
    database, firsts, latest = result.database, FirstRecords(), None
    names: dict[int, tuple[str, str]] = {}
    known, limit = {"record": np.zeros(0, int)}, -1
    for records in stream.records():
        base = records.piece << PIECE_BITS
        own = base + records.first + np.arange(len(records))
        ids = base + firsts.of(records) if file else own
        if own[-1] > limit:
            limit = int(own[-1]) + BLOCK
            known = database.arrays(script("overlap/lookup").format(first=ids[0], last=limit))
        start, end = np.searchsorted(known["record"], [ids[0], ids[-1] + 1])
        involved = known["record"][start:end]
        rows = (involved[involved >= own[0]] - own[0]).tolist()
        origin = _origin(stream, records)
        names |= {int(own[0]) + row: (origin, records.names[row]) for row in rows}
        if len(names) > BLOCK // 8:
            _store_names(database, names)
        if file:
            dropped = involved[known["is_dropped"][start:end].astype(bool)]
            kept = np.flatnonzero(~np.isin(ids, dropped)).tolist()
            lines = records.lines(_whole_rows(records, kept, latest))
            file.write("\n".join([*lines, ""]))
            result.units += int((ids == own).sum())
            result.lines += len(lines)
            result.are_rows &= records.are_rows
            latest = records
    _store_names(database, names)


def _whole_rows(records: Records, rows: list[int], latest: Records | None) -> list[int]:
    """Only the first of the records that one row gave, such as the turns of a chat."""
    if not isinstance(parts := records.parts, list):
        return rows
    last = latest.parts[-1].record if latest and isinstance(latest.parts, list) else None
    lines = [last, *(part.record for part in parts)]
    return [row for row in rows if lines[row] is None or lines[row] is not lines[row + 1]]


def _origin(stream: Stream, records: Records) -> str:
    piece = stream.pieces[records.piece]
    return piece.inputs[records.input].name if isinstance(piece, FilePiece) else ""


def _store_names(database: Database, names: dict[int, tuple[str, str]]) -> None:
    if names:
        files, own = map(Texts.of, zip(*names.values(), strict=True))
        database.append("names", {"record": np.array(list(names)), "file": files, "name": own})
    names.clear()
