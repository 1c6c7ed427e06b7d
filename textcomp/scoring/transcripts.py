"""Reads what was said, or what a recogniser heard, from any format."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from textcomp.errors import TextcompError
from textcomp.reading.batches import DocumentBatch
from textcomp.reading.discover import find_inputs
from textcomp.reading.documents import read_parts
from textcomp.reading.format_detection import PLAIN, choose_reader
from textcomp.reading.inputs import Input
from textcomp.reading.options import ReadOptions
from textcomp.records import Document, Notes
from textcomp.runtime import Runtime
from textcomp.scoring.nist import Segment, ctm_words, stm_segments, trn_id, trn_utterances

KALDI, TRN, STM, CTM = "kaldi", "trn", "stm", "ctm"
NEMO_HYPOTHESIS = "pred_text"  # in NeMo's output, `text` still holds the reference
SHARE_WITH_IDS = 0.9  # of its lines, for a plain file to have ids
_ID_SIGN = re.compile(r"[\d_]|\w-\w")


@dataclass
class Transcript:
    """Utterances as written, by id, or the `lines` of a plain file that may have no ids.

    An stm or ctm file has timed `segments` for each channel of each recording as well.
    `metadata` has columns of values by id.
    """

    file: str
    format: str | None
    texts: dict[str, str] = field(default_factory=dict)
    lines: list[str] | None = None
    segments: dict[str, list[Segment]] = field(default_factory=dict)
    metadata: dict[str, dict[str, Any]] = field(default_factory=dict)

    def by_first_field(self) -> "Transcript":
        """Take each line as an id and its words."""
        if self.lines is None:
            return self
        rows = [row for line in self.lines if (row := line.split(None, 1))]
        pairs = [(row[0], row[1] if row[1:] else "") for row in rows if row[0] not in ("#", ";;")]
        return replace(self, texts=_each_once(pairs, self.file), lines=None)

    def first_fields(self) -> Iterator[str]:
        return (field for line in self.lines or () for field in line.split(None, 1)[:1])

    def starts_with_ids(self) -> bool:
        """Whether most lines start with something other than a word, such as utt7 or a_b."""
        sample = [line for line in (self.lines or [])[:1000] if line.strip()]
        signs = sum(bool("\t" in line or _ID_SIGN.search(line.split()[0])) for line in sample)
        repeats = len(sample) - len({line.split()[0] for line in sample})
        allowed = (1 - SHARE_WITH_IDS) * len(sample)
        return bool(self.format and sample) and max(len(sample) - signs, repeats - 1) <= allowed

    def fewest_utterances(self) -> int:
        """How many utterances there are, less blank lines at the end."""
        filled = (number for number, line in enumerate(self.lines or (), 1) if line.strip())
        return max(filled, default=len(self.texts))


def read_transcript(
    source: Any, runtime: Runtime, options: ReadOptions, *, is_hypothesis: bool = False
) -> Transcript:
    """A file, a folder, or Python data. In a folder of plain files, each file is an utterance."""
    options = replace(options, group_by=None, metadata=None, label_pattern=None)
    if isinstance(source, list | tuple) and all(isinstance(line, str) for line in source):
        return Transcript("Python data", None, lines=[" ".join(line.split()) for line in source])
    inputs = find_inputs(source, options, runtime.registry, Notes())
    is_path = isinstance(source, str | os.PathLike)
    found = Transcript(str(source) if is_path else "Python data", inputs[0].reader)
    if len(inputs) == 1 and inputs[0].path and not (is_path and os.path.isdir(source)):  # noqa: PTH112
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
            pairs += _read_documents(_predictions(each) if is_hypothesis else each, runtime, found)
    found.texts = _each_once(pairs, found.file)
    return found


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
        return PLAIN  # with no header, it holds ids and words
    if source.reader == KALDI:
        return PLAIN
    if source.reader == PLAIN and source.first_lines and all(map(trn_id, source.first_lines)):
        return TRN
    return source.reader


def _predictions(source: Input) -> Input:
    if source.path and not source.options.text_column and source.reader == "nemo":
        column = NEMO_HYPOTHESIS if f'"{NEMO_HYPOTHESIS}"' in source.head else None
        return replace(source, options=replace(source.options, text_column=column))
    return source


def _read_timed(source: Input, transcript: Transcript) -> list[tuple[str, str]]:
    sides: dict[str, list[Segment]] = {}
    if source.reader == STM:
        for segment in sorted(stm_segments(source), key=lambda segment: segment.start):
            sides.setdefault(segment.side, []).append(segment)
    else:
        for side, words in ctm_words(source):
            sides.setdefault(side, []).extend(words)
    transcript.segments |= sides
    return [(side, " ".join(each.text or "" for each in timed)) for side, timed in sides.items()]


def _read_documents(
    source: Input, runtime: Runtime, transcript: Transcript
) -> list[tuple[str, str]]:
    """Parts of a file with the same name are one utterance, except in Kaldi's format."""
    pairs: list[tuple[str, str]] = []
    for part in read_parts(source, runtime.registry):
        batch = part if isinstance(part, DocumentBatch) else _as_batch(part)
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


def _as_batch(document: Document) -> DocumentBatch:
    words = (word for sentence in document.sentences or () for word in sentence.words)
    text = document.text if isinstance(document.text, str) else "".join(document.text)
    columns: dict[str, Any] = {key: [value] for key, value in (document.metadata or {}).items()}
    return DocumentBatch([document.name], [" ".join(words) or text], [document.label], columns)


def _each_once(pairs: list[tuple[str, str]], file: str) -> dict[str, str]:
    texts = dict(pairs)
    if len(texts) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise TextcompError(
            f"the id '{name}' occurs twice. Give each utterance an id of its own, or give --lines "
            "if the lines have no ids.",
            file=file,
        )
    return texts
