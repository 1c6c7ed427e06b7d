"""What rises and falls along a number, and where the language changes most at once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from textcomp.kernels.counts import Counts
from textcomp.kernels.permutations import permutation_p
from textcomp.statistics.duplicates import repeats
from textcomp.statistics.significance import (
    SIGNIFICANT,
    false_discovery_rates,
    ranks,
    sampled,
    two_sided_p,
)

LEAST_TEXTS = 3  # that must have an n-gram, and that must lie on each side of a break
BREAK_FEATURES, BREAK_AXES, BREAK_TEXTS = 300, 10, 5000
EVEN_KURTOSIS = 1.8  # of ranks without ties
MOST_BREAKS = 4
PERMUTATIONS = 399
BREAK_P = SIGNIFICANT / MOST_BREAKS


class Slopes(NamedTuple):
    """The trends of the tested columns: each rate's fitted rise from the first text to the last."""

    columns: np.ndarray
    texts: np.ndarray
    change: np.ndarray
    t: np.ndarray
    p: np.ndarray
    q: np.ndarray


class Break(NamedTuple):
    """A cut between the values `before` and `at`."""

    at: float
    before: float
    r2: float
    p: float


def slopes(counts: Counts, values: np.ndarray) -> Slopes:
    """Regress each text's rates on the rank of its value, which is NaN to leave it out.

    The variance is the largest of the usual one, the sandwich estimate and the Poisson one.
    """
    is_used = ~np.isnan(values) & ~repeats(counts, values)
    size, ranked, x = int(is_used.sum()), ranks(values[is_used]), np.zeros(len(values))
    x[is_used] = (ranked - ranked.mean()) / np.ptp(ranked)
    spread, along = x @ x, x[counts.rows]
    rates = counts.shares * is_used[counts.rows]
    texts = counts.per_column(rates > 0).astype(int)
    columns = np.flatnonzero(texts >= LEAST_TEXTS)

    def summed(entries: np.ndarray) -> np.ndarray:
        return counts.per_column(entries)[columns]

    mean, slope = summed(rates) / size, summed(rates * along) / spread
    usual = (summed(rates**2) - size * mean**2 - slope**2 * spread) / (size - 2) / spread
    weights = x**2 / (1 - 1 / size - x**2 / spread).clip(1 / size)  # as in HC2
    weighted, moments = weights[counts.rows] * rates, [weights @ x**n for n in range(3)]
    sandwich = summed(weighted * rates) - 2 * (
        mean * summed(weighted) + slope * summed(weighted * along)
    )
    sandwich += mean**2 * moments[0] + 2 * mean * slope * moments[1] + slope**2 * moments[2]
    pooled = summed(counts.counts * is_used[counts.rows]) / counts.totals[is_used].sum()
    poisson = pooled * np.sum(x**2 / counts.totals.clip(1))
    t = slope / np.sqrt(np.maximum(usual, np.maximum(sandwich, poisson) / spread**2))
    # Where ties leave a few texts with most of the weight, there are fewer degrees of freedom.
    p = two_sided_p(t, np.clip(EVEN_KURTOSIS * spread**2 / np.sum(x**4) - 2, 1, size - 2))
    return Slopes(columns, texts[columns], slope, t, p, false_discovery_rates(p))


def breaks(counts: Counts, values: np.ndarray, seed: int) -> list[Break]:
    """Binary segmentation, the strongest cut first, for as long as permutations bear it out."""
    rows = np.flatnonzero(~np.isnan(values) & ~repeats(counts, values))
    rows = rows[sampled(len(rows), BREAK_TEXTS, seed)]
    rows = rows[np.argsort(values[rows], kind="stable")]
    points, values = _principal_components(counts.top(BREAK_FEATURES), rows), values[rows]
    random, total = np.random.default_rng(seed), np.sum(points**2)

    def best_cut(start: int, end: int) -> Iterator[tuple[float, int, int, int, float]]:
        size, part = end - start, points[start:end] - points[start:end].mean(axis=0)
        cuts = np.flatnonzero(np.diff(values[start:end])) + 1
        cuts = cuts[(cuts >= LEAST_TEXTS) & (cuts <= size - LEAST_TEXTS)]

        def gains(ordered: np.ndarray) -> np.ndarray:
            sums = np.cumsum(ordered, axis=0)[cuts - 1]
            return np.einsum("ij,ij->i", sums, sums) * size / (cuts * (size - cuts))

        if not len(cuts) or (gain := (observed := gains(part)).max()) <= 0:
            return
        permuted = (gains(part[random.permutation(size)]).max() for _ in range(PERMUTATIONS))
        p, _ = permutation_p(gain, permuted, lambda hits, _: hits >= BREAK_P * (PERMUTATIONS + 1))
        if p <= BREAK_P:
            yield gain, start, start + cuts[observed.argmax()], end, p

    found: list[Break] = []
    waiting = list(best_cut(0, len(rows)))
    while waiting:
        waiting.sort()
        gain, start, cut, end, p = waiting.pop()
        found.append(Break(values[cut], values[cut - 1], gain / total, p))
        if len(found) == MOST_BREAKS:
            break
        waiting += [*best_cut(start, cut), *best_cut(cut, end)]
    return found


def _principal_components(counts: Counts, rows: np.ndarray) -> np.ndarray:
    """The leading axes of the z-scores, with each text at length 1 as in Cosine Delta."""
    totals = counts.totals if counts.full_totals is None else counts.full_totals
    z = counts.to_scipy()[rows].toarray() / totals[rows, None]
    z = (z - z.mean(axis=0)) / z.std(axis=0).clip(1e-9)
    z /= np.linalg.norm(z, axis=1, keepdims=True).clip(1e-3)
    z -= z.mean(axis=0)
    return z @ np.linalg.eigh(z.T @ z)[1][:, -BREAK_AXES:]
