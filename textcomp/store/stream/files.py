"""The sentences of files and Python data, read piece by piece with no database."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice, pairwise, repeat, starmap

import numpy as np

from textcomp.errors import TextcompError
from textcomp.extend.registry import Registry
from textcomp.ragged import Coded
from textcomp.reading.batches import DocumentBatch
from textcomp.reading.decoding import noting_encodings
from textcomp.reading.discovery import find_inputs
from textcomp.reading.documents import read_documents
from textcomp.reading.format_detection import PLAIN
from textcomp.reading.inputs import Input
from textcomp.reading.slices import Slice, slices
from textcomp.records import Layout
from textcomp.resources import MB
from textcomp.sentences import Sentences
from textcomp.store.ingestion.reader import SentenceReader
from textcomp.store.ingestion.records import Records, as_array, read_records
from textcomp.store.overlays import corpus_of_each
from textcomp.store.source import Source
from textcomp.store.stream.pieces import Origin, Stream, Tally
from textcomp.text.batches import PIECE
from textcomp.text.options import TextOptions
from textcomp.text.tokenising import WordRules

PIECE_BYTES = 32 * MB
FIRST_RECORDS = 1_000  # of a file show whether its documents are one record each
GATHERED_TOKENS = 1_000_000  # the records of a document are found within this much text
LONGEST_KEPT = 600  # characters of a record that stays in memory for one of its sentences


class FileStream(Stream):
    """The documents of files. `text` says how they are cut, and may be replaced like `inputs`."""

    def __init__(self, source: Source, whole_documents: bool) -> None:
        super().__init__(source)
        runtime, self.text, self._is_whole = self.runtime, source.text, whole_documents
        self.inputs = find_inputs(source.given, source.reading, runtime.registry, runtime.notes)
        self.word_rules = {(self.text.keep_case, self.text.keep_punctuation)}
        self.is_remote = bool(runtime.resources.scheduler)

    @cached_property
    def pieces(self) -> list["FilePiece"]:  # type: ignore[override]
        registry, inputs = self.runtime.registry, self.inputs
        corpora = corpus_of_each(self.source.given, inputs)
        named = zip((each.origin for each in inputs), corpora, strict=True)
        corpus_of = dict(named) if len(set(corpora)) > 1 else {}
        huge = [each for each in inputs if each.size >= 2 * PIECE_BYTES]
        cut = partial(_sliced, registry, PIECE_BYTES, self.source.text.layout, self._is_whole)
        sliced = dict(zip(map(id, huge), self.map(cut, huge) if huge else (), strict=True))
        groups = _grouped([part for each in inputs for part in sliced.get(id(each), [each])])
        rules = registry, self.text, self._is_whole
        return [
            FilePiece(number, own, [corpus_of.get(each.origin) for each in own], *rules)
            for number, own in enumerate(groups)
        ]

    def records(self) -> Iterator[Records]:
        before = count = 0
        for piece in self.pieces:
            before, count = before + count if piece.goes_on else 0, 0
            for each in read_records(piece.registry, piece.inputs, piece.number):
                each.file = piece.inputs[each.input].name
                count = _rows_so_far(each)
                if before:
                    each.names = [_renumbered(name, each.file, before) for name in each.names]
                yield each

    def earlier(self) -> np.ndarray:
        found = super().earlier()
        for last, piece in pairwise(self.pieces):
            if piece.goes_on:
                own = (
                    (0, last.tally.sentences)
                    if piece.inputs[0].reader == PLAIN
                    else (last.tally.rows, 0)
                )
                found[:, piece.number] = found[:, last.number] + own
        return found

    def placed(self, sentences: Sentences) -> Sentences:
        origins, (rows, numbers) = self._with_lines(sentences.columns["origin"]), self.earlier()
        if rows.any():
            origins = [o._replace(name=_renumbered(o.name, o.file, rows[o.piece])) for o in origins]
        numbers = sentences.sentence + numbers[[origin.piece for origin in origins]]
        return replace(sentences, sentence=numbers, columns={"origin": origins})

    def sources(self) -> Counter[str]:
        total = Counter[str]()
        for piece in self.pieces:
            total.update(piece.tally.sources)
        return +total

    def text_options(self) -> TextOptions:
        used = sum((piece.tally.splitters for piece in self.pieces), Counter())
        [((tokenizer, language), _)] = used.most_common(1)
        return replace(self.text, language=language, tokenizer=tokenizer or "whitespace")

    def _with_lines(self, fields: Iterable[tuple]) -> list[Origin]:
        origins, wanted = list(starmap(Origin, fields)), defaultdict(set)
        for origin in origins:
            if origin.line == "":
                wanted[origin.piece].add(origin.record)
        jobs = [(self.pieces[piece], sorted(numbers)) for piece, numbers in wanted.items()]
        lines = dict(zip(wanted, self.map(_lines, jobs) if jobs else (), strict=True))
        return [o._replace(line=lines[o.piece][o.record]) if o.line == "" else o for o in origins]


@dataclass
class FilePiece:
    """Some inputs, each with its corpus if the source has several."""

    number: int
    inputs: list[Input]
    corpora: list[str | None]
    registry: Registry
    text: TextOptions
    whole_documents: bool
    tally: Tally = field(default_factory=Tally)

    def __iter__(self) -> Iterator[Sentences]:
        batches = filter(None, self._batches())
        return _whole_documents(batches) if self.whole_documents else batches

    @property
    def goes_on(self) -> bool:
        """Whether it is a later slice of the last piece's file."""
        return isinstance(first := self.inputs[0], Slice) and first.start > 0

    def _batches(self) -> Iterator[Sentences]:
        reader = SentenceReader(self.registry, self.text, forgets=True)
        reader.batch_size = reader.largest_batch = 3 * PIECE // 2
        rules = WordRules(self.text.keep_case, self.text.keep_punctuation)
        self.tally = Tally(splitters=reader.splitters)
        try:
            with noting_encodings(self.tally.notes):
                yield from map(self._counted, reader.read(self.inputs, rules, self.number))
        except TextcompError as error:
            if isinstance(source := self.inputs[0], Slice) and error.line and source.start:
                raise source.error(error.message, error.line + source.lines_before()) from error
            raise

    def _counted(self, found: Sentences) -> Sentences:
        """Tally a batch, and say where its records are from."""
        first, last = found.records[0].first, found.records[-1]
        places = found.columns["record"] - first
        tokens = np.bincount(places, found.words.lengths, last.first + len(last) - first)
        for each in found.records:
            each.file, each.sources = self.inputs[each.input].name, self._sources(each)
            if isinstance(each.parts, DocumentBatch):
                each.parts.texts = ()  # the sentences have them now
            own = tokens[each.first - first :][: len(each)]
            sums = np.bincount(each.sources.codes, own).astype(int).tolist()
            self.tally.sources.update(dict(zip(each.sources.values, sums, strict=True)))
        self.tally.rows = _rows_so_far(last)
        self.tally.sentences += len(found)
        are_rows = np.repeat([r.are_rows for r in found.records], list(map(len, found.records)))
        rows = np.concatenate([as_array(each.rows) for each in found.records])
        columns = {"record": places + first, "row": rows[places], "is_row": are_rows[places]}
        return replace(found, columns=columns)

    def _sources(self, records: Records) -> Coded:
        """Python data has no file, so there each document without a label is its own source."""
        source, corpus = self.inputs[records.input], self.corpora[records.input]
        if corpus or (source.path and not any(records.labels)):
            return Coded([corpus or source.name], np.zeros(len(records), np.int32))
        names = repeat(source.name) if source.path else records.names
        return Coded.of(label or name for label, name in zip(records.labels, names, strict=False))


