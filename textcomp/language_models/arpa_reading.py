"""Reads a model in the ARPA back-off format, as any toolkit writes it."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from textcomp.kernels.threads import in_threads
from textcomp.language_models.model import IMPOSSIBLE, BackoffModel, can_occur, trie_of
from textcomp.language_models.vocabulary import END, MARKERS, START, UNKNOWN, Vocabulary
from textcomp.ragged import Texts, Words
from textcomp.reading.decoding import NotTextError
from textcomp.reading.inputs import Input, file_input
from textcomp.resources import MB, Resources
from textcomp.text.scan import split_at

MISSING_UNKNOWN = -100.0  # KenLM's log10 for <unk> in a model without it
BYTES_PER_NGRAM = 80  # at the peak of loading
_DATA = re.compile(r"^\\data\\\s+ngram\s+1\s*=", re.MULTILINE)
_DECLARED = re.compile(r"ngram\s+\d+\s*=\s*(\d+)")
_HEADING = re.compile(rb"\\(?:(\d+)-grams:|end\\)")


@dataclass
class _Section:
    """The words, log probabilities and back-off weights of one order, a block at a time."""

    words: list[np.ndarray] = field(default_factory=list)
    numbers: list[np.ndarray] = field(default_factory=list)


class _Lines(NamedTuple):
    order: int
    first: int  # the first one's number
    fields: Words


def is_arpa(source: Input) -> bool:
    """Whether a file is an ARPA model, by its name or its first lines."""
    with suppress(NotTextError):
        return source.extension == ".arpa" or bool(_DATA.search(source.head))
    return False


def read_arpa(
    path: str | Path | Input, resources: Resources | None = None
) -> tuple[BackoffModel, Vocabulary]:
    """Load an ARPA file, compressed or not. N-grams that pruning left out get backed-off values."""
    source = path if isinstance(path, Input) else file_input(path)
    sections: list[_Section] = []
    ids: dict[str, int] = {}
    declared = list(map(int, _DECLARED.findall(next(source.pieces(MB)).partition("-grams:")[0])))
    size = BYTES_PER_NGRAM * sum(declared)
    (resources or Resources()).check_fits(size, source.file, "Give a smaller model.")
    for lines in in_threads(_split, _stretches(source)):
        if lines.order > len(sections):
            sections.append(_Section())
        if lines.order:
            words, numbers = _parse(source, lines, ids)
            sections[-1].words.append(words)
            sections[-1].numbers.append(numbers)
    found = [sum(block.shape[1] for block in section.words) for section in sections]
    if declared != found or not sum(found):
        raise source.error(
            f"its header promises {declared} n-grams, but it has {found}. Write the model again."
        )
    written = list(ids)
    vocabulary = Vocabulary(word for word in written if word.lower() != MARKERS[UNKNOWN])
    renamed = vocabulary.ids(written)
    for marker in (START, END):
        if MARKERS[marker] not in ids:
            raise source.error(f"the model lacks {MARKERS[marker]}. Train it on whole sentences.")
        renamed[ids[MARKERS[marker]]] = marker
    return _assembled(sections, renamed, len(vocabulary)), vocabulary


def _stretches(source: Input) -> Iterator[tuple[int, int, bytes]]:
    """Runs of whole lines, with their order (0 in the header) and their first line's number."""
    order, line, rest = 0, 1, b""
    for piece in source.pieces(2 * MB):
        text, end, rest = (rest + piece.encode()).rpartition(b"\n")
        text, done = text + end, 0
        for heading in _HEADING.finditer(text):
            if text[heading.start() - 1] in b"\n" or not heading.start():
                yield order, line + text.count(b"\n", 0, done), text[done : heading.start()]
                if not heading[1]:
                    return
                order, done = order + 1, heading.end()
        yield order, line + text.count(b"\n", 0, done), text[done:]
        line += text.count(b"\n")
    if rest.strip() != b"\\end\\":
        raise source.error("the model has no \\end\\ line, so it is cut short. Write it again.")


def _parse(source: Input, lines: _Lines, ids: dict[str, int]) -> tuple[np.ndarray, np.ndarray]:
    """Word numbers, an n-gram a column, and their two numbers. Unigrams are added to `ids`."""
    order, first_line, fields = lines
    rows = np.flatnonzero(fields.lengths)
    starts, has_backoff = fields.offsets[rows], fields.lengths[rows] == order + 2
    codes, spellings = fields.tokens.codes, np.array(fields.tokens.values, object)

    def converted(places: np.ndarray, convert: Callable[[str], float]) -> np.ndarray:
        own, values = codes.take(places, mode="clip"), np.zeros(len(spellings))
        values[own] = 1
        used = np.flatnonzero(values)
        strings = spellings[used].tolist()
        try:
            values[used] = np.fromiter(map(convert, strings), float, len(used))
        except (KeyError, ValueError):
            values[used] = [_or_nan(convert, string) for string in strings]
        return values.take(own)

    numbers = np.zeros((2, len(rows)), np.float32)
    numbers[0] = converted(starts, float)
    numbers[1, has_backoff] = converted(starts[has_backoff] + order + 1, float)
    number_of = (lambda word: ids.setdefault(word, len(ids))) if order == 1 else ids.__getitem__
    words = converted(starts + np.arange(1, order + 1)[:, None], number_of)
    is_sound = (has_backoff | (fields.lengths[rows] == order + 1)) & (words >= 0).all(axis=0)
    for row in rows[~(is_sound & (numbers < np.inf).all(axis=0))][:1]:
        expected = f"a log probability, {order} of the model's words and perhaps a back-off weight"
        raise source.error(f"expected {expected}. Mend the line.", first_line + row)
    return words.astype(np.int32), np.nan_to_num(numbers, neginf=IMPOSSIBLE)


def _or_nan(convert: Callable[[str], float], string: str) -> float:
    try:
        return convert(string)
    except (KeyError, ValueError):
        return np.nan


def _split(stretch: tuple[int, int, bytes]) -> _Lines:
    order, line, text = stretch
    data = np.frombuffer(text, np.uint8)
    offsets = np.append(0, np.flatnonzero(data == ord("\n")) + 1)
    return _Lines(order, line, split_at(Texts(data, offsets), " \t\r\n"))


def _assembled(sections: list[_Section], renamed: np.ndarray, size: int) -> BackoffModel:
    ngrams, numbers = [], []
    while sections:
        section = sections.pop(0)
        words = renamed[np.hstack(section.words)]
        ngrams.append(words[:, (kept := can_occur(words))])
        numbers.append(np.hstack(section.numbers)[:, kept])
    model = trie_of(ngrams[1:], size)
    for level, words, given in zip(model.levels, ngrams, numbers, strict=True):
        rows = model.rows(words)
        level.log10 = np.full(len(level), np.nan, np.float32)
        level.log10[rows] = given[0]
        if level is not model.levels[-1]:
            level.backoff = np.zeros(len(level), np.float32)
            level.backoff[rows] = given[1]
    np.nan_to_num(model.levels[0].log10, copy=False, nan=MISSING_UNKNOWN)
    if any(np.isnan(level.log10).any() for level in model.levels):
        for lower, level, contexts in model.steps():
            backed_off = lower.backoff[contexts] + lower.log10[level.suffixes()]
            np.copyto(level.log10, backed_off, where=np.isnan(level.log10))
    return model
