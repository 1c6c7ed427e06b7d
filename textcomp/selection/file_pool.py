"""A pool that is read straight from its files, piece by piece, with no database."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import islice

import numpy as np

from textcomp.errors import TextcompError
from textcomp.executor import map_locally
from textcomp.extend.registry import Registry
from textcomp.ragged import Words
from textcomp.reading.decoding import noting_encodings
from textcomp.reading.discover import find_inputs
from textcomp.reading.documents import read_documents
from textcomp.reading.format_detection import PLAIN
from textcomp.reading.inputs import Input
from textcomp.reading.splitting import Slice, excerpts, slices
from textcomp.records import Layout, Notes
from textcomp.resources import MB
from textcomp.selection.passages import Passage
from textcomp.selection.records import Numbering, Records
from textcomp.selection.scan import Harvest
from textcomp.selection.sentences import Origin, Units
from textcomp.sentences import Sentences
from textcomp.store.ingestion.batches import Batcher, Described
from textcomp.store.overlays import corpus_of_each
from textcomp.store.source import Source
from textcomp.text.batches import PIECE, Batch
from textcomp.text.options import TextOptions
from textcomp.text.tokenising import WordRules, tokenise

PIECE_BYTES = 32 * MB
EXCERPT_SHARE, EXCERPT_BYTES = 1 / 40, (1 * MB, 8 * MB)  # of the pool; at least, at most
FIRST_RECORDS = 1_000
UNPACKED = (".txt", ".csv", ".tsv", ".json", ".jsonl", ".conllu")


class FilePool:
    """The files and Python data of a source."""

    is_portable = True

    def __init__(self, source: Source, text: TextOptions, by_document: bool) -> None:
        self._registry, self._text = source.runtime.registry, text
        inputs = find_inputs(source.given, source.reading, self._registry, source.runtime.notes)
        corpora = corpus_of_each(source.given, inputs)
        self._inputs, origins = inputs, (each.origin for each in inputs)
        self._corpora = dict(zip(origins, corpora, strict=True)) if len(set(corpora)) > 1 else {}
        self.word_rules = {(text.keep_case, text.keep_punctuation)}
        self.size = sum(each.size for each in inputs)
        self.most_tokens = self.size if all(map(_is_as_long_as_its_text, inputs)) else np.inf
        huge = [each for each in inputs if each.size >= 2 * PIECE_BYTES]
        run: Callable = source.runtime.map if huge and source.runtime.resources.scheduler else map
        cut = partial(_sliced, self._registry, PIECE_BYTES, text.layout, by_document)
        sliced = dict(zip(map(id, huge), run(cut, huge), strict=True))
        parts = [part for each in inputs for part in sliced.get(id(each), [each])]
        self.pieces = [self._piece(*numbered) for numbered in enumerate(_grouped(parts))]

    def excerpts(self) -> list["FilePiece"]:
        """Pieces whose starts are a small sample from all over the pool."""
        size = int(np.clip(EXCERPT_SHARE * self.size, *EXCERPT_BYTES))
        return [self._piece(0, excerpts(self._inputs, size))]

    def sources(self, harvest: Harvest) -> Counter[str]:
        return harvest.sources

    def origins(
        self, units: Units, harvest: Harvest, run: Callable
    ) -> tuple[list[Origin], np.ndarray]:
        """Each sentence's origin and number. Those of a slice count on from the slices before."""
        before = self._extents_before(harvest)
        origins, numbers = self._with_records(units.origins.tolist(), run), units.numbers.copy()
        for row, origin in enumerate(origins if before else ()):
            records, sentences = before.get(origin.piece, (0, 0))
            if self.pieces[origin.piece].inputs[0].reader == PLAIN:
                numbers[row] += sentences
            elif counted := re.fullmatch(rf"({re.escape(origin.file)}/)(\d+)", origin.name):
                origins[row] = origin._replace(name=f"{counted[1]}{int(counted[2]) + records}")
        return origins, numbers

    def _with_records(self, origins: list[Origin], run: Callable) -> list[Origin]:
        wanted = defaultdict(set)
        for origin in origins:
            if origin.left_out is not None:
                wanted[origin.piece].add(origin.left_out)
        jobs = [(self.pieces[piece], numbers) for piece, numbers in wanted.items()]
        found = dict(zip(wanted, run(_read_records, jobs) if jobs else (), strict=True))
        return [
            each
            if each.left_out is None
            else each._replace(record=found[each.piece][each.left_out])
            for each in origins
        ]

    def _extents_before(self, harvest: Harvest) -> dict[int, tuple[int, int]]:
        before: dict[int, tuple[int, int]] = {}
        for number, piece in enumerate(self.pieces):
            if isinstance(first := piece.inputs[0], Slice) and first.start:
                earlier, last = before.get(number - 1, (0, 0)), harvest.extents[number - 1]
                before[number] = (earlier[0] + last[0], earlier[1] + last[1])
        return before

    def _piece(self, number: int, inputs: list[Input]) -> "FilePiece":
        text = self._text
        if inputs and isinstance(first := inputs[0], Slice) and first.layout:
            text = _SliceOptions(**asdict(text), judged=first.layout)
        corpora = [self._corpora.get(each.origin) for each in inputs]
        return FilePiece(number, inputs, corpora, self._registry, text)