def with_origins(batch: Sentences, rows: np.ndarray) -> Sentences:
    """Some of a batch, to be kept after it, with what `Stream.origins` needs.

    A long row is not kept for the sake of a part of it: it is read again if it is asked for.
    """
    every, kept = batch.columns["record"], batch.take(rows)
    if not batch.records:  # a database's documents can be looked up later
        return replace(kept, columns={})
    numbers, firsts, which = np.unique(every[rows], return_index=True, return_inverse=True)
    owners = batch.columns["row"] - batch.columns["row"].min()
    sizes, taken = (np.bincount(each)[owners[rows[firsts]]] for each in (owners, owners[rows]))
    is_part = sizes > taken
    origins: list[tuple] = []  # plain tuples are made quicker, and most are never chosen
    for each in batch.records:
        start, end = np.searchsorted(numbers, [each.first, each.first + len(each)])
        own = (numbers[start:end] - each.first).tolist()
        lines: Iterable[str | None] = repeat(None)
        if each.are_rows:
            pairs = zip(each.lines(own), is_part[start:end].tolist(), strict=True)
            lines = ["" if part and len(line) > LONGEST_KEPT else line for line, part in pairs]
        names, sources = map(each.names.__getitem__, own), each.sources[own].tolist()
        places = repeat(each.file), repeat(each.piece), numbers[start:end].tolist()
        are_divided = ((sizes[start:end] > 1) & each.are_rows).tolist()
        origins += zip(names, sources, *places, lines, are_divided, strict=False)
    column = np.fromiter(origins, object, len(origins))[which]
    return replace(kept, columns={"origin": column}, records=())


