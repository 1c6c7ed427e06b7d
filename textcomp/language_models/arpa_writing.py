"""Writes a model in the ARPA back-off format, which recognisers and KenLM load."""

from functools import partial
from pathlib import Path

import numpy as np

from textcomp.kernels.jit import compiled, inlined
from textcomp.kernels.threads import in_threads
from textcomp.language_models.model import IMPOSSIBLE, BackoffModel
from textcomp.language_models.vocabulary import Vocabulary
from textcomp.ragged import Texts
from textcomp.safety.writing import atomic_path

BLOCK_LINES = 50_000
CHUNK = 8  # bytes that are copied at once
NUMBER_BYTES = 12  # as in -99.0000000, and a separator
TAB, NEWLINE, MINUS, POINT, ZERO = b"\t\n-.0"


def write_arpa(model: BackoffModel, vocabulary: Vocabulary, path: Path) -> None:
    """Write an ARPA file, compressed if its name asks for that."""
    words = Texts.of([*(f"{word} " for word in vocabulary.words), " " * CHUNK])
    digits = np.frombuffer(b"".join(b"%04d" % number for number in range(10_000)), "<u4")
    with atomic_path(path) as temporary, temporary.open("wb") as file:
        file.write(b"\\data\\\n")
        for order, level in enumerate(model.levels, 1):
            file.write(b"ngram %d=%d\n" % (order, len(level)))
        for order, level in enumerate(model.levels, 1):
            file.write(b"\n\\%d-grams:\n" % order)
            lines = partial(_block, model, words, digits.astype(np.int64), order)
            file.writelines(in_threads(lines, range(0, len(level), BLOCK_LINES)))
        file.write(b"\n\\end\\\n")


def _block(
    model: BackoffModel, words: Texts, digits: np.ndarray, order: int, start: int
) -> memoryview:
    rows, level = slice(start, start + BLOCK_LINES), model.levels[order - 1]
    ngrams = model.ngrams(order, rows)
    numbers = level.log10[rows].clip(IMPOSSIBLE), level.backoff[rows].clip(IMPOSSIBLE, -IMPOSSIBLE)
    size = words.lengths[ngrams].sum() + 2 * NUMBER_BYTES * ngrams.shape[1] + CHUNK
    out = np.empty(size, np.uint8)
    spellings = _chunks(words.values), words.offsets
    end = _lines((out, _chunks(out)), ngrams, numbers, spellings, digits, work=size // 2)
    return out[:end].data


def _chunks(data: np.ndarray) -> np.ndarray:
    """The same memory, as the eight bytes that start at each byte."""
    return np.ndarray(len(data) - CHUNK + 1, "<i8", data, strides=1)


@inlined
def _number(
    out: np.ndarray, chunks: np.ndarray, at: int, logarithm: float, digits: np.ndarray
) -> int:
    """Write a number with seven decimals, and return where it ends."""
    value = np.uint32(abs(np.float64(logarithm)) * 1e7 + 0.5)
    if value == 0:
        out[at] = ZERO
        return at + 1
    out[at] = MINUS
    at += logarithm < 0
    high, low = divmod(value, np.uint32(10_000))
    if high >= 10_000:
        out[at] = ZERO + high // 10_000
        at, high = at + 1, high % np.uint32(10_000)
    chunks[at + 1] = digits[high] | digits[low] << 32
    out[at], out[at + 1] = digits[high] & 255, POINT
    return at + 9


@partial(compiled, allocates=False)
def _lines(
    output: tuple, ngrams: np.ndarray, numbers: tuple, spellings: tuple, digits: np.ndarray
) -> int:
    (out, chunks), (log10, backoff), (letters, offsets) = output, numbers, spellings
    at = 0
    for row in range(len(log10)):
        at = _number(out, chunks, at, log10[row], digits)
        out[at] = TAB
        for position in range(len(ngrams)):
            word = np.uint32(ngrams[position, row])
            start, length = offsets[word], offsets[word + 1] - offsets[word]
            for done in range(0, length, CHUNK):
                chunks[np.uint64(at + 1 + done)] = letters[np.uint64(start + done)]
            at += length
        if len(backoff):
            out[at] = TAB
            at = _number(out, chunks, at + 1, backoff[row], digits)
        out[at] = NEWLINE
        at += 1
    return at
