"""Reads inputs, tokenises them in parallel and stores their documents and sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from textcomp.kernels.threads import thread_count
from textcomp.ragged import Coded, Ragged, Texts
from textcomp.reading.batches import DocumentBatch, as_json
from textcomp.reading.decoding import noting_encodings
from textcomp.reading.inputs import Input
from textcomp.sentences import Sentences
from textcomp.store.engine.connection import script
from textcomp.store.engine.database import Database
from textcomp.store.ingestion.documents import picked
from textcomp.store.ingestion.reader import SentenceReader
from textcomp.store.ingestion.records import Records
from textcomp.store.metadata.windows import cut_windows
from textcomp.text.layout import LINES
from textcomp.text.options import TextOptions
from textcomp.text.tagging import kind_numbers
from textcomp.text.tokenising import WordRules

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
    writer = _Writer(database, entries, text)
    inputs, reader = [entry.source for entry in entries], writer.reader
    total = sum(source.size for source in inputs)
    most = database.runtime.resources.database_memory // BATCHES_IN_MEMORY
    reader.largest_batch = min(reader.largest_batch, most)
    share = total // (BATCHES_PER_THREAD * thread_count())
    reader.batch_size = min(max(reader.batch_size, share), reader.largest_batch)
    # The size of one compressed file says little about its text.
    is_known = len(inputs) > 1 or all(each.file.endswith(each.filename) for each in inputs)
    with (
        noting_encodings(database.runtime.notes),
        database.runtime.progress("Reading", total if is_known else None) as advance,
    ):
        for sentences in reader.read(inputs, rules, advance=advance):
            writer.store(sentences)
    writer.finish()
    cut_windows(database, writer.first, text)


class _Writer:
    def __init__(self, database: Database, entries: Sequence[Entry], text: TextOptions) -> None:
        self.database, self.entries = database, entries
        self.first, self.first_input = database.next_id("documents"), database.next_id("inputs")
        self.reader = SentenceReader(database.runtime.registry, text, self.first)
        self.records = 0  # that have been described
        self.new_documents = np.zeros(len(entries), np.int64)  # of each input
        self.described: dict[str, list[Any]] = {
            name: [] for name in ("name", "label", "language", "tokenizer", "metadata")
        }
        # By document, from `first` on.
        self.sentences: np.ndarray = np.zeros(0, np.int32)
        self.tokens: np.ndarray = np.zeros(0, np.int64)
        self.layouts: np.ndarray = np.zeros(0, np.uint8)
        database.execute(script("incoming"))
        inputs = {
            "id": np.arange(len(entries)) + self.first_input,
            "corpus": [entry.corpus for entry in entries],
            "origin": [entry.source.origin for entry in entries],
            "name": [entry.source.name for entry in entries],
            "fingerprint": [entry.fingerprint for entry in entries],
        }
        database.append("store.inputs", inputs)

    def store(self, found: Sentences) -> None:
        database, given = self.database, dict(found.columns)
        database.runtime.admit_texts(self.reader.next_document - self.first)
        for records in found.records:
            if records.first >= self.records:
                self._describe(records)
        self._flush_documents(at_least=HELD_DOCUMENTS)
        self._measure(found)
        place = {"document": found.document, "sentence": found.sentence}
        columns = {"text": found.texts, "words": database.lists_of(found.words)}
        database.append("store.sentences", place | columns)
        if "tree" in given:
            kinds, trees, _ = map(given.pop, ("kinds", "tree", "record"))
            numbers = kind_numbers(kinds.tokens.values).take(kinds.tokens.codes)
            columns = {name: database.lists_of(words) for name, words in given.items()}
            columns |= {"kinds": Ragged(numbers, kinds.offsets), "tree": trees}
            database.append("store.annotations", place | columns)

    def finish(self) -> None:
        self._flush_documents(at_least=1)
        database, entries, late = self.database, self.entries, self.reader.late_labels
        if late:
            with database.offered({"id": list(late), "label": list(late.values())}):
                database.execute(
                    "UPDATE incoming SET label = o.label FROM offered o WHERE incoming.id = o.id"
                )
        ids = np.arange(self.first, self.reader.next_document)
        entry = np.repeat(np.arange(len(entries)), self.new_documents)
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

    def _describe(self, records: Records) -> None:
        """Hold what is known of the documents that some records start."""
        parts, rows = records.parts, records.starts
        self.records = records.first + len(records)
        self.new_documents[records.input] += len(rows)
        names, labels, languages = (
            picked(column, rows) for column in (records.names, records.labels, records.languages)
        )
        if isinstance(parts, DocumentBatch):
            metadata = picked(parts.metadata_json(), rows)
            named = {language: self.reader.tokenizer_for(language) for language in set(languages)}
            tokenizers = list(map(named.get, languages))
        else:
            metadata = [_json(parts[row].metadata) for row in rows]
            tokenizers = [
                self.reader.tokenizer_for(language) if parts[row].sentences is None else None
                for row, language in zip(rows, languages, strict=True)
            ]
        columns = (names, labels, languages, tokenizers, metadata)
        for held, column in zip(self.described.values(), columns, strict=True):
            held += column

    def _flush_documents(self, at_least: int) -> None:
        if (count := len(self.described["name"])) >= at_least:
            columns = {name: _strings(held) for name, held in self.described.items()}
            end = self.first + int(self.new_documents.sum())
            self.database.append("incoming", columns | {"id": np.arange(end - count, end)})
            self.described = {name: [] for name in columns}

    def _measure(self, found: Sentences) -> None:
        """Add some sentences to the sizes and layouts of their documents."""
        if len(self.tokens) < (count := self.reader.next_document - self.first):
            self.sentences, self.tokens, self.layouts = (
                np.pad(column, (0, count)) for column in (self.sentences, self.tokens, self.layouts)
            )
        documents, layouts = found.document - self.first, found.columns.get("layout")
        np.maximum.at(self.sentences, documents, found.sentence)
        np.add.at(self.tokens, documents, found.words.lengths)
        shown = np.ones(len(found)) if layouts is None else 2 + (layouts > LINES)
        np.maximum.at(self.layouts, documents, shown.astype(np.uint8))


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
