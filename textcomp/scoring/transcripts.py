"""Reads what was said, or what a recogniser heard, from any format."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from textcomp.errors import TextcompError, unknown
from textcomp.reading.batches import DocumentBatch
from textcomp.reading.columns import MissingColumnError
from textcomp.reading.discover import find_inputs
from textcomp.reading.documents import read_parts
from textcomp.reading.format_detection import PLAIN, choose_reader
from textcomp.reading.inputs import Input, stem
from textcomp.reading.options import ReadOptions
from textcomp.records import Document, Notes, Segment
from textcomp.runtime import Runtime
from textcomp.safety.databases import database_place, is_database
from textcomp.scoring.ids import look_like_ids
from textcomp.scoring.nist import Timed, ctm_words, stm_segments, trn_id, trn_utterances
from textcomp.store.corpus import Corpus
from textcomp.store.engine.connection import identifier, script
from textcomp.store.engine.saved_results import note_results
from textcomp.store.formats.files import open_database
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
    timed: dict[str, list[Timed]] = field(default_factory=dict)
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
        rows = [line.split(None, 1) for line in self.lines]
        rows = [row for row in rows if row and row[0] not in ("#", ";;")]
        ids, texts = [row[0] for row in rows], [row[1] if len(row) > 1 else "" for row in rows]
        return replace(self, texts=_each_once(ids, texts, self.file), lines=None)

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
    options = replace(options, group_by=None, metadata=None, label_pattern=None)
    if isinstance(source, list | tuple) and all(isinstance(line, str) for line in source):
        return Transcript("Python data", None, lines=[" ".join(line.split()) for line in source])
    if isinstance(source, Corpus):
        return _stored(source, "an open corpus")
    if is_database(source):
        with Corpus(runtime, source, ReadOptions(), TextOptions()) as corpus:
            return _stored(corpus, str(source))
    if isinstance(source, str | os.PathLike) and (place := database_place(Path(source))):
        source = _stored_table(runtime, *place)
    if hasattr(source, "assign") and not any(source.index.names):  # a pandas frame
        source = source.assign(**{INDEX: list(map(str, source.index))})
    failure = None
    for column in [None] if options.text_column else [None, *_own_columns(is_hypothesis)]:
        try:
            own = replace(options, text_column=column or options.text_column)
            found = _read(source, runtime, own, is_hypothesis)
            return replace(found, column=found.column or str(own.text_column or "") or None)
        except MissingColumnError as error:
            failure = failure or error
    raise failure or AssertionError


def _stored(corpus: Corpus, file: str) -> Transcript:
    rows = corpus.query(script("transcript")).rows()
    if len({row["name"] for row in rows}) < len(rows):
        raise TextcompError(
            "its corpora have texts of the same name. Give each one a database of its own.",
            file=file,
        )
    found = Transcript(file, None, {row["name"]: row["text"] for row in rows})
    for row in rows:
        for column, value in {"label": row["label"], **json.loads(row["metadata"] or "{}")}.items():
            found.metadata.setdefault(column, {})[row["name"]] = value
    return found


def _stored_table(runtime: Runtime, path: Path, name: Any) -> Table:
    """DB:TABLE, such as the trials that `listen --store` kept."""
    with open_database(runtime, path) as database:
        query = "SELECT table_name FROM duckdb_tables() WHERE schema_name = 'main'"
        if name not in (names := [row[0] for row in database.rows(query)]):
            raise unknown("table", name, names)
        note_results(database, [name])
        return database.query(f"FROM main.{identifier(name)}")


def _own_columns(is_hypothesis: bool) -> Sequence[str]:
    return HYPOTHESIS_COLUMNS if is_hypothesis else REFERENCE_COLUMNS


def _read(source: Any, runtime: Runtime, options: ReadOptions, is_hypothesis: bool) -> Transcript:
    inputs = _one_for_each_recording(find_inputs(source, options, runtime.registry, Notes()))
    is_path = isinstance(source, str | os.PathLike)
    found = Transcript(str(source) if is_path else "Python data", inputs[0].reader)
    is_alone = len(inputs) == 1 and not (is_path and os.path.isdir(source))  # noqa: PTH112
    if is_alone and inputs[0].path:
        found.format = _format(inputs[0], runtime)
        if found.format == PLAIN:
            return _read_plain(inputs[0])
        inputs = [replace(inputs[0], reader=found.format)]
    pairs: list[tuple[str, str]] = []
    for each in inputs:
        if each.reader == TRN:
            pairs += trn_utterances(each)
        elif each.reader in (STM, CTM):
            pairs += _read_timed(each, found)
        else:
            batches = [_as_batch(part, found) for part in read_parts(each, runtime.registry)]
            if is_hypothesis and not options.text_column:
                batches = [_predictions(batch, found) for batch in batches]
            if is_alone and all(_is_numbered(batch, each) for batch in batches):
                return _numbered(batches, each, found)
            pairs += _utterances(batches, each, found)
    found.texts = _each_once([id_ for id_, _ in pairs], [text for _, text in pairs], found.file)
    return found


def _one_for_each_recording(inputs: list[Input]) -> list[Input]:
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


def _read_plain(source: Input) -> Transcript:
    """Kaldi's `text` has its speakers in a file beside it."""
    found = Transcript(source.file, PLAIN, lines=list(source.lines()))
    if source.sidecar is None:
        return found
    speakers = _read_plain(source.sidecar).by_first_field().texts
    return replace(found.by_first_field(), metadata={"speaker": speakers})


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


