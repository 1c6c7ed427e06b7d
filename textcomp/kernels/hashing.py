"""The 64-bit hash of words, n-grams and sentences. It is the same on every machine."""

from typing import Any

import numpy as np

from textcomp.kernels.jit import compiled, inlined
from textcomp.ragged import Ragged, Texts, Words

SEED = 0x243F6A8885A308D3


@inlined
def stirred(state: Any, value: Any) -> Any:
    """A hash with one more value in it: of unsigned 64-bit integers, or of arrays of them.

    Kernels in other files inline this, so clear numba's cache after changing it.
    """
    state = (state ^ value) * np.uint64(0x9E3779B97F4A7C15)
    return state ^ state >> np.uint64(29)


def fingerprints(rows: Ragged) -> np.ndarray:
    """A hash of each row of integers."""
    out = np.zeros(len(rows), np.uint64)
    _fingerprints(rows.values, rows.offsets, out, work=len(rows.values))
    return out


def word_hashes(words: Words) -> np.ndarray:
    """A hash of the spelling of each of `words.tokens.values`."""
    return fingerprints(Texts.of(words.tokens.values))


def sentence_keys(words: Words, hashes: np.ndarray | None = None) -> np.ndarray:
    """A hash of each sentence's words, from their `word_hashes`."""
    hashes = word_hashes(words) if hashes is None else hashes
    return fingerprints(Ragged(hashes.take(words.tokens.codes), words.offsets))


@compiled
def _fingerprints(values: np.ndarray, offsets: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(out)):
        state = np.uint64(SEED)
        for at in range(offsets[row], offsets[row + 1]):
            state = stirred(state, np.uint64(values[at]))
        out[row] = state
