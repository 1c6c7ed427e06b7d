"""Reads inputs into batches for the tokenizers: it numbers documents and judges their language."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from textcomp.extend.registry import Registry
from textcomp.ragged import Coded
from textcomp.reading.batches import DocumentBatch
from textcomp.reading.documents import read_parts
from textcomp.reading.inputs import Input
from textcomp.records import Document
from textcomp.store.ingestion.document_names import SeenNames
from textcomp.text.batches import PIECE, Batch, whole_sentences
from textcomp.text.language import SAMPLE, FileLanguages, language_code, sample_of
from textcomp.text.options import TextOptions
from textcomp.text.tokenising import choose_tokenizer

GROUP_PARTS = 2048  # of an input that are numbered and judged together
SAMPLE_SENTENCES = 100

Parts = DocumentBatch | list[Document]


@dataclass(frozen=True)
class Described:
    """New documents, numbered from `first`. `rows` says which of `parts` starts each."""

    first: int
    names: Sequence[str]
    labels: Sequence[str | None]
    languages: Sequence[str]
    tokenizers: Sequence[str | None]  # None for one that came tokenised
    parts: Parts
    rows: Sequence[int]


class Batcher:
    """Parts of an input with one name are one document; without `remember`, each is its own."""

    def __init__(
        self,
        registry: Registry,
        text: TextOptions,
        describe: Callable[[Described], None],
        first: int = 0,
        remember: bool = True,
    ) -> None:
        self.registry, self.text, self.describe, self.remember = registry, text, describe, remember
        self.next_id = first
        self.late_labels: dict[int, str] = {}  # that a document's first part lacked
        self.largest_batch = 2 * PIECE
        self.batch_size = PIECE // 2  # in characters
        self._pending: dict[tuple[str | None, str], Batch] = {}
        self._tokenizers: dict[str, str] = {}

    def holds_gil(self, batch: Batch) -> bool:
        name = batch.tokenizer
        return name is not None and self.registry.get("tokenizer", name).holds_gil

    def add(self, source: Input) -> Iterator[Batch]:
        """Read an input, and yield the batches that fill."""
        judge, known = FileLanguages(), _Known(source, self.next_id, self.late_labels)
        for parts in _grouped(read_parts(source, self.registry)):
            if isinstance(parts, DocumentBatch):
                names, labels = parts.names, parts.labels
            else:
                names, labels = [part.name for part in parts], [part.label for part in parts]
            is_numbered = isinstance(parts, DocumentBatch) and parts.is_numbered
            ids, rows = known.number(names, labels, is_numbered or not self.remember)
            if len(rows) < len(names):
                known.check_labels(parts, labels, ids)
            if rows:
                languages = self._languages(judge, parts, ids, rows)
                known.languages += languages
                self._describe(parts, _picked(names, rows), _picked(labels, rows), languages, rows)
            yield from self._fill(parts, ids, known.languages_of(ids))
            if not self.remember:
                known = _Known(source, self.next_id, self.late_labels)

    def finish(self) -> Iterator[Batch]:
        """The batches that are not full."""
        while self._pending:
            yield self._pending.pop(next(iter(self._pending)))

    def _languages(
        self, judge: FileLanguages, parts: Parts, ids: Sequence[int], rows: Sequence[int]
    ) -> list[str]:
        if self.text.language:
            return [language_code(self.text.language)] * len(rows)
        if isinstance(parts, DocumentBatch):
            if len(rows) == len(parts):
                return judge.of(parts.texts)
            return judge.of(_joined(parts.texts, ids, rows))
        told = [parts[row].language for row in rows]
        judged = told if all(told) else judge.of(_joined(list(map(_sample, parts)), ids, rows))
        return [language_code(own or other or "") for own, other in zip(told, judged, strict=True)]

    def _describe(
        self,
        parts: Parts,
        names: Sequence[str],
        labels: Sequence[str | None],
        languages: list[str],
        rows: Sequence[int],
    ) -> None:
        for language in set(languages).difference(self._tokenizers):
            chosen = choose_tokenizer(self.registry, language, self.text.tokenizer)
            self._tokenizers[language] = chosen.name
        used: list[str | None] = list(map(self._tokenizers.get, languages))
        if isinstance(parts, list):
            pairs = zip(used, rows, strict=True)
            used = [name if parts[row].sentences is None else None for name, row in pairs]
        self.describe(Described(self.next_id, names, labels, languages, used, parts, rows))
        self.next_id += len(rows)

    def _fill(self, parts: Parts, ids: Sequence[int], languages: list[str]) -> Iterator[Batch]:
        if isinstance(parts, DocumentBatch):
            coded = Coded.of(languages)
            for code, language in enumerate(coded.values):
                rows = np.flatnonzero(coded.codes == code).tolist()
                batch = self._batch(self._tokenizers[language], language)
                layout = self.text.layout or parts.layout
                batch.add_texts(_picked(ids, rows), _picked(parts.texts, rows), layout)
                yield from self._if_full(batch)
            return
        for part, document, language in zip(parts, ids, languages, strict=True):
            if part.sentences is not None:
                batch = self._batch(None, language)
                batch.add_sentences(document, part.sentences)
                yield from self._if_full(batch)
                continue
            for text, layout in self._pieces(part, language):
                batch = self._batch(self._tokenizers[language], language)
                batch.add_texts([document], [text], layout)
                yield from self._if_full(batch)

    def _pieces(self, part: Document, language: str) -> Iterable[tuple]:
        layout = self.text.layout or part.layout
        if isinstance(part.text, str) and len(part.text) <= PIECE:
            return [(part.text, layout)]
        return whole_sentences(part.text, layout, part.name, language)

    def _batch(self, tokenizer: str | None, language: str) -> Batch:
        if (key := (tokenizer, language)) not in self._pending:
            self._pending[key] = Batch(*key)
        return self._pending[key]

    def _if_full(self, batch: Batch) -> list[Batch]:
        if batch.size < self.batch_size and not (
            batch.size >= PIECE // 16 and self.holds_gil(batch)
        ):
            return []
        # Batches grow with the job, since each one looks its distinct words up again.
        self.batch_size = min(self.batch_size + batch.size // 16, self.largest_batch)
        return [self._pending.pop((batch.tokenizer, batch.language))]


class _Known:
    """The documents of one input so far, from id `first` on."""

    def __init__(self, source: Input, first: int, late_labels: dict[int, str]) -> None:
        self.source, self.first, self.late_labels = source, first, late_labels
        self.names = SeenNames()
        self.labels: list[str | None] = []
        self.languages: list[str] = []
        self._spellings: dict[str | None, str | None] = {}  # one copy of each label

    def number(
        self, names: Sequence[str], labels: Sequence[str | None], is_distinct: bool
    ) -> tuple[Sequence[int], Sequence[int]]:
        """Each part's document, and the parts that start a new one."""
        start = self.first + len(self.labels)
        found = [] if is_distinct else self.names.find(names)
        ids: Sequence[int] = range(start, start + len(names))
        rows: Sequence[int] = range(len(names))
        if not is_distinct and (max(found) >= 0 or len(set(names)) < len(names)):
            fresh: dict[str, int] = {}
            for row in rows:
                if found[row] < 0:
                    fresh.setdefault(names[row], row)
            rows, new = list(fresh.values()), dict(zip(fresh, ids, strict=False))
            ids = [new.get(name, self.first + old) for name, old in zip(names, found, strict=True)]
        if not is_distinct:
            self.names.add(_picked(names, rows))
        firsts = _picked(labels, rows)
        self.labels += map(self._spellings.setdefault, firsts, firsts)
        return ids, rows

    def languages_of(self, ids: Sequence[int]) -> list[str]:
        if isinstance(ids, range):
            return self.languages[ids.start - self.first :]
        return [self.languages[document - self.first] for document in ids]

    def check_labels(self, parts: Parts, labels: Sequence[str | None], ids: Sequence[int]) -> None:
        for row, (label, document) in enumerate(zip(labels, ids, strict=True)):
            earlier = self.labels[document - self.first]
            if label and not earlier:
                self.labels[document - self.first] = self.late_labels[document] = label
            elif label and label != earlier:
                part = (parts if isinstance(parts, list) else list(parts.documents()))[row]
                raise self.source.error(
                    f"the document '{part.name}' has two labels, '{earlier}' and '{label}'. Give "
                    "each row an id of its own, or name another column with --name-column.",
                    part.line,
                )


