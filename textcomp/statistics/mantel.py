"""Correlations between distance matrices, with Mantel's permutation test."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from textcomp.statistics.metrics import Narrowing, pair_distances, space_of
from textcomp.statistics.permutation import PermutationTest, square_of, standardised
from textcomp.store.corpus import Corpus

LEAST_LEFT = 1e-12  # of a side's variance, once length is held fixed; less is rounding


@dataclass(frozen=True)
class Triangle:
    """Distances in scipy's condensed order, and each text's number of features if known."""

    name: str
    size: int
    values: np.ndarray
    totals: np.ndarray | None = None

    @cached_property
    def is_complete(self) -> bool:
        return not np.isnan(self.values.sum())

    @cached_property
    def standard(self) -> list[np.ndarray]:
        return self.standard_among(None)

    def standard_among(self, is_known: np.ndarray | None) -> list[np.ndarray]:
        """The standardised distances; and, if lengths are known, √(1/N + 1/N′) likewise.

        That is the distance of two texts that repeat nothing.
        """
        sides = [self.values]
        if self.totals is not None:
            inverse = 1 / self.totals
            later = (inverse[n] + inverse[n + 1 :] for n in range(self.size))
            sides.append(np.sqrt(np.concatenate([np.empty(0), *later])))
        return [standardised(side, is_known) for side in sides]

    def square(self) -> np.ndarray:
        return square_of(self.values, self.size)

    def among(self, rows: np.ndarray) -> "Triangle":
        """These texts only, in this order."""
        if np.array_equal(rows, np.arange(self.size)):
            return self
        totals = None if self.totals is None else self.totals[rows]
        return triangle_of(self.name, self.square()[np.ix_(rows, rows)], totals)


class Correlation(NamedTuple):
    """Pearson's r of two metrics, that with length held fixed, and the Mantel test."""

    x: str
    y: str
    r: float
    partial_r: float
    p: float
    texts: int
    permutations: int


def triangle_of(name: str, matrix: np.ndarray, totals: np.ndarray | None = None) -> Triangle:
    """The upper triangle of a square matrix."""
    values = np.concatenate([np.empty(0), *(row[n + 1 :] for n, row in enumerate(matrix))])
    return Triangle(name, len(matrix), values, totals)


def triangles(
    source: Corpus, metrics: Sequence[str], narrowing: Narrowing, rows: np.ndarray | None = None
) -> Iterator[Triangle]:
    """The distances under each metric in turn, between all texts or between these rows."""
    if rows is not None and 2 * len(rows) < len(source):
        for metric in metrics:
            space = space_of(source, metric, narrowing)
            yield triangle_of(metric, space.between(rows, rows), space.totals[rows])
        return
    for metric, pairs in zip(metrics, pair_distances(source, metrics, narrowing), strict=True):
        whole = Triangle(metric, pairs.size, pairs.condensed(), pairs.totals)
        yield whole if rows is None else whole.among(rows)


def correlate_triangles(x: Triangle, y: Triangle, test: PermutationTest) -> Correlation:
    """Pearson's r; r with length held fixed, where lengths are known; and the last one's p.

    Copies of a text count once in p.
    """
    if x.totals is not None and y.totals is not None:
        rows = np.flatnonzero((x.totals > 0) & (y.totals > 0))
        x, y = x.among(rows), y.among(rows)
        if len(rows := _without_copies(x, y)) < x.size:
            once = _correlation(x.among(rows), y.among(rows), test)
            every = _correlation(x, y, PermutationTest(0))
            return every._replace(p=once.p, permutations=once.permutations)
    return _correlation(x, y, test)


def _without_copies(x: Triangle, y: Triangle) -> np.ndarray:
    """The rows, less those at distance 0 from an earlier one on both sides."""
    pairs = np.flatnonzero((x.values == 0) & (y.values == 0))
    ends = np.cumsum(np.arange(x.size - 1, 0, -1))
    return np.setdiff1d(
        np.arange(x.size), pairs - ends[np.searchsorted(ends, pairs, "right")] + x.size
    )


def _correlation(x: Triangle, y: Triangle, test: PermutationTest) -> Correlation:
    if x.is_complete and y.is_complete:
        (a, *of_x), (b, *of_y) = x.standard, y.standard
    else:
        is_known = ~np.isnan(x.values + y.values)
        (a, *of_x), (b, *of_y) = x.standard_among(is_known), y.standard_among(is_known)
    r, partial_r = _dot(a, b), np.nan
    if of_x and of_y and not np.isnan(r):
        effects = [effect for effect in of_x + of_y if not np.isnan(effect[0])]
        a, b = _residuals([a, b], effects)
        partial_r = _dot(a, b)
    found = test.run(a, b, x.size, two_sided=True)
    return Correlation(x.name, y.name, r, partial_r, found.p, x.size, found.permutations)


def _dot(a: np.ndarray, b: np.ndarray) -> float:
    return float(np.clip(a @ b, -1, 1)) if len(a) else np.nan


def _residuals(sides: list[np.ndarray], effects: list[np.ndarray]) -> list[np.ndarray]:
    """What the effects leave of each side, at length 1; all NaN if they leave nothing."""
    if not effects:
        return sides
    inverse = np.linalg.pinv([[a @ b for a in effects] for b in effects], 1e-12, hermitian=True)
    residuals = []
    for side in sides:
        left = side.copy()
        for effect, slope in zip(effects, inverse @ [e @ side for e in effects], strict=True):
            left -= slope * effect
        variance = left @ left
        left /= np.sqrt(variance) if variance > LEAST_LEFT else np.nan
        residuals.append(left)
    return residuals
