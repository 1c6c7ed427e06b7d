"""Statistics that relate recognition rates to distances, over rows of (target, set)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textcomp import Coded

ROUNDING = 1e-10


@dataclass(frozen=True)
class Trials:
    """A row for each target and set. Its `values` are a distance and a rate."""

    targets: Coded
    sets: Coded
    values: np.ndarray

    def only(self, rows: np.ndarray) -> "Trials":
        """Those of some rows that lack no value."""
        rows = rows[np.isfinite(self.values[rows].sum(axis=1))]
        return Trials(self.targets[rows], self.sets[rows], self.values[rows])

    def differences(self) -> np.ndarray:
        """The values, less the means of their target."""
        return _centred(self.values, self.targets.codes)


def correlations(trials: Trials) -> Iterator[tuple[str, int, float, float]]:
    """View, n, r and p: within each set, and then with each target's own difficulty removed."""
    values = trials.values
    for code, name in enumerate(trials.sets.values):
        own = values[trials.sets.codes == code]
        centred = _centred(own, np.zeros(len(own), int))
        yield f"within {name}", len(own), *_test(centred, own, len(own) - 2)
    if len(trials.sets.values) < 2:
        return
    by_target = trials.differences()
    pairs = len(values) - len(np.unique(trials.targets.codes))
    if len(trials.sets.values) > 2:
        yield "within targets", pairs, *_test(by_target, values, pairs - 1)
    # For two sets, what is left is the centred difference between them.
    # The normal equations of the sets' effects have a row for each set, not for each trial.
    targets, sets, count = trials.targets.codes, trials.sets.codes, len(trials.sets.values)
    tried, sums = np.zeros((len(trials.targets.values), count)), np.zeros((count, 2))
    tried[targets, sets] = 1
    np.add.at(sums, sets, by_target)
    normal = np.diag(tried.sum(axis=0)) - tried.T / np.maximum(tried.sum(axis=1), 1) @ tried
    effects, _, rank, _ = np.linalg.lstsq(normal, sums, rcond=ROUNDING)
    residuals = by_target - _centred(effects[sets], targets)
    yield "paired", pairs, *_test(residuals, values, pairs - rank - 1)


class Contests(NamedTuple):
    """How often the closest set is the best, over the targets that have several sets."""

    targets: int
    wins: int  # the closest set alone has the best rate
    ties: int  # it shares the best rate, or its distance, with another
    share: float
    loss: float  # the mean gap between its rate and the best


def contests(trials: Trials, *, errors: bool) -> Contests:
    wins, ties, losses = 0, 0, []
    order = np.argsort(trials.targets.codes, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(trials.targets.codes[order])) + 1):
        if len(rows) > 1:
            distances, quality = (trials.values[rows] * [1, -1 if errors else 1]).T
            best, closest = quality == quality.max(), distances == distances.min()
            losses.append(quality.max() - quality[closest].mean())
            if (best & closest).any():
                alone = bool(best.sum() == closest.sum() == 1)
                wins, ties = wins + alone, ties + (not alone)
    targets = len(losses) or math.nan
    return Contests(len(losses), wins, ties, wins / targets, sum(losses) / targets)


def _centred(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    sums = np.zeros((groups.max(initial=0) + 1, values.shape[1]))
    np.add.at(sums, groups, values)
    return values - sums[groups] / np.bincount(groups)[groups, None]


def _test(residuals: np.ndarray, values: np.ndarray, freedom: int) -> tuple[float, float]:
    """Pearson's r of two centred columns and its two-sided p, unless one is only rounding."""
    from scipy.special import betainc

    norms = np.linalg.norm(residuals, axis=0)
    if freedom < 1 or (norms <= ROUNDING * np.linalg.norm(values, axis=0)).any():
        return math.nan, math.nan
    r = float(np.clip(residuals[:, 0] @ residuals[:, 1] / norms.prod(), -1, 1))
    return r, float(betainc(freedom / 2, 0.5, 1 - r * r))
