"""Reads inputs, tokenises them in parallel and stores their documents and sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from textcomp.executor import map_locally
from textcomp.kernels.threads import thread_count
from textcomp.ragged import Coded, Ragged, Texts
from textcomp.reading.batches import DocumentBatch, as_json
from textcomp.reading.decoding import noting_encodings
from textcomp.reading.inputs import Input
from textcomp.sentences import Sentences
from textcomp.store.engine.connection import script
from textcomp.store.engine.database import Database
from textcomp.store.ingestion.batches import Batcher, Described
from textcomp.store.metadata.windows import cut_windows
from textcomp.text.batches import Batch
from textcomp.text.layout import LINES
from textcomp.text.options import TextOptions
from textcomp.text.tagging import kind_numbers
from textcomp.text.tokenising import WordRules, tokenise

HELD_DOCUMENTS = 50_000  # described in memory before they go to the database
BATCHES_IN_MEMORY = 100  # the database's memory over that of one batch's text
BATCHES_PER_THREAD = 6
LAYOUT_NAMES = ["", "tokenised", "lines", "prose"]  # as `documents` shows them


@dataclass(frozen=True)
class Entry:
    """An input and the corpus that it goes into."""

    corpus: str
    source: Input
    fingerprint: str | None = None


def ingest(
    database: Database, entries: Sequence[Entry], rules: WordRules, text: TextOptions
) -> None:
    """Store the entries' documents. Their names may still clash, and nothing is counted yet."""
    registry, writer = database.runtime.registry, _Writer(database, text)
    work, holds_gil = partial(tokenise, registry, rules), writer.batcher.holds_gil
    with noting_encodings(database.runtime.notes):
        for tokenised in map_locally(work, writer.batches(entries), holds_gil, registry):
            writer.store(tokenised)
    writer.finish(entries)
    cut_windows(database, writer.first, text)


