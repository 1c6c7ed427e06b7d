"""What was said, or what a recogniser heard: the records of any source, as they were written."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, repeat
from pathlib import Path
from typing import Any

from textcomp.errors import TextcompError, unknown
from textcomp.reading.batches import DocumentBatch
from textcomp.reading.columns import MissingColumnError
from textcomp.reading.format_detection import PLAIN, choose_reader
from textcomp.reading.inputs import Input, stem
from textcomp.reading.options import ReadOptions
from textcomp.records import Notes, Segment
from textcomp.runtime import Runtime
from textcomp.safety.databases import database_place, is_database
from textcomp.scoring.ids import look_like_ids
from textcomp.scoring.nist import IGNORED, trn_id
from textcomp.store.corpus import Corpus
from textcomp.store.engine.connection import identifier
from textcomp.store.engine.saved_results import note_results
from textcomp.store.formats.files import open_database
from textcomp.store.ingestion.records import Records
from textcomp.store.source import Source
from textcomp.store.stream import open_stream
from textcomp.store.stream.pieces import Stream
from textcomp.tables.table import Table
from textcomp.text.options import TextOptions

KALDI, TRN, STM, CTM = "kaldi", "trn", "stm", "ctm"
# The columns of a table that holds both sides. In NeMo's output, `text` is the reference.
REFERENCE_COLUMNS = ("said", "reference", "ref")
HYPOTHESIS_COLUMNS = ("pred_text", "heard", "hypothesis", "hyp", "prediction")
INDEX = "(index)"  # the column for a data frame's index
_RICHEST_FIRST = (".json", ".srt", ".vtt", ".tsv", ".csv", ".lrc", ".txt")


@dataclass
class Transcript:
    """Utterances as written, by id, or the `lines` of a plain file that may have no ids.

    A table without ids has both, and its rows' numbers are the ids. A recording has `segments`,
    and an stm or ctm file has `timed` lines for each channel of each recording. `metadata` has
    columns of values by id. `column` is the one that was read, if it had to be chosen.
    """

    file: str
    format: str | None
    texts: dict[str, str] = field(default_factory=dict)
    lines: list[str] | None = None
    segments: dict[str, list[Segment]] = field(default_factory=dict)
    timed: dict[str, list[Any]] = field(default_factory=dict)
    metadata: dict[str, dict[str, Any]] = field(default_factory=dict)
    column: str | None = None

    @property
    def is_numbered(self) -> bool:
        return bool(self.lines and self.texts)

    def renamed(self, ids: Sequence[str]) -> "Transcript":
        """With these ids for its lines, in order."""
        new = dict(zip(self.texts, ids, strict=False))
        metadata = {
            name: {new[id_]: value for id_, value in column.items() if id_ in new}
            for name, column in self.metadata.items()
        }
        texts = dict(zip(ids, self.lines or (), strict=False))
        return replace(self, texts=texts, lines=None, metadata=metadata)

    def by_first_field(self) -> "Transcript":
        """Take each line as an id and its words."""
        if self.lines is None or self.is_numbered:
            return replace(self, lines=None)
        rows = filter(None, map(str.split, self.lines, repeat(None), repeat(1)))
        pairs = [(row[0], row[1] if row[1:] else "") for row in rows if row[0] not in ("#", ";;")]
        return replace(self, texts=_each_once(pairs, self.file), lines=None)

    def segments_by_row(self, ids: Sequence[str]) -> dict[int, list[Segment]]:
        rows = enumerate(ids if self.segments else ())
        return {row: own for row, id_ in rows if (own := self.segments.get(id_))}

    def first_fields(self) -> Iterator[str]:
        return (field for line in self.lines or () for field in line.split(None, 1)[:1])

    def starts_with_ids(self) -> bool:
        sample = [line for line in (self.lines or [])[:1000] if line.strip()]
        return bool(self.format and sample) and look_like_ids(sample)

    def fewest_utterances(self) -> int:
        """How many utterances there are, less blank lines at the end."""
        if self.lines is None:
            return len(self.texts)
        return max((number for number, line in enumerate(self.lines, 1) if line.strip()), default=0)


def read_transcript(
    source: Any, runtime: Runtime, options: ReadOptions, *, is_hypothesis: bool = False
) -> Transcript:
    """A file, a folder, a database or Python data. In a folder, a plain file is one utterance."""
    if isinstance(source, list | tuple) and all(isinstance(line, str) for line in source):
        return Transcript("Python data", None, lines=[" ".join(line.split()) for line in source])
    options = replace(options, group_by=None, metadata=None, label_pattern=None)
    if isinstance(source, Corpus) or is_database(source):
        options = ReadOptions()
    elif isinstance(source, str | os.PathLike) and (place := database_place(Path(source))):
        source = _stored_table(runtime, *place)
    elif hasattr(source, "assign") and not any(source.index.names):  # a pandas frame
        source = source.assign(**{INDEX: list(map(str, source.index))})
    quiet, failures = replace(runtime, notes=Notes()), []
    columns = HYPOTHESIS_COLUMNS if is_hypothesis else REFERENCE_COLUMNS
    for column in [options.text_column] if options.text_column else [None, *columns]:
        settings = replace(options, text_column=column), TextOptions()
        try:
            with Source(quiet, source, settings) as opened:
                stream = open_stream(opened, whole_documents=True)
                return _read(stream, is_hypothesis and not column)
        except MissingColumnError as error:
            failures.append(error)
    raise failures[0]


def _stored_table(runtime: Runtime, path: Path, name: Any) -> Table:
    """DB:TABLE, such as the trials that `listen --store` kept."""
    with open_database(runtime, path) as database:
        query = "SELECT table_name FROM duckdb_tables() WHERE schema_name = 'main'"
        if name not in (names := [row[0] for row in database.rows(query)]):
            raise unknown("table", name, names)
        note_results(database, [name])
        return database.query(f"FROM main.{identifier(name)}")


def _read(stream: Stream, seeks_hypotheses: bool) -> Transcript:
    given, inputs = stream.source.given, _one_for_each_recording(stream.inputs)
    is_path, column = isinstance(given, str | os.PathLike), stream.source.reading.text_column
    file = str(given) if is_path else "Python data" if inputs else "an open corpus"
    lone = inputs[0] if len(inputs) == 1 and not (is_path and Path(given).is_dir()) else None
    if lone and lone.path:
        inputs = [lone := replace(lone, reader=_format(lone, stream.runtime))]
    stream.inputs = [replace(each, is_scored=True) for each in inputs]
    readers, pairs = {each.name: each.reader for each in inputs}, list[tuple[str, str]]()
    found = Transcript(file, next(iter(readers.values()), None), column=str(column or "") or None)
    for name, records in groupby(stream.records(), lambda each: each.file):
        is_timed = readers.get(name) in (STM, CTM)
        batches = [_as_batch(each, found, is_timed) for each in records]
        if lone and lone.reader == PLAIN:
            return _as_lines("".join(each.texts[0] for each in batches), lone, found)
        if seeks_hypotheses and inputs:
            batches = [_predictions(batch, found) for batch in batches]
        own = [p for p in _utterances(batches, found) if not is_timed or p[0] in found.timed]
        pairs += own if readers.get(name, KALDI) in (KALDI, TRN) else _joined(own)
        if lone and all(_is_numbered(batch, lone) for batch in batches):
            return _numbered(batches, lone, replace(found, texts=dict(pairs)))
    if not inputs:
        if len(dict(pairs)) < len(pairs):
            advice = "Give each one a database of its own."
            raise TextcompError(f"its corpora have texts of the same name. {advice}", file=file)
        pairs = [(name, text.replace("\n", " ")) for name, text in sorted(pairs)]
    return replace(found, texts=_each_once(pairs, file))


def _one_for_each_recording(inputs: Sequence[Input]) -> list[Input]:
    """Whisper writes each recording in several formats, side by side."""
    recordings: dict[str, list[Input]] = {}
    for each in inputs:
        has_extension = each.extension in _RICHEST_FIRST and each.name.endswith(each.extension)
        recordings.setdefault(stem(each.name) if has_extension else each.name, []).append(each)
    chosen = []
    for name, own in recordings.items():
        if own[1:] and all(each.extension in _RICHEST_FIRST for each in own):
            richest = min(own, key=lambda each: _RICHEST_FIRST.index(each.extension))
            own = [replace(richest, name=name)]
        chosen += own
    return chosen


def _as_lines(text: str, source: Input, found: Transcript) -> Transcript:
    """A lone plain file. Kaldi's `text` has its speakers in a file beside it."""
    found.lines = text.removesuffix("\n").split("\n") if text else []
    if source.sidecar is None:
        return found
    speakers = Transcript(source.sidecar.file, PLAIN, lines=list(source.sidecar.lines()))
    return replace(found.by_first_field(), metadata={"speaker": speakers.by_first_field().texts})


