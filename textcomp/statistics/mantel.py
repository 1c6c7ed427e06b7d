"""Correlations between distance matrices, with Mantel's permutation test."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from textcomp.kernels.jit import compiled
from textcomp.kernels.threads import in_threads

ROUNDING = 1e-10  # a permutation this close to the observed r is a hit
PERMUTED_TOGETHER = 32


@dataclass(frozen=True)
class Triangle:
    """Distances in scipy's condensed order, and each text's number of features if known."""

    name: str
    size: int
    values: np.ndarray
    totals: np.ndarray | None = None

    @cached_property
    def length_effect(self) -> np.ndarray:
        """sqrt(1/N + 1/N'): the distance of two texts that repeat nothing."""
        assert self.totals is not None
        inverse = 1 / np.where(self.totals > 0, self.totals, np.nan)
        return np.sqrt(triangle_of(self.name, inverse + inverse[:, None]).values)

    def square(self) -> np.ndarray:
        return square_of(self.values, self.size)

    def among(self, rows: np.ndarray) -> "Triangle":
        """These texts only, in this order."""
        if np.array_equal(rows, np.arange(self.size)):
            return self
        totals = None if self.totals is None else self.totals[rows]
        return triangle_of(self.name, self.square()[np.ix_(rows, rows)], totals)


class Correlation(NamedTuple):
    x: str
    y: str
    r: float
    partial_r: float
    p: float
    texts: int


def triangle_of(name: str, matrix: np.ndarray, totals: np.ndarray | None = None) -> Triangle:
    values = np.concatenate([np.empty(0), *(row[n + 1 :] for n, row in enumerate(matrix))])
    return Triangle(name, len(matrix), values, totals)


def square_of(values: np.ndarray, size: int) -> np.ndarray:
    matrix = np.zeros((size, size), values.dtype)
    matrix[~np.tri(size, dtype=bool)] = values
    return matrix + matrix.T


def correlate_triangles(x: Triangle, y: Triangle, permutations: int, seed: int) -> Correlation:
    """Pearson's r; r with length held fixed, where lengths are known; and the last one's p."""
    if x.totals is not None and y.totals is not None:
        rows = np.flatnonzero((x.totals > 0) & (y.totals > 0))
        x, y = x.among(rows), y.among(rows)
    is_known = ~np.isnan(x.values + y.values)
    tested = [_standardised(side.values, is_known) for side in (x, y)]
    r, partial_r = _dot(*tested), np.nan
    if x.totals is not None and y.totals is not None:
        for effect in _orthonormal([x.length_effect, y.length_effect], is_known):
            tested = [side - (side @ effect) * effect for side in tested]
        tested = [_standardised(side, is_known, scale=1.0) for side in tested]
        partial_r = _dot(*tested)
    p = _permutation_p(tested[0], tested[1], x.size, permutations, seed)
    return Correlation(x.name, y.name, r, partial_r, p, x.size)


def _dot(a: np.ndarray, b: np.ndarray) -> float:
    return float(np.clip(a @ b, -1, 1)) if len(a) else np.nan


def _standardised(values: np.ndarray, is_known: np.ndarray, scale: float = 0.0) -> np.ndarray:
    """Mean 0 and length 1, with 0 for unknown pairs; all NaN if only rounding varies."""
    known = values if is_known.all() else values[is_known]
    centred = np.where(is_known, values - known.sum() / max(len(known), 1), 0)
    length = np.linalg.norm(centred)
    return centred / (length if length > 1e-9 * (scale or np.linalg.norm(known)) else np.nan)


def _orthonormal(effects: list[np.ndarray], is_known: np.ndarray) -> list[np.ndarray]:
    """A basis for the effects, less any that is constant or repeats another."""
    basis: list[np.ndarray] = []
    for effect in effects:
        effect = _standardised(effect, is_known)
        for earlier in basis:
            effect = _standardised(effect - (effect @ earlier) * earlier, is_known, scale=1.0)
        if not np.isnan(effect).any():
            basis.append(effect)
    return basis


def _permutation_p(x: np.ndarray, y: np.ndarray, size: int, permutations: int, seed: int) -> float:
    """Two-sided: (hits + 1) / (permutations + 1), permuting the texts of `x`."""
    if not permutations or np.isnan(observed := _dot(x, y)):
        return np.nan
    matrix, random = square_of(x, size), np.random.default_rng(seed)

    def hits(orders: np.ndarray) -> int:
        if size <= 40:  # too little work to load a compiled loop for
            first, second = np.triu_indices(size, 1)
            sums = matrix[orders[:, first], orders[:, second]] @ y
        else:
            sums, places = np.zeros(len(orders)), np.argsort(orders, axis=1)
            _permuted_dots(matrix, y, orders, places, sums, work=permutations * len(y))
        return int(np.sum(np.abs(sums) >= abs(observed) - ROUNDING))

    step = max(PERMUTED_TOGETHER, 1_000_000 // len(y))
    identity = np.arange(size, dtype=np.uint32)
    blocks = (
        random.permuted(np.tile(identity, (min(step, permutations - done), 1)), axis=1)
        for done in range(0, permutations, step)
    )
    return (sum(in_threads(hits, blocks)) + 1) / (permutations + 1)


def _sum_permuted(
    matrix: np.ndarray, y: np.ndarray, orders: np.ndarray, places: np.ndarray, sums: np.ndarray
) -> None:
    """Each row of `matrix` serves all the orders while it is in the processor's cache."""
    size = len(matrix)
    for text in range(size):
        row = matrix[text]
        for n in range(len(orders)):
            place = places[n, text]
            later, start = orders[n, place + 1 :], place * (2 * size - place - 1) // 2
            total = 0.0
            for j in range(len(later)):
                total += row[later[j]] * y[np.uint64(start + j)]
            sums[n] += total


_permuted_dots = compiled(_sum_permuted, "reassoc", "contract")
