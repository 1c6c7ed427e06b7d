"""Interpolated modified Kneser-Ney smoothing (Chen and Goodman), with KenLM's conventions."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, Self

import numpy as np

from textcomp.kernels.jit import compiled, inlined
from textcomp.kernels.threads import in_threads
from textcomp.language_models.counts import Counted, counted_levels, counted_together
from textcomp.language_models.model import IMPOSSIBLE, BackoffModel, Level
from textcomp.language_models.vocabulary import START, UNKNOWN
from textcomp.ragged import Ragged
from textcomp.resources import Resources

FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)

# Each n-gram's count and the row of its context, and what is taken from counts of 0 to 3.
Counts = tuple[np.ndarray, np.ndarray, np.ndarray]


class KneserNey(BackoffModel):
    """A model over the word ids below `size`, trained on sentences of those ids.

    Its `discounts` are None where the counts leave them undefined. `own_scores` are the log
    probability of the training text, its number of unknown words, and the part that is due to them.
    """

    def __init__(
        self, text: Ragged, order: int, size: int, resources: Resources | None = None
    ) -> None:
        self._estimate(counted_levels(text, order, size, resources or Resources()))

    @classmethod
    def each(cls, text: Ragged, sizes: np.ndarray, order: int, size: int) -> Iterator[Self]:
        """A model of each of many short texts, which have `sizes` sentences of `text` in turn."""
        for counted in counted_together(text, sizes, order, size):
            (model := cls.__new__(cls))._estimate(counted)
            yield model

    def _estimate(self, counted: Counted) -> None:
        self.levels, adjusted = counted
        size = len(self.levels[0])
        self.discounts = list(in_threads(_discounts, adjusted))
        self.own_scores = np.zeros(3)
        # Below the words is one row, from which each but START is equally likely.
        root = Level.of(np.zeros(1), np.ones(1, int))
        below = np.array([1 / (size - 1)], np.float32)
        steps = chain([(root, self.levels[0], np.zeros(size, np.int32))], self.steps())
        unknown_rows = UNKNOWN + 1  # the n-grams that end in it come first in each level
        for order, (lower, level, contexts) in enumerate(steps):
            own = adjusted.pop(0)
            taken = np.array([0, *(self.discounts[order] or FALLBACK_DISCOUNTS)])
            below = _smooth(lower, level, (own, contexts, taken), below)
            unknown_rows = level.offsets[unknown_rows] if order else unknown_rows
            # Each word of the training text was predicted by an n-gram that nothing extends.
            for longer in self.levels[order + 1 : order + 2]:
                own *= longer.offsets[1:] == longer.offsets[:-1]
            whole, unknown = np.einsum("i,i", own, level.log10, dtype=float), own[:unknown_rows]
            self.own_scores += whole, unknown.sum(), unknown @ level.log10[:unknown_rows]
        self.levels[0].log10[START] = IMPOSSIBLE


def perplexity(log10: np.ndarray) -> float:
    """The perplexity of words with these log probabilities."""
    return float(10 ** -log10.mean())


@inlined
def interpolated(own: Any, spare: Any, total: Any, shorter: Any) -> Any:
    """The Kneser-Ney recurrence, for numbers or arrays: an n-gram's probability from its suffix's.

    `own` is its discounted count, and the discounts took `spare` from its context's `total`.
    Kernels in other files inline this, so clear numba's cache after changing it.
    """
    return (own + spare * shorter) / total


def _smooth(lower: Level, level: Level, counted: Counts, below: np.ndarray) -> np.ndarray:
    """Set a level's probabilities and the back-off weights below it. Return the probabilities."""
    counts, contexts, taken = counted
    sums = np.zeros((len(lower), 2))
    _tally(counted, sums, work=2 * len(level))
    probability = np.empty(len(level), np.float32)
    level.log10, lower.backoff = np.empty_like(probability), np.ones(len(lower), np.float32)

    def interpolate(rows: slice) -> None:
        probability[rows] = below.take(level.suffixes(rows))
        own = counts[rows], contexts[rows], taken
        _interpolate(own, sums, probability[rows], work=3 * len(own[0]))
        _log10(probability[rows], level.log10[rows])

    def back_off(rows: slice) -> None:
        total, spare = sums[rows].T
        np.divide(spare, total, out=lower.backoff[rows], where=total > 0)
        _log10(lower.backoff[rows], lower.backoff[rows])

    list(in_threads(interpolate, level.blocks()))
    list(in_threads(back_off, lower.blocks()))
    return probability


def _log10(values: np.ndarray, out: np.ndarray) -> None:
    """numpy vectorises the natural logarithm on more processors."""
    np.log(values, out=out)
    out *= np.float32(1 / np.log(10))


@compiled
def _tally(counted: Counts, sums: np.ndarray) -> None:
    """Each context's total count, and how much the discounts take from it."""
    counts, contexts, taken = counted
    for row in range(len(counts)):
        sums[contexts[row], 0] += counts[row]
        sums[contexts[row], 1] += taken[min(counts[row], 3)]


@compiled
def _interpolate(counted: Counts, sums: np.ndarray, probability: np.ndarray) -> None:
    """Replace each suffix's probability by the n-gram's."""
    counts, contexts, taken = counted
    for row in range(len(counts)):
        total, spare = sums[contexts[row], 0], sums[contexts[row], 1]
        if total:
            own = counts[row] - taken[min(counts[row], 3)]
            probability[row] = interpolated(own, spare, total, probability[row])


def _discounts(counts: np.ndarray) -> tuple[float, ...] | None:
    """What is taken from n-grams seen once, twice and more often."""
    n = [0, *(int(np.count_nonzero(counts == times)) for times in (1, 2, 3, 4))]
    if not all(n[1:4]):
        return None
    y = n[1] / (n[1] + 2 * n[2])
    discounts = tuple(k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3))
    return discounts if min(discounts) > 0 else None