class _Writer:
    def __init__(self, database: Database, text: TextOptions) -> None:
        self.database, self.runtime = database, database.runtime
        self.first, self.first_input = database.next_id("documents"), database.next_id("inputs")
        self.batcher = batcher = Batcher(self.runtime.registry, text, self._describe, self.first)
        most = self.runtime.resources.database_memory // BATCHES_IN_MEMORY
        batcher.largest_batch = min(batcher.largest_batch, most)
        self.input_starts: list[int] = []  # the first document of each input
        self.described: dict[str, list[Any]] = {
            name: [] for name in ("name", "label", "language", "tokenizer", "metadata")
        }
        # By document, from `first` on.
        self.sentences: np.ndarray = np.zeros(0, np.int32)
        self.tokens: np.ndarray = np.zeros(0, np.int64)
        self.layouts: np.ndarray = np.zeros(0, np.uint8)
        database.execute(script("incoming"))

    def batches(self, entries: Sequence[Entry]) -> Iterator[Batch]:
        inputs = {
            "id": np.arange(len(entries)) + self.first_input,
            "corpus": [entry.corpus for entry in entries],
            "origin": [entry.source.origin for entry in entries],
            "name": [entry.source.name for entry in entries],
            "fingerprint": [entry.fingerprint for entry in entries],
        }
        self.database.append("store.inputs", inputs)
        total, batcher = sum(entry.source.size for entry in entries), self.batcher
        share = total // (BATCHES_PER_THREAD * thread_count())
        batcher.batch_size = min(max(batcher.batch_size, share), batcher.largest_batch)
        # The size of one compressed file says little about its text.
        is_known = len(entries) > 1 or all(
            e.source.file.endswith(e.source.filename) for e in entries
        )
        with self.runtime.progress("Reading", total if is_known else None) as advance:
            for entry in entries:
                self.input_starts.append(self.batcher.next_id)
                left = entry.source.size
                for batch in self.batcher.add(entry.source):
                    advance(min(batch.size, left))
                    left = max(left - batch.size, 0)
                    yield batch
                advance(left)
        yield from self.batcher.finish()

    def store(self, tokenised: Sentences) -> None:
        """Store the sentences that have words."""
        database = self.database
        self.runtime.admit_texts(self.batcher.next_id - self.first)
        self._flush_documents(at_least=HELD_DOCUMENTS)
        place = {"document": tokenised.document, "sentence": self._numbers(tokenised)}
        columns = {"text": tokenised.texts, "words": database.lists_of(tokenised.words)}
        database.append("store.sentences", place | columns, "sentence > 0")
        if "tree" in (given := dict(tokenised.columns)):
            kinds, trees = given.pop("kinds"), given.pop("tree")
            numbers = kind_numbers(kinds.tokens.values).take(kinds.tokens.codes)
            columns = {name: database.lists_of(words) for name, words in given.items()}
            columns |= {"kinds": Ragged(numbers, kinds.offsets), "tree": trees}
            database.append("store.annotations", place | columns, "sentence > 0")

    def finish(self, entries: Sequence[Entry]) -> None:
        self._flush_documents(at_least=1)
        self._make_room()
        database, late = self.database, self.batcher.late_labels
        if late:
            with database.offered({"id": list(late), "label": list(late.values())}):
                database.execute(
                    "UPDATE incoming SET label = o.label FROM offered o WHERE incoming.id = o.id"
                )
        ids = np.arange(self.first, self.batcher.next_id)
        entry = np.searchsorted(self.input_starts, ids, "right") - 1
        columns = {
            "id": ids,
            "input": entry + self.first_input,
            "corpus": Coded([each.corpus for each in entries], entry),
            "reader": Coded([_reader(each.source) for each in entries], entry),
            "encoding": Coded([each.source.encoding or "" for each in entries], entry),
            "layout": Coded(LAYOUT_NAMES, self.layouts[: len(ids)]),
            "sentences": self.sentences[: len(ids)],
            "tokens": self.tokens[: len(ids)],
        }
        with database.offered(columns):
            database.execute(script("finish_documents"))

    def _describe(self, new: Described) -> None:
        if isinstance(new.parts, DocumentBatch):
            metadata = new.parts.metadata_json()
            if len(new.rows) < len(metadata):
                metadata = [metadata[row] for row in new.rows]
        else:
            metadata = [_json(new.parts[row].metadata) for row in new.rows]
        columns = (new.names, new.labels, new.languages, new.tokenizers, metadata)
        for held, column in zip(self.described.values(), columns, strict=True):
            held += column

    def _flush_documents(self, at_least: int) -> None:
        if (count := len(self.described["name"])) >= at_least:
            columns = {name: _strings(held) for name, held in self.described.items()}
            ids = np.arange(self.batcher.next_id - count, self.batcher.next_id)
            self.database.append("incoming", columns | {"id": ids})
            self.described = {name: [] for name in columns}

    def _numbers(self, tokenised: Sentences) -> np.ndarray:
        """Number each document's sentences on from its last; 0 for one without words."""
        self._make_room()
        filled = np.flatnonzero(tokenised.words.lengths)
        filled = filled[np.argsort(tokenised.document[filled], kind="stable")]
        owners = tokenised.document[filled] - self.first
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        documents, counts = owners[starts], np.diff(starts, append=len(owners))
        numbers = np.zeros(len(tokenised.document), np.int32)
        numbers[filled] = (self.sentences[documents] - starts).repeat(counts)
        numbers[filled] += np.arange(1, len(filled) + 1, dtype=np.int32)
        self.sentences[documents] += counts
        self.tokens[documents] += np.add.reduceat(tokenised.words.lengths[filled], starts)
        layouts = tokenised.columns.get("layout")
        shown = 1 if layouts is None else 2 + (layouts[filled[starts]] > LINES)
        self.layouts[documents] = np.maximum(self.layouts[documents], shown)
        return numbers

    def _make_room(self) -> None:
        if len(self.tokens) < (count := self.batcher.next_id - self.first):
            self.sentences, self.tokens, self.layouts = (
                np.pad(column, (0, count)) for column in (self.sentences, self.tokens, self.layouts)
            )


def _reader(source: Input) -> str:
    """Files that were grouped together may have several."""
    readers = {each.reader or "" for each in source.parts or [source]}
    return ", ".join(sorted(filter(None, readers)))


def _strings(column: list[str | None]) -> Coded | Texts:
    """A column for the database, with nothing for None."""
    if column.count(column[0]) == len(column):
        return Coded([column[0] or ""], np.zeros(len(column), np.int32))
    return Texts.of([value or "" for value in column])


def _json(metadata: dict[str, Any] | None) -> str | None:
    if not metadata:
        return None
    return as_json({key: value if value == value else None for key, value in metadata.items()})
