"""Shingles: the n-grams of a text as 64-bit keys, by which shared runs of words are found."""

from functools import partial

import numpy as np

from textcomp.kernels.hashing import word_hashes
from textcomp.kernels.jit import compiled
from textcomp.ragged import Ragged, Words

BASE = 0x9E3779B97F4A7C15


def hashed(words: Ragged) -> Ragged:
    """The same rows with a hash for each word, so that texts need no common vocabulary."""
    if not isinstance(words, Words):  # they are hashed already
        return words
    return Ragged(word_hashes(words).take(words.tokens.codes), words.offsets)


def shingles(hashes: np.ndarray, size: int) -> np.ndarray:
    """A key for the `size` words that start at each place. Those at the end are 0."""
    keys = np.zeros(len(hashes), np.uint64)
    _roll(hashes, size, np.uint64(pow(BASE, size, 1 << 64)), keys, work=len(hashes))
    return keys


def row_of_each(rows: Ragged) -> np.ndarray:
    """The row of each value."""
    return np.repeat(np.arange(len(rows), dtype=np.int32), rows.lengths)


def shingle_starts(rows: Ragged, size: int) -> np.ndarray:
    """The places from which `size` words lie in one row."""
    owners = row_of_each(rows)
    return np.flatnonzero(owners[: max(len(owners) - size + 1, 0)] == owners[size - 1 :])


@partial(compiled, allocates=False)
def _roll(hashes: np.ndarray, size: int, power: np.uint64, keys: np.ndarray) -> None:
    """A polynomial in the words' hashes, which takes one step for each word at any size."""
    key = np.uint64(0)
    for at in range(len(hashes)):
        key = key * np.uint64(BASE) + hashes[at]
        if at >= size:
            key -= hashes[at - size] * power
        if at >= size - 1:
            keys[at - size + 1] = key