@dataclass(frozen=True)
class _SliceOptions(TextOptions):
    """A slice has the layout that was judged for its whole file."""

    judged: Layout | None = None

    @property
    def layout(self) -> Layout | None:
        return self.judged


def _sliced(
    registry: Registry, size: int, layout: Layout | None, by_document: bool, source: Input
) -> list[Input]:
    """If documents must stay whole, only a file whose first records are one each is cut."""
    if by_document:
        names = [each.name for each in islice(read_documents(source, registry), FIRST_RECORDS)]
        if len(set(names)) < max(len(names), 2):
            return [source]
    return slices(source, size, layout)


def _is_as_long_as_its_text(source: Input) -> bool:
    if source.path is None:
        return source.size > 0
    return not source.member and source.path.suffix in UNPACKED


def _grouped(parts: Sequence[Input]) -> list[list[Input]]:
    """Small files go together, and a slice stays alone."""
    groups: list[list[Input]] = []
    size = np.inf
    for part in parts:
        if size + part.size > PIECE_BYTES or isinstance(part, Slice):
            groups.append([])
            size = np.inf if isinstance(part, Slice) else 0
        groups[-1].append(part)
        size += part.size
    return groups


@dataclass
class FilePiece:
    """Some inputs, each with its corpus if the pool has several."""

    number: int
    inputs: list[Input]
    corpora: list[str | None]
    registry: Registry
    text: TextOptions
    notes: Notes = field(default_factory=Notes)
    extent: tuple[int, int] = (0, 0)

    def passages(self, *, only_starts: bool = False) -> Iterator[Passage]:
        """Files are read in this thread, and cut into words in others."""
        rules = WordRules(self.text.keep_case, self.text.keep_punctuation)
        reading, work = _Reading(self), partial(tokenise, self.registry, rules)
        batches, numbering = reading.batches(only_starts), reading.numbering
        with noting_encodings(self.notes):
            for tokenised in map_locally(work, batches, reading.batcher.holds_gil, self.registry):
                if passage := _passage(tokenised, reading.waiting.popleft(), numbering):
                    yield passage
        self.extent = (numbering.records, numbering.sentences)


class _Reading:
    """Reads a piece into batches. For each, `waiting` gets the records that it may hold."""

    def __init__(self, piece: FilePiece) -> None:
        self.piece, self.numbering, self.waiting = piece, Numbering(), deque[list[Records]]()
        self._described: list[Described] = []
        self.batcher = Batcher(piece.registry, piece.text, self._described.append, remember=False)
        self.batcher.batch_size = self.batcher.largest_batch = PIECE
        self._records: list[Records] = []

    def batches(self, only_starts: bool) -> Iterator[Batch]:
        for number, source in enumerate(self.piece.inputs):
            self.numbering.forget_names()
            try:
                for full in self.batcher.add(source):
                    self._take_records(number)
                    yield from self._with_the_pending(full)
                    if only_starts and source.size > PIECE and not isinstance(source, Slice):
                        break
            except TextcompError as error:
                if isinstance(source, Slice) and error.line and source.start:
                    raise source.error(error.message, error.line + source.lines_before()) from error
                raise
            self._take_records(number)
        yield from self._with_the_pending()

    def _take_records(self, number: int) -> None:
        """Those that were just read from one of the inputs."""
        piece, source = self.piece, self.piece.inputs[number]
        place = Origin("", piece.corpora[number] or "", source.name, piece.number)
        for described in self._described:
            self._records.append(Records(described, place, bool(source.path), self.numbering))
        self._described.clear()

    def _with_the_pending(self, *full: Batch) -> Iterator[Batch]:
        """With no batch left half filled, only the latest records can come again."""
        records, self._records = self._records, self._records[-1:]
        for batch in [*full, *self.batcher.finish()]:
            self.waiting.append(records)
            yield batch


def _read_records(job: tuple[FilePiece, set[int]]) -> dict[int, str | None]:
    """Some of a piece's records, by number."""
    reading, wanted, found = _Reading(job[0]), sorted(job[1]), dict[int, str | None]()
    for _ in reading.batches(only_starts=False):
        for each in reading.waiting.popleft():
            start, end = (bisect_left(wanted, each.first + n) for n in (0, len(each)))
            found |= {number: each.record(number - each.first) for number in wanted[start:end]}
    return found


def _passage(tokenised: Sentences, records: list[Records], numbering: Numbering) -> Passage | None:
    words, texts, parts = tokenised.words, tokenised.texts, tokenised.document
    if len(filled := np.flatnonzero(words.lengths)) < len(words):
        offsets = np.r_[words.offsets[filled], len(words.tokens)]
        words, texts, parts = Words(words.tokens, offsets), texts.take(filled), parts[filled]
    if not len(words):
        return None
    rows = parts - records[0].first
    documents = np.concatenate([each.documents for each in records])[rows]
    tokens, sources = np.bincount(rows, words.lengths, sum(map(len, records))), Counter[str]()
    for each in records:
        own = tokens[each.first - records[0].first :][: len(each)]
        sums = np.bincount(each.sources.codes, own).astype(int).tolist()
        sources.update(dict(zip(each.sources.values, sums, strict=True)))
    places = np.stack([parts, documents, numbering.sentence_numbers(documents)])
    return Passage(words, texts, places, records, +sources)
