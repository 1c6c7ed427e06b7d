"""The mean distance from each target to the texts of each set."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

import textcomp
from textcomp import Coded
from textcomp.ragged import offsets_of

from .resampling import RESAMPLES, interval, mean_shifts, share_lowest
from .sets import Estimates

BLOCK_CELLS = 4_000_000


class Block(NamedTuple):
    """Targets × texts. Set i has the columns `offsets[i]:offsets[i + 1]`."""

    distances: np.ndarray
    offsets: np.ndarray

    def means(self) -> np.ndarray:
        """Targets × sets, over the distances that are defined."""
        filled = np.flatnonzero(np.diff(self.offsets))
        sums, defined = (
            np.add.reduceat(values, self.offsets[filled], axis=1, dtype=float)
            for values in (np.nan_to_num(self.distances), np.isfinite(self.distances))
        )
        means = np.full((len(self.distances), len(self.offsets) - 1), np.nan)
        means[:, filled] = sums / np.where(defined, defined, np.nan)
        return means


class SetDistances:
    """The first rows of `counts` are the targets. Texts without features are left out."""

    def __init__(
        self, counts: textcomp.Counts, measure: textcomp.Measure, targets: int, sets: Coded
    ) -> None:
        self._counts, self._measure, self._targets = counts, measure, targets
        self._space = textcomp.Space(counts, measure)
        filled = np.flatnonzero(counts.totals[targets:])
        self._texts = filled[np.argsort(sets.codes[filled], kind="stable")]
        self.sizes = np.bincount(sets.codes[filled], minlength=len(sets.values))
        self._offsets = offsets_of(self.sizes)

    def values(self) -> np.ndarray:
        """Targets × sets, in the order of `target_names`."""
        return np.vstack([block.means() for block in self._blocks(BLOCK_CELLS)])

    def estimates(self, seed: int) -> Estimates:
        """The intervals come from resampling each set's texts."""
        blocks = self._blocks(BLOCK_CELLS // (RESAMPLES * (1 + int((self.sizes > 1).sum()))))
        return Estimates(*np.concatenate([_resampled(block, seed) for block in blocks], axis=1))

    def _blocks(self, rows: int) -> Iterator[Block]:
        counts, targets = self._counts, self._targets
        if targets > 1:
            groups = [np.arange(targets), *np.arange(targets, counts.shape[0])[:, None]]
            joined = textcomp.Space(counts.merged(groups), self._measure)
            yield Block(joined.between([0], self._texts + 1), self._offsets)
        step = max(1, min(rows, BLOCK_CELLS // (counts.shape[0] - targets)))
        for first in range(0, targets, step):
            block = np.arange(first, min(first + step, targets))
            yield Block(self._space.between(block, self._texts + targets), self._offsets)


def _resampled(block: Block, seed: int) -> np.ndarray:
    """Mean, low, high and the share of resamples won, each as targets × sets."""
    mean, edges, varies = block.means(), block.offsets, np.diff(block.offsets) > 1
    low, high, wins = np.full((3, *mean.shape), np.nan)
    if varies.any():
        random = np.random.default_rng(seed)
        fixed = np.fmin.reduce(mean[:, ~varies], axis=1, initial=np.inf)
        draws = np.repeat(np.c_[mean[:, varies], fixed][..., None], RESAMPLES, axis=2)
        for place, n in enumerate(np.flatnonzero(varies)):
            deviations = block.distances[:, edges[n] : edges[n + 1]] - mean[:, [n]]
            draws[:, place] += mean_shifts(np.nan_to_num(deviations), random)
        low[:, varies], high[:, varies] = interval(draws[:, :-1])
        wins[:, varies] = share_lowest(draws)[:, :-1]
    return np.stack([mean, np.maximum(low, 0), high, np.where(np.isnan(low), np.nan, wins)])
