"""Reads a model in the ARPA back-off format, as any toolkit writes it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from textcomp.language_models.model import IMPOSSIBLE, BackoffModel, can_occur, trie_of
from textcomp.language_models.vocabulary import END, MARKERS, START, UNKNOWN, Vocabulary
from textcomp.reading.decoding import NotTextError
from textcomp.reading.inputs import Input, file_input
from textcomp.resources import MB, Resources

MISSING_UNKNOWN = -100.0  # KenLM's log10 for <unk> in a model without it
BYTES_PER_NGRAM = 80  # at the peak of loading
_DATA = re.compile(r"^\\data\\\s+ngram\s+1\s*=", re.MULTILINE)
_DECLARED = re.compile(rb"ngram\s+\d+\s*=\s*(\d+)")
_HEADING = re.compile(rb"\\(?:(\d+)-grams:|end\\)")


@dataclass
class _Section:
    """The words, log probabilities and back-off weights of one order, a block at a time."""

    words: list[np.ndarray] = field(default_factory=list)
    numbers: list[np.ndarray] = field(default_factory=list)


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
    header = b""
    sections: list[_Section] = []
    ids: dict[bytes, int] = {}
    for order, line, text in _stretches(source):
        if order == 0:
            header += text[:MB]
            continue
        if order > len(sections):
            size = BYTES_PER_NGRAM * sum(map(int, _DECLARED.findall(header)))
            (resources or Resources()).check_fits(size, source.file, "Give a smaller model.")
            sections.append(_Section())
        words, numbers = _parse(source, text, order, line, ids)
        sections[-1].words.append(words)
        sections[-1].numbers.append(numbers)
    declared = list(map(int, _DECLARED.findall(header)))
    found = [sum(block.shape[1] for block in section.words) for section in sections]
    if declared != found or not sum(found):
        raise source.error(
            f"its header promises {declared} n-grams, but it has {found}. Write the model again."
        )
    written = [word.decode() for word in ids]
    vocabulary = Vocabulary(word for word in written if word.lower() != MARKERS[UNKNOWN])
    renamed = vocabulary.ids(written)
    for marker in (START, END):
        if MARKERS[marker] not in written:
            raise source.error(f"the model lacks {MARKERS[marker]}. Train it on whole sentences.")
        renamed[ids[MARKERS[marker].encode()]] = marker
    return _assembled(sections, renamed, len(vocabulary)), vocabulary


def _stretches(source: Input) -> Iterator[tuple[int, int, bytes]]:
    """Runs of whole lines, with their order (0 in the header) and their first line's number."""
    order, line, rest = 0, 1, b""
    for piece in source.pieces(MB):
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


def _parse(
    source: Input, text: bytes, order: int, line: int, ids: dict[bytes, int]
) -> tuple[np.ndarray, np.ndarray]:
    """Word numbers, an n-gram a column, and their two numbers. Unigrams are added to `ids`."""
    data = np.frombuffer(b"\n" + text, np.uint8)
    is_space = (data == 32) | (data - 9 < 5)
    starts = np.flatnonzero(is_space[:-1] & ~is_space[1:])
    bounds = starts.searchsorted(np.flatnonzero(data == 10))
    lines = np.flatnonzero(np.diff(bounds))
    firsts, widths = bounds[lines], np.diff(bounds)[lines]
    fields = np.array(text.split(), object)
    numbers = np.zeros((2, len(lines)), np.float32)
    has_backoff = widths == order + 2
    try:
        if not (has_backoff | (widths == order + 1)).all():
            raise ValueError
        numbers[0] = fields[firsts]
        numbers[1, has_backoff] = fields[firsts[has_backoff] + order + 1]
        words = fields[firsts + np.arange(1, order + 1)[:, None]].ravel().tolist()
        for word in words if order == 1 else ():
            ids.setdefault(word, len(ids))
        codes = np.fromiter(map(ids.__getitem__, words), np.int32, len(words))
        if not (numbers < np.inf).all():
            raise ValueError
    except (ValueError, KeyError) as error:
        if len(lines) > 1:  # find the line at fault
            for number, one in enumerate(text.splitlines(keepends=True), line):
                _parse(source, one, order, number, ids)
        expected = f"a log probability, {order} of the model's words and perhaps a back-off weight"
        raise source.error(f"expected {expected}. Mend the line.", line + lines[0]) from error
    return codes.reshape(order, -1), np.nan_to_num(numbers, neginf=IMPOSSIBLE)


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
