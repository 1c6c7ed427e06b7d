"""Drops a stream's copies, and what overlaps a test set, in flat memory."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from textcomp.errors import TextcompError
from textcomp.overlap.kept_records import Deduplicated, pickled, unpickled
from textcomp.overlap.leaks import TestSet
from textcomp.overlap.near_copies import CopyFinder, Summary, summarise
from textcomp.overlap.units import PIECE_BITS, document_units, sentence_units
from textcomp.ragged import Texts
from textcomp.store.engine.connection import script
from textcomp.store.stream.pieces import Piece, Stream

# A batch after one look: a summary of what may stay, and rows for the tables of `dedupe`.
Scanned = tuple[Summary, dict[str, dict[str, Any]]]


def deduplicate(
    stream: Stream, test: tuple[TestSet, list[str]] | None, similarity: float, by_sentence: bool
) -> Deduplicated:
    """What goes from a stream and what stays. `test` comes with the name of each of its texts."""
    scan = partial(_scanned, test and test[0], by_sentence)
    with CopyFinder(stream.runtime, similarity) as finder:
        database = finder.database
        database.execute(script("overlap/dedupe_tables"))
        if test:
            names = {"number": np.arange(len(test[1])), "name": Texts.of(test[1])}
            database.append("test_names", names)
        found = _on_cluster(stream, scan) if stream.is_remote else stream.scan(scan)
        for summary, tables in chain.from_iterable(found):
            finder.add(summary)
            for table, columns in tables.items():
                database.append(table, columns)
        finder.find()
    database.execute(script("overlap/involved"))
    if by_sentence:
        earlier = stream.earlier()[1]
        with database.offered({"piece": np.arange(len(earlier)), "earlier": earlier}):
            database.execute(script("overlap/sentence_places").format(bits=PIECE_BITS))
    return Deduplicated(stream, database, by_sentence)


def _scanned(test: TestSet | None, by_sentence: bool, piece: Piece) -> Iterator[Scanned]:
    for words, ids, signs, columns in (sentence_units if by_sentence else document_units)(piece):
        tables = {"sentences": {"id": ids} | columns} if columns else {}
        if test and (is_leak := (like := test.find(words).like) >= 0).any():
            tables["leaks"] = {"id": ids[is_leak], "test": like[is_leak]}
            rest = np.flatnonzero(~is_leak)
            words, ids, signs = words.take(rest), ids[rest], signs[rest]
        yield summarise(words, ids, signs), tables


def _on_cluster(stream: Stream, scan: Callable[[Piece], Iterator]) -> Iterator[Iterator[Scanned]]:
    """A piece can be a whole compressed file, so workers leave what they find on disk."""
    place = stream.runtime.resources.shared_folder
    with tempfile.TemporaryDirectory(prefix=".textcomp-shards-", dir=place) as folder:
        for path in stream.scan(partial(_to_file, scan, Path(folder).resolve())):
            yield unpickled(path)
            path.unlink()


def _to_file(scan: Callable[[Piece], Iterator[Scanned]], folder: Path, piece: Piece) -> Path:
    if not folder.is_dir():
        raise TextcompError(f"a worker cannot see {folder}. Give --shared-folder.")
    return pickled(scan(piece), folder)