def _read_timed(source: Input, transcript: Transcript) -> list[tuple[str, str]]:
    sides: dict[str, list[Timed]] = {}
    if source.reader == STM:
        for line in sorted(stm_segments(source), key=lambda line: line.start):
            sides.setdefault(line.side, []).append(line)
    else:
        for side, words in ctm_words(source):
            sides.setdefault(side, []).extend(words)
    transcript.timed |= sides
    for side, lines in sides.items():
        transcript.segments[side] = [line.segment() for line in lines if line.text]
        transcript.metadata.setdefault("recording", {})[side] = side.rpartition("-")[0]
    return [(side, " ".join(line.text or "" for line in lines)) for side, lines in sides.items()]


def _as_batch(part: Document | DocumentBatch, transcript: Transcript) -> DocumentBatch:
    if isinstance(part, DocumentBatch):
        return part
    if part.segments:
        transcript.segments.setdefault(part.name, []).extend(part.segments)
    words = (word for sentence in part.sentences or () for word in sentence.words)
    text = part.text if isinstance(part.text, str) else "".join(part.text)
    columns: dict[str, Any] = {key: [value] for key, value in (part.metadata or {}).items()}
    return DocumentBatch([part.name], [" ".join(words) or text], [part.label], columns)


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


def _utterances(
    batches: list[DocumentBatch], source: Input, transcript: Transcript
) -> list[tuple[str, str]]:
    """Parts of a file with the same name are one utterance, except in Kaldi's format."""
    pairs: list[tuple[str, str]] = []
    for batch in batches:
        pairs += zip(batch.names, batch.texts, strict=True)
        for column, values in [("label", batch.labels), *batch.metadata.items()]:
            if any(value is not None for value in values):
                known = transcript.metadata.setdefault(column, {})
                known.update(zip(batch.names, values, strict=True))
    if source.reader == KALDI or len(dict(pairs)) == len(pairs):
        return pairs
    parts: dict[str, list[str]] = {}
    for name, text in pairs:
        parts.setdefault(name, []).append(text)
    return [(name, " ".join(texts)) for name, texts in parts.items()]


def _numbered(batches: list[DocumentBatch], source: Input, transcript: Transcript) -> Transcript:
    """A table without ids. If it has one column, a blank line is an empty utterance."""
    transcript.texts = dict(_utterances(batches, source, transcript))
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


def _each_once(ids: list[str], texts: list[str], file: str) -> dict[str, str]:
    if len(by_id := dict(zip(ids, texts, strict=True))) < len(ids):
        repeated = next(id_ for id_, count in Counter(ids).items() if count > 1)
        raise TextcompError(
            f"the id '{repeated}' occurs twice. Give each utterance an id of its own, or give "
            "--lines if the lines have no ids.",
            file=file,
        )
    return by_id
