"""Held-out perplexity of trigram models trained on more and more of a ranking."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textcomp.kernels.threads import in_threads
from textcomp.language_models import KneserNey, windows
from textcomp.ragged import Ragged
from textcomp.selection.units import Units, codes_of

ORDER = 3
FINE_BELOW = 1_000_000  # tokens; larger models take seconds, so the steps widen
WELL_BEHIND = 4  # times the tokens of the lowest point


class Point(NamedTuple):
    tokens: int
    perplexity: float  # the weighted geometric mean of the targets' own
    by_target: tuple[float, ...]


@dataclass(frozen=True)
class Curve:
    """Each fold has text in the order chosen without some target text, and that text by target.

    All the models share a vocabulary of `size` words, so leaving words out gains nothing.
    """

    chosen: list[Units]
    held_out: list[list[Ragged]]
    size: int
    weights: np.ndarray

    def at(self, tokens: float) -> Point:
        sums, counts = np.zeros((2, len(self.held_out[0])))
        largest = 0
        for units, targets in zip(self.chosen, self.held_out, strict=True):
            text = codes_of(units.take(np.arange(fitting(units.lengths, tokens))).words)
            model, largest = KneserNey(text, ORDER, self.size), max(largest, len(text.values))
            sums += [model.log10(windows(own, ORDER)).sum() if len(own) else 0 for own in targets]
            counts += [len(own.values) + len(own) for own in targets]
        means, is_known = sums / np.where(counts, counts, np.nan), counts > 0
        weights = self.weights[is_known] if len(self.weights) == len(means) else None
        mean = np.average(means[is_known], weights=weights)
        return Point(largest, float(10**-mean), tuple((10**-means).tolist()))

    def trace(self, budget: int | None) -> list[Point]:
        """Points up to the budget. Without one, they are close together around the lowest."""
        whole = len(self.chosen[0].words.tokens)
        if budget:
            points = list(in_threads(self.at, (min(budget, whole) / 2**n for n in range(6))))
        else:
            points, tokens = [], min(1000.0, whole / 32)
            while tokens < whole:
                points.append(self.at(tokens))
                is_behind = tokens >= WELL_BEHIND * lowest(points).tokens
                tokens *= 4 if is_behind else 2**0.5 if tokens < FINE_BELOW else 2
            points.append(self.at(whole))
        return sorted({point.tokens: point for point in points}.values())


def lowest(points: list[Point]) -> Point:
    return min(points, key=lambda point: point.perplexity)


def fitting(lengths: np.ndarray, tokens: float) -> int:
    """How many of the first units fit in this size; at least one."""
    return max(int(np.searchsorted(np.cumsum(lengths), tokens, "right")), 1)
