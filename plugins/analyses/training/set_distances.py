"""The mean distance from each target to the texts of each set."""

from collections.abc import Iterator

import numpy as np

import textcomp
from textcomp import Coded
from textcomp.ragged import offsets_of

from .bootstrap import RESAMPLES, interval, mean_shifts, share_lowest

BLOCK_CELLS = 4_000_000


class SetDistances:
    """The distances of the first rows of `counts` to the sets. Empty texts are left out."""

    def __init__(
        self, counts: textcomp.Counts, measure: textcomp.Measure, targets: int, sets: Coded
    ) -> None:
        self._counts, self._measure, self._targets = counts, measure, targets
        self._space = textcomp.Space(counts, measure)
        filled = np.flatnonzero(counts.totals[targets:])
        self._texts = filled[np.argsort(sets.codes[filled], kind="stable")]
        self.sizes = np.bincount(sets.codes[filled], minlength=len(sets.values))
        self._edges = offsets_of(self.sizes)

    def values(self) -> np.ndarray:
        """Targets × sets, in the order of `target_names`."""
        return np.vstack(list(map(self._means, self._blocks(BLOCK_CELLS))))

    def estimates(self, seed: int) -> np.ndarray:
        """Values, the ends of their intervals, and how often each is the lowest, by resampling."""
        blocks = self._blocks(BLOCK_CELLS // (RESAMPLES * (1 + int((self.sizes > 1).sum()))))
        return np.concatenate([self._resampled(block, seed) for block in blocks], axis=1)

    def _blocks(self, rows: int) -> Iterator[np.ndarray]:
        """Some targets × the texts, set by set."""
        counts, targets = self._counts, self._targets
        if targets > 1:
            groups = [np.arange(targets), *np.arange(targets, counts.shape[0])[:, None]]
            yield textcomp.Space(counts.merged(groups), self._measure).between([0], self._texts + 1)
        step = max(1, min(rows, BLOCK_CELLS // (counts.shape[0] - targets)))
        for first in range(0, targets, step):
            block = np.arange(first, min(first + step, targets))
            yield self._space.between(block, self._texts + targets)

    def _means(self, block: np.ndarray) -> np.ndarray:
        """Each set's mean of the distances that are defined."""
        sums, defined = (
            np.add.reduceat(values, self._edges[:-1][self.sizes > 0], axis=1, dtype=float)
            for values in (np.nan_to_num(block), np.isfinite(block))
        )
        means = np.full((len(block), len(self.sizes)), np.nan)
        means[:, self.sizes > 0] = sums / np.where(defined, defined, np.nan)
        return means

    def _resampled(self, block: np.ndarray, seed: int) -> np.ndarray:
        mean, varies, random = self._means(block), self.sizes > 1, np.random.default_rng(seed)
        low, high, wins = np.full((3, *mean.shape), np.nan)
        if varies.any():
            fixed = np.fmin.reduce(mean[:, ~varies], axis=1, initial=np.inf)
            draws = np.repeat(np.c_[mean[:, varies], fixed][..., None], RESAMPLES, axis=2)
            for place, n in enumerate(np.flatnonzero(varies)):
                deviations = block[:, self._edges[n] : self._edges[n + 1]] - mean[:, [n]]
                draws[:, place] += mean_shifts(np.nan_to_num(deviations), random)
            low[:, varies], high[:, varies] = interval(draws[:, :-1])
            wins[:, varies] = share_lowest(draws)[:, :-1]
        return np.stack([mean, np.maximum(low, 0), high, np.where(np.isnan(low), np.nan, wins)])
