"""Reads inputs, tokenises them in parallel and stores their documents and sentences."""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, groupby, islice
from operator import attrgetter
from typing import Any

import numpy as np

from textcomp.executor import map_locally
from textcomp.ragged import Ragged
from textcomp.reading.documents import read_documents
from textcomp.reading.inputs import Input
from textcomp.records import Document
from textcomp.store.connection import script
from textcomp.store.database import Database
from textcomp.store.seen import SeenNames
from textcomp.store.windows import cut_windows
from textcomp.text.batches import PIECE, Batch, whole_sentences
from textcomp.text.language import SAMPLE, judge_language
from textcomp.text.options import TextOptions
from textcomp.text.tagging import kind_numbers
from textcomp.text.tokenising import Tokenised, WordRules, tokenise

FIELDS = ("id", "input", "corpus", "name", "label", "language", "tokenizer", "metadata")
PARTS_JUDGED = 40  # a document's language is judged from this many parts, such as subtitles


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
    runtime, writer = database.runtime, _Writer(database, text)
    work = partial(tokenise, runtime.registry, rules)
    for tokenised in map_locally(work, writer.batches(entries), writer.holds_gil, runtime.registry):
        writer.store(tokenised)
    writer.finish()
    cut_windows(database, writer.first, text)


class _Writer:
    def __init__(self, database: Database, text: TextOptions) -> None:
        self.database, self.runtime, self.text = database, database.runtime, text
        self.first = self.next_id = database.next_id("documents")
        self.described: list[tuple[Any, ...]] = []
        self.pending: dict[str | None, Batch] = {}
        self.full = PIECE // 2
        self.largest_batch = min(2 * PIECE, self.runtime.resources.database_memory // 100)
        self.sentence_counts = np.zeros(0, np.int32)
        self.tokenizers: dict[str, str] = {}
        database.execute(
            f"CREATE TEMP TABLE incoming AS SELECT {', '.join(FIELDS)} FROM store.documents LIMIT 0"
        )

    def holds_gil(self, batch: Batch) -> bool:
        registry = self.runtime.registry
        return batch.tokenizer is not None and registry.get("tokenizer", batch.tokenizer).holds_gil

    def batches(self, entries: Sequence[Entry]) -> Iterator[Batch]:
        start = self.database.next_id("inputs")
        inputs = {
            "id": np.arange(start, start + len(entries)),
            "corpus": [entry.corpus for entry in entries],
            "origin": [entry.source.origin for entry in entries],
            "name": [entry.source.name for entry in entries],
            "fingerprint": [entry.fingerprint for entry in entries],
        }
        self.database.append("store.inputs", inputs)
        total = sum(entry.source.size for entry in entries) if len(entries) > 1 else None
        with self.runtime.progress("Reading", total) as advance:
            for number, entry in enumerate(entries, start):
                with closing(SeenNames()) as known:
                    for document, tokenizer, part in self._parts(number, entry, known):
                        yield from self._add(document, tokenizer, part)
                advance(entry.source.size)
        yield from self.pending.values()

    def _parts(
        self, number: int, entry: Entry, known: SeenNames
    ) -> Iterator[tuple[int, str | None, Document]]:
        """Each part of an input, with its document's id and tokenizer."""
        language = None
        documents = read_documents(entry.source, self.runtime.registry)
        for name, run in groupby(documents, attrgetter("name")):
            head, sample = _peek(run)
            if (seen := known.get(name)) is None:
                first = head[0]
                told = self.text.language or first.language
                language = _code(told) if told else judge_language(sample, language)
                tokenizer = self.tokenizers.get(language) or self._choose_tokenizer(language)
                known.add(name, seen := (self.next_id, tokenizer))
                used = tokenizer if first.sentences is None else None
                described = (self.next_id, number, entry.corpus, name, first.label, language, used)
                self.described.append((*described, first.metadata and _json(first.metadata)))
                self.next_id += 1
            document, tokenizer = seen
            for part in chain(head, run):
                yield document, tokenizer if part.sentences is None else None, part

    def _choose_tokenizer(self, language: str) -> str:
        registry, named = self.runtime.registry, self.text.tokenizer
        own = [each for each in registry.all("tokenizer") if language in each.languages]
        chosen = registry.get("tokenizer", named or (own[-1].name if own else "unicode"))
        return self.tokenizers.setdefault(language, chosen.name)

    def _add(self, document: int, tokenizer: str | None, part: Document) -> Iterator[Batch]:
        """Put a part into its tokenizer's batch, and yield the batches that fill."""
        layout = self.text.layout or part.layout
        pieces: Any = [(part.text, layout)]
        if not isinstance(part.text, str) or len(part.text) > PIECE:
            pieces = whole_sentences(part.text, layout, part.name)
        for text, layout in pieces:
            batch = self.pending.get(tokenizer) or Batch(tokenizer)
            self.pending[tokenizer] = batch
            if part.sentences is None:
                batch.add_text(document, text, layout)
            else:
                batch.add_sentences(document, part.sentences)
            if batch.size >= self.full or (batch.size >= PIECE // 16 and self.holds_gil(batch)):
                # Batches grow with the job, since each one looks its distinct words up again.
                self.full = min(self.full + batch.size // 16, self.largest_batch)
                yield self.pending.pop(tokenizer)

    def store(self, tokenised: Tokenised) -> None:
        """Store the sentences that have words."""
        database = self.database
        self._flush_documents(at_least=50_000)
        place = {"document": tokenised.documents, "sentence": self._numbers(tokenised)}
        columns = {"text": tokenised.texts, "words": database.lists_of(tokenised.words)}
        database.append("store.sentences", place | columns, "sentence > 0")
        if (given := dict(tokenised.annotations)) and tokenised.trees is not None:
            kinds = given.pop("kinds")
            numbers = kind_numbers(kinds.tokens.values).take(kinds.tokens.codes)
            columns = {name: database.lists_of(words) for name, words in given.items()}
            columns |= {"kinds": Ragged(numbers, kinds.offsets), "tree": tokenised.trees}
            database.append("store.annotations", place | columns, "sentence > 0")

    def _numbers(self, tokenised: Tokenised) -> np.ndarray:
        """Number each document's sentences on from its last; 0 for one without words."""
        if len(self.sentence_counts) < self.next_id - self.first:
            self.sentence_counts = np.pad(self.sentence_counts, (0, self.next_id - self.first))
        filled = np.flatnonzero(np.diff(tokenised.words.offsets))
        filled = filled[np.argsort(tokenised.documents[filled], kind="stable")]
        documents = tokenised.documents[filled] - self.first
        earlier = np.arange(len(filled)) - np.searchsorted(documents, documents)
        numbers = np.zeros(len(tokenised.documents), np.int32)
        numbers[filled] = self.sentence_counts[documents] + earlier + 1
        np.maximum.at(self.sentence_counts, documents, numbers[filled])
        return numbers

    def finish(self) -> None:
        self._flush_documents(at_least=1)
        self.database.execute(script("finish_documents").format(first=self.first))

    def _flush_documents(self, at_least: int) -> None:
        if len(self.described) >= at_least:
            columns = dict(zip(FIELDS, zip(*self.described, strict=True), strict=True))
            numbers = {name: np.array(columns[name]) for name in ("id", "input")}
            metadata = [value or None for value in columns["metadata"]]
            self.database.append("incoming", columns | numbers | {"metadata": metadata})
            self.described.clear()


def _peek(run: Iterator[Document]) -> tuple[list[Document], str]:
    """The first parts of a document, and the start of its text."""
    head: list[Document] = []
    sample = ""
    for part in islice(run, PARTS_JUDGED):
        if part.sentences is not None:
            sample += " ".join(word for each in part.sentences[:100] for word in each.words) + " "
        elif isinstance(part.text, str):
            sample += part.text[:SAMPLE] + " "
        else:
            piece = next(part.text, "")
            sample += piece[:SAMPLE]
            return [*head, replace(part, text=chain([piece], part.text))], sample
        head.append(part)
    return head, sample


def _code(language: str) -> str:
    """`en-US` and `EN` are `en`."""
    return language.lower().replace("_", "-").partition("-")[0]


_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode


def _json(metadata: dict[str, Any]) -> str:
    return _encode({key: value if value == value else None for key, value in metadata.items()})