def _grouped(parts: Iterable[Document | DocumentBatch]) -> Iterator[Parts]:
    """Batches as they are, and documents in lists. A text in pieces is read before the next."""
    held: list[Document] = []
    size = 0
    for part in parts:
        if isinstance(part, DocumentBatch):
            yield from filter(None, (held, part))
            held, size = [], 0
            continue
        held.append(part)
        size += len(part.text) if isinstance(part.text, str) else PIECE
        size += 100 * len(part.sentences or ())
        if size >= PIECE or len(held) >= GROUP_PARTS:
            yield held
            held, size = [], 0
    if held:
        yield held


def _sample(part: Document) -> str:
    if part.sentences is not None:
        sentences = part.sentences[:SAMPLE_SENTENCES]
        return " ".join(each.text or " ".join(each.words) for each in sentences)
    if isinstance(part.text, str):
        return sample_of(part.text)
    piece = next(part.text, "")
    part.text = chain([piece], part.text)
    return sample_of(piece)


def _joined(samples: Sequence[str], ids: Sequence[int], rows: Sequence[int]) -> list[str]:
    """For each new document, the start of its parts."""
    joined = {ids[row]: "" for row in rows}
    for document, sample in zip(ids, samples, strict=True):
        if document in joined and len(joined[document]) < SAMPLE:
            joined[document] += sample + " "
    return list(joined.values())


def _picked(column: Sequence, rows: Sequence[int]) -> Sequence:
    return column if len(rows) == len(column) else [column[row] for row in rows]
