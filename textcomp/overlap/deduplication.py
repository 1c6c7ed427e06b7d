"""Drops a stream's copies, and what overlaps a test set, in flat memory."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from textcomp.errors import TextcompError
from textcomp.overlap.kept import Deduplicated, pickled, unpickled
from textcomp.overlap.leaks import TestSet
from textcomp.overlap.near_copies import CopyFinder, Summary, summarise
from textcomp.overlap.units import (
    PIECE_BITS,
    document_units,
    sentence_units,
)
from textcomp.ragged import Texts
from textcomp.reading.format_detection import PLAIN
from textcomp.store.engine.connection import script
from textcomp.store.engine.database import Database
from textcomp.store.stream.files import FilePiece
from textcomp.store.stream.pieces import Piece, Stream


@dataclass(frozen=True)
class Scanned:
    """A batch after one look: the units that overlap the test set, and a summary of the rest."""

    summary: Summary
    leaks: dict[str, np.ndarray]
    sentences: dict[str, Any]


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
    database.execute(script("overlap/involved"))
    if by_sentence:
        _place_sentences(stream, database)
    return Deduplicated(stream, database, by_sentence)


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
            yield from unpickled(path)
            path.unlink()


def _to_file(scan: Callable[[Piece], Iterator[Scanned]], folder: Path, piece: Piece) -> Path:
    if not folder.is_dir():
        raise TextcompError(f"a worker cannot see {folder}. Give --shared-folder.")
    return pickled(scan(piece), folder)


def _place_sentences(stream: Stream, database: Database) -> None:
    earlier = [0]
    for before, piece in pairwise(stream.pieces):  # a slice counts on from the one before it
        is_slice = (
            isinstance(piece, FilePiece) and piece.goes_on and piece.inputs[0].reader == PLAIN
        )
        earlier.append(earlier[-1] + before.tally.sentences if is_slice else 0)
    with database.offered({"piece": np.arange(len(earlier)), "earlier": np.array(earlier)}):
        database.execute(script("overlap/sentence_places").format(bits=PIECE_BITS))
