"""Held-out perplexity of trigram models trained on more and more of a ranking."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textcomp.kernels.threads import in_threads
from textcomp.language_models import KneserNey, windows
from textcomp.ragged import Ragged

ORDER = 3
FINE_BELOW = 1_000_000  # tokens; larger models take seconds, so the steps widen
WELL_BEHIND = 4  # times the tokens of the lowest point


class Point(NamedTuple):
    tokens: int
    perplexity: float
    by_target: tuple[float, ...]


@dataclass(frozen=True)
class Fold:
    """Text in the order chosen without some target text, and that text, target by target."""

    chosen: Ragged
    totals: np.ndarray  # the tokens up to the end of each unit
    held_out: list[Ragged]

    def measure(self, tokens: float, size: int) -> tuple[int, list[np.ndarray]]:
        """The size of the start of the text that fits, and its model's log probabilities."""
        end = int(self.totals[fitting(self.totals, tokens) - 1])
        offsets = self.chosen.offsets[: np.searchsorted(self.chosen.offsets, end) + 1]
        model = KneserNey(Ragged(self.chosen.values[:end], offsets), ORDER, size)
        return end, [
            model.log10(windows(t, ORDER)) if len(t) else np.empty(0) for t in self.held_out
        ]


class Curve:
    """All its models share a vocabulary of `size` words, so leaving words out gains nothing."""

    def __init__(self, folds: list[Fold], size: int, weights: np.ndarray) -> None:
        self._folds, self._size, self._weights = folds, size, weights
        self._whole = int(folds[0].totals[-1])
        self._points: dict[int, Point] = {}

    def at(self, tokens: float) -> Point:
        """The perplexity is the weighted geometric mean of the targets' own."""
        sizes, log10 = zip(*(fold.measure(tokens, self._size) for fold in self._folds), strict=True)
        joined = map(np.concatenate, zip(*log10, strict=True))
        means = np.array([each.mean() if len(each) else np.nan for each in joined])
        known = np.isfinite(means)
        mean = np.average(means[known], weights=self._weights[known])
        return Point(max(sizes), float(10**-mean), tuple((10**-means).tolist()))

    def trace(self, budget: int | None) -> None:
        """Measure up to the budget, or without one until the lowest point is found."""
        if budget:
            sizes = (min(budget, self._whole) / 2**halvings for halvings in range(6))
            points: Iterator[Point] = in_threads(self.at, sizes)
        else:
            points = map(self.at, self._sizes_to_search())
        for point in points:
            self._points[point.tokens] = point

    @property
    def points(self) -> list[Point]:
        return sorted(self._points.values())

    @property
    def lowest(self) -> Point:
        return min(self.points, key=lambda point: point.perplexity)

    def _sizes_to_search(self) -> Iterator[float]:
        """Rising sizes, close together around the lowest point so far."""
        tokens = min(1000.0, self._whole / 32)
        while tokens < self._whole:
            yield tokens
            behind = tokens >= WELL_BEHIND * self.lowest.tokens
            tokens *= 4 if behind else 2**0.5 if tokens < FINE_BELOW else 2
        yield self._whole


def fitting(totals: np.ndarray, tokens: float) -> int:
    """How many units fit in this size, given their running totals; at least one."""
    return max(int(np.searchsorted(totals, tokens, "right")), 1)
