"""Reads inputs into sentences: the one way from files to words."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from textcomp.executor import map_locally
from textcomp.extend.registry import Registry
from textcomp.ragged import Coded
from textcomp.reading.batches import DocumentBatch
from textcomp.reading.inputs import Input
from textcomp.reading.slices import Slice
from textcomp.records import Document, Layout
from textcomp.sentences import Sentences
from textcomp.store.ingestion.documents import InputDocuments, picked
from textcomp.store.ingestion.records import Records, as_array, read_records
from textcomp.text.batches import PIECE, Batch, whole_sentences
from textcomp.text.options import TextOptions
from textcomp.text.tokenising import WordRules, choose_tokenizer, tokenise

REMEMBERED_DOCUMENTS = 200_000  # of one input, by a reader that forgets


class SentenceReader:
    """Gives the sentences that have words, in order, with documents numbered from `first`.

    One that `forgets` the names of old documents needs no more memory for a longer input.
    """

    def __init__(
        self, registry: Registry, text: TextOptions, first: int = 0, forgets: bool = False
    ) -> None:
        self.registry, self.text, self.forgets = registry, text, forgets
        self.next_document = self._oldest = first
        self.late_labels: dict[int, str] = {}  # that a document's first record lacked
        self.splitters = Counter[tuple[str | None, str]]()  # characters, by tokenizer and language
        self.batch_size, self.largest_batch = PIECE // 2, 2 * PIECE  # in characters
        self._tokenizers: dict[str, str] = {}
        self._pending: dict[tuple[str | None, str], Batch] = {}
        self._held: list[Records] = []  # that have text in those batches
        self._waiting = deque[list[Records]]()  # the same for each job under way
        self._row: tuple[int, str | None] = 0, None  # the latest: its first record, and its line
        self._counts = np.zeros(0, np.int32)  # sentences so far, by document from the oldest

    def read(
        self,
        inputs: Sequence[Input],
        rules: WordRules,
        piece: int = 0,
        advance: Callable[[int], None] = lambda size: None,
    ) -> Iterator[Sentences]:
        """Files are read in this thread, and cut in others. `advance` is told of bytes read."""
        work, done, total = partial(_tokenised, self.registry, rules), 0, 0
        ends = np.cumsum([0, *(source.size for source in inputs)]).tolist()
        for found in map_locally(work, self._jobs(inputs, piece), self._holds_gil, self.registry):
            yield self._numbered(found, records := self._waiting.popleft())
            number = records[-1].input
            total = min(max(total + len(found.texts.values), ends[number]), ends[number + 1])
            advance(total - done)
            done = total

    def tokenizer_for(self, language: str) -> str:
        if language not in self._tokenizers:
            chosen = choose_tokenizer(self.registry, language, self.text.tokenizer)
            self._tokenizers[language] = chosen.name
        return self._tokenizers[language]

    def _jobs(self, inputs: Sequence[Input], piece: int) -> Iterator[list[Batch]]:
        """Each job has consecutive text, in a batch for each language."""
        known: InputDocuments | None = None
        for records in read_records(self.registry, inputs, piece):
            source = inputs[records.input]
            if known is None or known.input != records.input:
                late_labels = None if self.forgets else self.late_labels
                known = InputDocuments(source, records.input, self.next_document, late_labels)
            elif self.forgets and len(known) > REMEMBERED_DOCUMENTS:
                known.forget_before(records)
            known.assign(records, self.text.language)
            self.next_document += len(records.starts)
            layout = self.text.layout or (source.layout if isinstance(source, Slice) else None)
            if isinstance(records.parts, DocumentBatch):
                yield from self._add_rows(records, records.parts, layout)
            else:
                yield from self._add_documents(records, records.parts, layout)
        if self._pending:
            yield self._job()

    def _add_rows(
        self, records: Records, rows: DocumentBatch, layout: Layout | None
    ) -> Iterator[list[Batch]]:
        yield from self._make_way(is_tokenised=False)
        records.rows = range(records.first, records.first + len(records))
        languages = Coded.of(records.languages)
        for code, language in enumerate(languages.values):
            own = np.flatnonzero(languages.codes == code)
            batch = self._batch(records, self.tokenizer_for(language), language)
            texts = picked(rows.texts, own.tolist())
            batch.add_texts((own + records.first).tolist(), texts, layout or rows.layout)
        yield from self._if_full()

    def _add_documents(
        self, records: Records, parts: list[Document], layout: Layout | None
    ) -> Iterator[list[Batch]]:
        records.rows = []
        for number, part in enumerate(parts, records.first):
            if part.record is None or part.record is not self._row[1]:
                self._row = number, part.record
            records.rows.append(self._row[0])
        for row, (part, language) in enumerate(zip(parts, records.languages, strict=True)):
            if (number := records.first + row) == records.rows[row]:  # a row stays in one job
                yield from self._if_full()
            yield from self._make_way(is_tokenised=part.sentences is not None)
            if part.sentences is not None:
                self._batch(records, None, language).add_sentences(number, part.sentences)
                continue
            pieces: Iterable[tuple] = [(part.text, layout or part.layout)]
            if not isinstance(part.text, str) or len(part.text) > PIECE:
                pieces = whole_sentences(part.text, layout or part.layout, part.name, language)
            for later, (text, judged) in enumerate(pieces):
                yield from self._if_full() if later else ()
                batch = self._batch(records, self.tokenizer_for(language), language)
                batch.add_texts([number], [text], judged)

    def _batch(self, records: Records, tokenizer: str | None, language: str) -> Batch:
        if not self._held or self._held[-1] is not records:
            self._held.append(records)
        if (key := (tokenizer, language)) not in self._pending:
            self._pending[key] = Batch(*key)
        return self._pending[key]

    def _make_way(self, is_tokenised: bool) -> list[list[Batch]]:
        """Raw and tokenised text have different columns, so they never share a job."""
        is_mixed = any((name is None) != is_tokenised for name, _ in self._pending)
        return [self._job()] if is_mixed else []

    def _if_full(self) -> list[list[Batch]]:
        batches = self._pending.values()
        size = sum(batch.size for batch in batches)
        is_slow = any(batch.size >= PIECE // 16 and self._holds_gil([batch]) for batch in batches)
        if size < self.batch_size and not is_slow:
            return []
        # Batches grow with the job, since each one looks its distinct words up again.
        self.batch_size = min(self.batch_size + size // 16, self.largest_batch)
        return [self._job()]

    def _job(self) -> list[Batch]:
        self.splitters.update({key: batch.size for key, batch in self._pending.items()})
        self._waiting.append(self._held)
        batches, self._pending, self._held = list(self._pending.values()), {}, []
        return batches

    def _holds_gil(self, batches: list[Batch]) -> bool:
        name = max(batches, key=lambda batch: batch.size).tokenizer
        return name is not None and self.registry.get("tokenizer", name).holds_gil

    def _numbered(self, found: Sentences, records: list[Records]) -> Sentences:
        """Give each sentence its document, and count on from that document's last sentence."""
        owners = np.concatenate([as_array(each.documents) for each in records])
        documents = owners[found.document - records[0].first]
        self._counts, self._oldest = (
            self._counts[records[0].oldest - self._oldest :],
            records[0].oldest,
        )
        if (lacking := owners.max() + 1 - self._oldest - len(self._counts)) > 0:
            self._counts = np.pad(self._counts, (0, lacking + len(self._counts)))
        order = np.argsort(documents, kind="stable")
        ordered, numbers = documents[order] - self._oldest, np.empty(len(order), np.int32)
        starts = np.flatnonzero(np.diff(ordered, prepend=-1))
        sizes, earlier = np.diff(starts, append=len(order)), self._counts[ordered[starts]]
        numbers[order] = np.arange(1, len(order) + 1) + np.repeat(earlier - starts, sizes)
        self._counts[ordered[starts]] = earlier + sizes
        columns = {**found.columns, "record": found.document}
        return replace(
            found, document=documents, sentence=numbers, columns=columns, records=records
        )


def _tokenised(registry: Registry, rules: WordRules, batches: list[Batch]) -> Sentences:
    """The sentences that have words, in the order of their records."""
    found = Sentences.joined([tokenise(registry, rules, batch) for batch in batches])
    filled = np.flatnonzero(found.words.lengths)
    return found.take(filled[np.argsort(found.document[filled], kind="stable")])
