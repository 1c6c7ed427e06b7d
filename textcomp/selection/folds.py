"""Holds out parts of the targets, to measure a selection on text that it has not seen."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from textcomp.kernels.hashing import sentence_keys
from textcomp.ragged import Words

FOLDS = 5
STEADY_TOKENS = 400  # with fewer held out, the curve is mostly noise


class Split(NamedTuple):
    """Each target's text to select for, and the text to measure that selection on."""

    training: list[Words]
    held_out: list[Words]


def cross_validation(targets: Sequence[Words], seed: int) -> Iterator[Split]:
    """One fold is enough for large targets. A target of one sentence has none to hold out."""
    pairs = [(words, _folds(words, seed)) for words in targets]
    for number in range(max(folds.max() for _, folds in pairs) + 1):
        yield Split(
            [words.take(np.flatnonzero(folds != number)) for words, folds in pairs],
            [words.take(np.flatnonzero(folds == number)) for words, folds in pairs],
        )
        if all(words.lengths[folds <= number].sum() >= STEADY_TOKENS for words, folds in pairs):
            return


def _folds(sentences: Words, seed: int) -> np.ndarray:
    """Each sentence's fold, or -1. Copies stay together."""
    kinds, kind = np.unique(sentence_keys(sentences), return_inverse=True)
    if len(kinds) == 1:
        return kind - 1
    return np.random.default_rng(seed).permutation(len(kinds))[kind] % FOLDS
