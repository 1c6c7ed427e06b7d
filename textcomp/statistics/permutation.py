"""Permutations of the texts of a distance matrix, for Mantel's test and PERMANOVA."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from textcomp.errors import UsageError
from textcomp.kernels.jit import compiled
from textcomp.kernels.permutations import PValue, permutation_p
from textcomp.kernels.threads import in_threads
from textcomp.statistics.metrics import check_seed

PERMUTED_TOGETHER = 20
USUAL_PERMUTATIONS = 999
STOPS_EARLY_FROM = 500  # texts
SETTLED_BELOW = 0.01  # a p this small needs no more digits
ENOUGH_HITS = 20  # Besag and Clifford's rule: p is then known to about a fifth of itself
FEW_TEXTS = 40  # too little work to load a compiled loop for


@dataclass(frozen=True)
class PermutationTest:
    """The options of a permutation test on distances.

    Args:
        permutations: Make exactly this many permutations; 0 skips the test (default: 999, but
            past 500 texts only until p is settled).
        seed: The seed of the permutations.
    """

    permutations: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        check_seed(self.seed)
        if self.permutations is not None and self.permutations < 0:
            raise UsageError("--permutations cannot be negative.")

    def run(self, x: np.ndarray, y: np.ndarray, size: int, *, two_sided: bool) -> PValue:
        """The p of x · y, for two triangles of mean 0 and length 1.

        With 0 permutations, it is an upper bound from their exact variance.
        """
        wanted = USUAL_PERMUTATIONS if self.permutations is None else self.permutations
        if not wanted or not len(x) or np.isnan(observed := float(x @ y)):
            return PValue(np.nan, 0)
        observed = abs(observed) if two_sided else observed
        may_stop = self.permutations is None and size > STOPS_EARLY_FROM
        if may_stop and observed > 0:
            bound = permutation_variance(x, y, size) / observed**2  # Chebyshev's inequality
            if bound <= SETTLED_BELOW:
                return PValue(max(bound, 1 / (wanted + 1)), 0)
        matrix, random = square_of(x, size), np.random.default_rng(self.seed)

        def permuted(orders: np.ndarray) -> np.ndarray:
            sums = _products(matrix, y, orders, wanted)
            return abs(sums) if two_sided else sums

        step = max(PERMUTED_TOGETHER, 1_000_000 // len(y))
        identity = np.arange(size, dtype=np.uint32)
        blocks = (
            random.permuted(np.tile(identity, (min(step, wanted - start), 1)), axis=1)
            for start in range(0, wanted, step)
        )
        settled = _is_settled if may_stop else None
        return permutation_p(observed, in_threads(permuted, blocks), settled)

    def notes(self, results: Iterable[tuple[float, int]]) -> list[str]:
        """A note, if any of these pairs of p and permutations stopped early."""
        is_short = any(made < USUAL_PERMUTATIONS and not np.isnan(p) for p, made in results)
        note = (
            "Permutations stopped early once p was settled; the column `permutations` says when. "
            "With 0, p is an upper bound from their exact variance."
        )
        return [note] if self.permutations is None and is_short else []


def _is_settled(hits: int, done: int) -> bool:
    return hits >= ENOUGH_HITS or (not hits and done >= 1 / SETTLED_BELOW)


def square_of(values: np.ndarray, size: int) -> np.ndarray:
    """The symmetric matrix of a triangle in scipy's condensed order."""
    matrix = np.zeros((size, size), values.dtype)
    matrix[~np.tri(size, dtype=bool)] = values
    return matrix + matrix.T


def standardised(values: np.ndarray, is_known: np.ndarray | None = None) -> np.ndarray:
    """Mean 0 and length 1, with 0 for unknown pairs; all NaN if only rounding varies."""
    known = values if is_known is None else values[is_known]
    centred = values - known.sum() / max(len(known), 1)
    if is_known is not None:
        centred[~is_known] = 0
    length = np.linalg.norm(centred)
    centred /= length if length > 1e-9 * np.linalg.norm(known) else np.nan
    return centred


def permutation_variance(x: np.ndarray, y: np.ndarray, size: int) -> float:
    """The variance of x · y over all permutations of the texts (Mantel, 1967)."""
    a, b = (np.sum(_row_sums(side, size) ** 2) for side in (x, y))
    sharing_one, sharing_none = 4 * (a - 2) * (b - 2), (4 - 4 * a) * (4 - 4 * b) / (size - 3)
    return (8 + (sharing_one + sharing_none) / (size - 2)) / (4 * size * (size - 1))


def _row_sums(values: np.ndarray, size: int) -> np.ndarray:
    starts = np.cumsum([0, *range(size - 1, 0, -1)])
    sums = np.append(np.add.reduceat(values, starts[:-1]), 0)
    for row in range(size - 1):
        sums[row + 1 :] += values[starts[row] : starts[row + 1]]
    return sums


def _products(matrix: np.ndarray, y: np.ndarray, orders: np.ndarray, in_all: int) -> np.ndarray:
    if len(matrix) <= FEW_TEXTS:
        first, second = np.triu_indices(len(matrix), 1)
        return matrix[orders[:, first], orders[:, second]] @ y
    sums = np.zeros(len(orders))
    _permuted_dots(matrix, y, orders, np.argsort(orders, axis=1), sums, work=in_all * len(y))
    return sums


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
