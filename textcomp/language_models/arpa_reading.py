"""Reads a model in the ARPA back-off format, as any toolkit writes it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, groupby
from pathlib import Path

import numpy as np

from textcomp.kernels.threads import in_threads
from textcomp.language_models.arpa_lines import LineParser, Stretch
from textcomp.language_models.model import BackoffModel, trie_of
from textcomp.language_models.vocabulary import END, MARKERS, START, UNKNOWN, Vocabulary
from textcomp.reading.decoding import NotTextError
from textcomp.reading.inputs import Input, file_input
from textcomp.resources import MB, Resources

MISSING_UNKNOWN = -100.0  # KenLM's log10 for <unk> in a model without it
BYTES_PER_NGRAM = 80  # at the peak of loading
_DATA = re.compile(r"^\\data\\\s+ngram\s+1\s*=", re.MULTILINE)
_OTHER_FORMAT = re.compile(r"\s*([iq]ARPA)\b")
_DECLARED = re.compile(r"ngram\s+\d+\s*=\s*(\d+)")
_HEADING = re.compile(rb"\\(?:(\d+)-grams:|end\\)")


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
    header = next(source.pieces(MB)).partition("-grams:")[0]
    if kind := _OTHER_FORMAT.match(header):
        raise source.error(
            f"this is IRSTLM's {kind[1]} format, whose numbers are not ARPA's. Convert it with "
            "`compile-lm --text=yes`."
        )
    if not (declared := list(map(int, _DECLARED.findall(header)))):
        raise source.error("this is no ARPA model: it has no \\data\\ header. Name a model.")
    size = BYTES_PER_NGRAM * sum(declared)
    (resources or Resources()).check_fits(size, source.file, "Give a smaller model.")
    parser = LineParser(source, declared[0])
    ngrams, numbers = [], []
    for order, stretches in groupby(_stretches(source), lambda stretch: stretch[0]):
        if order:
            blocks = list((map if order == 1 else in_threads)(parser.parse, stretches))
            ngrams.append(np.hstack([words for words, _ in blocks]))
            numbers.append(np.hstack([own for _, own in blocks]).clip(MISSING_UNKNOWN))
            del blocks
    if declared != (found := [words.shape[1] for words in ngrams]):
        raise source.error(
            f"its header promises {declared} n-grams, but it has {found}. Write the model again."
        )
    vocabulary = Vocabulary(word for word in parser.words if word.lower() != MARKERS[UNKNOWN])
    ids = vocabulary.ids(parser.words)
    for marker in (START, END):
        if MARKERS[marker] not in parser.words:
            raise source.error(f"the model lacks {MARKERS[marker]}. Train it on whole sentences.")
        ids[parser.words.index(MARKERS[marker])] = marker
    for n, words in enumerate(ngrams):
        ngrams[n] = words = ids.take(words, out=words, mode="clip")
        if not (can_occur := (words[1:] != START).all(axis=0)).all():
            ngrams[n], numbers[n] = words[:, can_occur], numbers[n][:, can_occur]
    return _assembled(ngrams, numbers, len(vocabulary)), vocabulary


def _stretches(source: Input) -> Iterator[Stretch]:
    """The header has order 0."""
    order, line, rest = 0, 1, ""
    for piece in chain(source.pieces(2 * MB), "\n"):
        whole, end, rest = (rest + piece).rpartition("\n")
        text, done = (whole + end).encode(), 0
        for heading in _HEADING.finditer(text) if b"\\" in text else ():
            if text[heading.start() - 1] == ord("\n"):
                yield order, line, text[done : heading.start()]
                if not heading[1]:
                    return
                line += text.count(b"\n", done, heading.end())
                order, done = order + 1, heading.end()
        yield order, line, text[done:]
        line += int(np.count_nonzero(np.frombuffer(text, np.uint8)[done:] == ord("\n")))
    raise source.error("the model has no \\end\\ line, so it is cut short. Write it again.")


def _assembled(ngrams: list[np.ndarray], numbers: list[np.ndarray], size: int) -> BackoffModel:
    model, all_rows = trie_of(ngrams[1:], size)
    for level, rows, given in zip(model.levels, [ngrams[0][0], *all_rows], numbers, strict=True):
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