def _sliced(
    registry: Registry, size: int, layout: Layout | None, whole_documents: bool, source: Input
) -> list[Input]:
    """If documents must stay whole, only a file whose first records are one each is cut."""
    if whole_documents:
        names = [each.name for each in islice(read_documents(source, registry), FIRST_RECORDS)]
        if len(set(names)) < max(len(names), 2):
            return [source]
    return slices(source, size, layout)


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


def _rows_so_far(records: Records) -> int:
    """Records without ids are named by their rows, of which each may give several."""
    start, _, number = records.names[-1].rpartition("/")
    is_numbered = start == records.file and number.isdecimal()
    return int(number) if is_numbered else records.first + len(records)


def _renumbered(name: str, file: str, before: int) -> str:
    """The name of a slice's record in the whole file."""
    start, _, number = name.rpartition("/")
    return f"{file}/{int(number) + before}" if start == file and number.isdecimal() else name


def _lines(job: tuple[FilePiece, list[int]]) -> dict[int, str]:
    """Some of a piece's records, by their ascending numbers."""
    (piece, wanted), found = job, dict[int, str]()
    for each in read_records(piece.registry, piece.inputs):
        own = wanted[bisect_left(wanted, each.first) : bisect_left(wanted, each.first + len(each))]
        found.update(zip(own, each.lines(n - each.first for n in own), strict=True))
    return found


def _whole_documents(batches: Iterable[Sentences]) -> Iterator[Sentences]:
    """The same text, cut between documents, with each document's sentences together."""
    held: list[Sentences] = []
    tokens, enough = 0, GATHERED_TOKENS
    for batch in batches:
        held.append(batch)
        if (tokens := tokens + len(batch.words.tokens)) >= enough:
            whole = _by_document(held)
            if last := int(np.searchsorted(whole.document, whole.document[-1])):
                yield whole.take(np.arange(last))
            rest = whole.take(np.arange(last, len(whole)))
            records = [r for r in rest.records if r.first + len(r) > rest.columns["record"].min()]
            held = [replace(rest, words=rest.words.compacted(), records=records)]
            tokens = len(rest.words.tokens)
            enough = 2 * tokens + GATHERED_TOKENS
    if held:
        yield _by_document(held)


def _by_document(batches: list[Sentences]) -> Sentences:
    whole = Sentences.joined(batches)
    return whole.take(np.argsort(whole.document, kind="stable"))
