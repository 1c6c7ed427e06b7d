"""Greedy set cover: the few texts that together hold most kinds of a feature."""

import numpy as np

from textcomp.kernels.counts import Counts

FREE_LENGTH = 2.5  # times the mean; otherwise the choice would be all of one-word texts
RARITY = 0.25  # a feature is worth its number of texts to the power of minus this
EXCHANGE_ROUNDS = 3


def cover(
    counts: Counts, lengths: np.ndarray, size: int
) -> tuple[list[int], list[int], np.ndarray]:
    """The chosen rows, how many features each adds, and which features none of them has.

    Each next row adds the most for its length, and rare features count for more, since the common
    ones come anyway. Then rows are exchanged for better ones. Once everything is covered, the same
    is done again with the rows that are left.
    """
    search = _Search(counts, lengths)
    rows: list[int] = []
    while len(rows) < size:
        search.restart(np.maximum(counts.texts_with, 1) ** -RARITY, [])
        chosen: list[int] = []
        while len(rows) + len(chosen) < size and (row := search.best()) is not None:
            chosen.append(search.take(row))
        search.restart(np.ones(counts.shape[1]), chosen)
        for _ in range(EXCHANGE_ROUNDS):
            chosen = list(map(search.exchanged, chosen))
        rows += chosen
    is_missing, added = counts.texts_with > 0, []
    for own in map(search.features, rows):
        added.append(int(np.count_nonzero(is_missing[own])))
        is_missing[own] = False
    return rows, added, is_missing


class _Search:
    """Keeps what each row would add, as rows are taken and given back."""

    def __init__(self, counts: Counts, lengths: np.ndarray) -> None:
        self._held = counts.to_scipy(np.ones(len(counts.rows)))
        self._holders = self._held.tocsc()
        self._is_free = np.diff(self._held.indptr) > 0
        self._costs = np.maximum(lengths, FREE_LENGTH * lengths[self._is_free].mean())

    def restart(self, weights: np.ndarray, chosen: list[int]) -> None:
        self._weights, self._times = weights, np.zeros(len(weights), np.int64)
        for row in chosen:
            self._times[self.features(row)] += 1
        self._gains = self._held @ (weights * (self._times == 0))

    def features(self, row: int) -> np.ndarray:
        return self._held.indices[self._held.indptr[row] : self._held.indptr[row + 1]]

    def best(self, least: float = 1e-6) -> int | None:
        """Of the rows that would add this much, the one that adds most for its length."""
        scores = np.where(self._is_free & (self._gains >= least), self._gains / self._costs, 0)
        return int(scores.argmax()) if scores.any() else None

    def take(self, row: int) -> int:
        self._change(row, 1)
        return row

    def exchanged(self, row: int) -> int:
        self._change(row, -1)
        other = self.best(max(self._gains[row], 1))
        return self.take(row if other is None else other)

    def _change(self, row: int, step: int) -> None:
        own = self.features(row)
        turned = own[self._times[own] == (step < 0)]
        self._times[own] += step
        self._gains -= step * (self._holders[:, turned] @ self._weights[turned])
        self._is_free[row] = step < 0
