"""Held-out perplexity of trigram models trained on more and more of a ranking."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from textcomp.kernels.threads import in_threads
from textcomp.language_models.kneser_ney import KneserNey, perplexity
from textcomp.language_models.vocabulary import windows
from textcomp.ragged import Ragged, row_places
from textcomp.selection.task import Ranking, Task

ORDER = 3
FINE_BELOW = 1_000_000  # tokens; larger models take seconds, so the steps widen
GIVE_UP_ABOVE = 10_000_000  # tokens, once the lowest point is well behind
WELL_BEHIND = 4  # times the tokens of the lowest point


class Point(NamedTuple):
    tokens: int
    perplexity: float


@dataclass(frozen=True)
class Fold:
    """A ranking made without some target text. `leaked` marks that text's copies in the pool."""

    task: Task
    ranking: Ranking
    held_out: Ragged
    leaked: np.ndarray

    @cached_property
    def totals(self) -> np.ndarray:
        return np.cumsum(self.task.lengths[self.ranking.units])

    def measure(self, tokens: float) -> tuple[int, np.ndarray]:
        """The size of the start of the ranking that fits, and its model's log probabilities."""
        count = fitting(self.totals, tokens)
        rows = row_places(self.task.units, self.ranking.units[:count])
        text = self.task.pool.take(rows[~self.leaked[rows]])
        model = KneserNey(windows(text, ORDER), self.task.size)
        return int(self.totals[count - 1]), model.log10(windows(self.held_out, ORDER))


class Curve:
    """All its models share one vocabulary, so leaving words out gains nothing."""

    def __init__(self, folds: list[Fold]) -> None:
        self.folds, self.whole = folds, int(folds[0].totals[-1])
        self._points: dict[int, Point] = {}

    def at(self, tokens: float) -> Point:
        sizes, log10 = zip(*(fold.measure(tokens) for fold in self.folds), strict=True)
        return Point(max(sizes), perplexity(np.concatenate(log10)))

    def trace(self, budget: int | None) -> None:
        """Measure up to the budget, or without one until the lowest point is found."""
        if budget:
            sizes = (min(budget, self.whole) / 2**halvings for halvings in range(6))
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
        tokens = min(1000.0, self.whole / 32)
        while tokens < self.whole:
            yield tokens
            behind = tokens >= WELL_BEHIND * self.lowest.tokens
            tokens *= 4 if behind else 2**0.5 if tokens < FINE_BELOW else 2
            if behind and min(tokens, self.whole) > GIVE_UP_ABOVE:
                return
        yield self.whole


def fitting(totals: np.ndarray, tokens: float) -> int:
    """How many units fit in this size, given their running totals; at least one."""
    return max(int(np.searchsorted(totals, tokens, "right")), 1)