def _format(source: Input, runtime: Runtime) -> str | None:
    """The file's reader, or PLAIN for lines that hold nothing but words and perhaps an id."""
    if source.options.reader:
        return source.reader
    if source.extension == ".tsv" and not choose_reader(source, runtime.registry.all("reader"))[1]:
        header = "".join(source.first_lines[:1]).lower().split("\t")
        if {*REFERENCE_COLUMNS, *HYPOTHESIS_COLUMNS}.isdisjoint(header):
            return PLAIN  # with no header, it holds ids and words
        return "csv"
    if source.reader == KALDI:
        return PLAIN
    if source.reader == PLAIN and source.first_lines and all(map(trn_id, source.first_lines)):
        return TRN
    return source.reader


def _as_batch(records: Records, transcript: Transcript, is_timed: bool) -> DocumentBatch:
    """Some records as columns. Their segments go into the transcript."""
    if isinstance(parts := records.parts, DocumentBatch):
        return replace(parts, names=records.names)
    texts = []
    for part in parts:
        if segments := part.segments or []:
            if is_timed:
                transcript.timed.setdefault(part.name, []).extend(segments)
                segments = [each for each in segments if each.text not in ("", IGNORED)]
            transcript.segments.setdefault(part.name, []).extend(segments)
        words = " ".join(word for sentence in part.sentences or () for word in sentence.words)
        texts.append(words or (part.text if isinstance(part.text, str) else "".join(part.text)))
    rows = [part.metadata or {} for part in parts]
    columns: Any = {key: [row.get(key) for row in rows] for key in dict.fromkeys(chain(*rows))}
    return DocumentBatch(records.names, texts, records.labels, columns)


