"""Writes a model in the ARPA back-off format, which recognisers and KenLM load."""

from functools import partial
from pathlib import Path

import numpy as np

from textcomp.kernels.jit import compiled, inlined
from textcomp.kernels.threads import in_threads
from textcomp.language_models.kneser_ney import KneserNey
from textcomp.language_models.vocabulary import Vocabulary
from textcomp.ragged import Texts
from textcomp.safety.writing import atomic_path

BLOCK_ROWS = 200_000
IMPOSSIBLE = 1e-99  # the customary probability of <s>
NUMBER_BYTES = 12  # as in -99.0000000, and a separator
TAB, NEWLINE, SPACE, MINUS, POINT, ZERO = b"\t\n -.0"


def write_arpa(model: KneserNey, vocabulary: Vocabulary, path: Path) -> None:
    words = Texts.of(vocabulary.words)
    with atomic_path(path) as temporary, temporary.open("wb") as file:
        file.write(b"\\data\\\n")
        for order, level in enumerate(model.levels, 1):
            file.write(b"ngram %d=%d\n" % (order, len(level.keys)))
        for order, level in enumerate(model.levels, 1):
            file.write(b"\n\\%d-grams:\n" % order)
            starts = range(0, len(level.keys), BLOCK_ROWS)
            file.writelines(in_threads(partial(_block, model, words, order), starts))
        file.write(b"\n\\end\\\n")


def _block(model: KneserNey, words: Texts, order: int, start: int) -> bytes:
    rows, level = slice(start, start + BLOCK_ROWS), model.levels[order - 1]
    ngrams = model.ngrams(order, rows)
    probability = np.log10(np.maximum(level.probability[rows], IMPOSSIBLE))
    backoff = np.log10(level.backoff[rows])
    size = (np.diff(words.offsets)[ngrams] + 1).sum() + 2 * NUMBER_BYTES * len(ngrams)
    out = np.empty(size, np.uint8)
    end = _lines(out, ngrams, probability, backoff, words.values, words.offsets, work=size)
    return out[:end].tobytes()


@inlined
def _number(out: np.ndarray, at: int, logarithm: float) -> int:
    """Write a number from -99 to 0 with seven decimals, and return where it ends."""
    digits = int(0.5 - logarithm * 1e7)
    if digits == 0:
        out[at] = ZERO
        return at + 1
    out[at] = MINUS
    end = at + (11 if digits >= 100_000_000 else 10)
    for place in range(end - 1, at, -1):
        if place == end - 8:
            out[place] = POINT
        else:
            out[place] = ZERO + digits % 10
            digits //= 10
    return end


@compiled
def _lines(
    out: np.ndarray,
    ngrams: np.ndarray,
    probability: np.ndarray,
    backoff: np.ndarray,
    letters: np.ndarray,
    offsets: np.ndarray,
) -> int:
    at = 0
    for row in range(len(ngrams)):
        at = _number(out, at, probability[row])
        for position in range(ngrams.shape[1]):
            out[at] = SPACE if position else TAB
            at += 1
            word = ngrams[row, position]
            for letter in range(offsets[word], offsets[word + 1]):
                out[at] = letters[letter]
                at += 1
        if len(backoff):
            out[at] = TAB
            at = _number(out, at + 1, backoff[row])
        out[at] = NEWLINE
        at += 1
    return at