def _is_numbered(batch: DocumentBatch, source: Input) -> bool:
    """Whether its rows had no ids, and so are called FILE/NUMBER."""
    numbers = (name.removeprefix(f"{source.name}/") for name in batch.names if "/" in name)
    return batch.is_numbered or sum(map(str.isdecimal, numbers)) == len(batch) > 0


def _predictions(batch: DocumentBatch, transcript: Transcript) -> DocumentBatch:
    """Beside a column of hypotheses, `text` is the reference."""
    for name, cells in batch.metadata.items():
        if name.lower() in HYPOTHESIS_COLUMNS and all(isinstance(c, str | None) for c in cells):
            transcript.column = name
            return replace(batch, texts=[cell or "" for cell in cells])
    return batch


def _utterances(batches: list[DocumentBatch], transcript: Transcript) -> list[tuple[str, str]]:
    """Names and texts. The metadata goes into the transcript."""
    for batch in batches:
        for column, values in [("label", batch.labels), *batch.metadata.items()]:
            if cells := {n: v for n, v in zip(batch.names, values, strict=True) if v is not None}:
                transcript.metadata.setdefault(column, {}).update(cells)
    return [pair for batch in batches for pair in zip(batch.names, batch.texts, strict=True)]


def _joined(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Parts of a file with the same name are one utterance."""
    parts = defaultdict(list)
    for name, text in pairs if len(dict(pairs)) < len(pairs) else ():
        parts[name].append(text)
    return [(name, " ".join(texts)) for name, texts in parts.items()] or pairs


def _numbered(batches: list[DocumentBatch], source: Input, transcript: Transcript) -> Transcript:
    """A table without ids. If it has one column, a blank line is an empty utterance."""
    lines = list(transcript.texts.values())
    places = [place for batch in batches for place in batch.line_numbers]
    if not transcript.metadata and source.reader in ("csv", "xlsx") and len(places) == len(lines):
        lines = _with_empty_rows(lines, places, source)
    named = replace(transcript, lines=lines).renamed([str(n + 1) for n in range(len(lines))])
    return replace(named, lines=lines, format=None)


def _with_empty_rows(cells: list[str], places: list[int], source: Input) -> list[str]:
    written = list(source.lines()) if source.reader == "csv" else ["text"]
    expected = max(at for at, line in enumerate(written[: places[0] - 1], 1) if line.strip()) + 1
    rows = []
    for cell, place in zip(cells, places, strict=True):
        rows += [""] * (place - expected) + [cell]
        expected = place + 1 + cell.count("\n") * (source.reader == "csv")
    return rows + [""] * (len(written) + 1 - expected)


def _each_once(pairs: list[tuple[str, str]], file: str) -> dict[str, str]:
    if len(by_id := dict(pairs)) < len(pairs):
        repeated = next(id_ for id_, count in Counter(id_ for id_, _ in pairs).items() if count > 1)
        raise TextcompError(
            f"the id '{repeated}' occurs twice. Give each utterance an id of its own, or give "
            "--lines if the lines have no ids.",
            file=file,
        )
    return by_id
