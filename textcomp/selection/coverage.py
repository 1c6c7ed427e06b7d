"""Set cover: the few texts that together hold most kinds of a feature."""

import numpy as np

from textcomp.kernels.counts import Counts
from textcomp.ragged import row_places

FREE_LENGTH = 2.5  # times the mean; otherwise the choice would be all of one-word texts
RARITY = 0.25  # a feature is worth its number of texts to the power of minus this
EXCHANGE_ROUNDS = 3
ANNEALING_ROUNDS = 300
ANNEALING_WORK = 150_000_000  # rows looked at in all, so that a large pool gets fewer rounds
TEMPERATURES = (0.35, 0.2)  # at the start and the end, in features


def cover(
    counts: Counts, lengths: np.ndarray, size: int
) -> tuple[list[int], list[int], np.ndarray]:
    """The chosen rows, how many features each adds, and which features none of them has.

    Each next row adds the most for its length, and rare features count for more, since the common
    ones come anyway. Then rows are exchanged for better ones, at last by simulated annealing. Once
    everything is covered, the same is done again with the rows that are left.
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
        rows += search.annealed(chosen) if len(rows) + len(chosen) == size else chosen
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

    def annealed(self, chosen: list[int]) -> list[int]:
        """The choice that holds most, among those met in exchanges that may also lose a little."""
        best, most, chosen = chosen, np.count_nonzero(self._times), list(chosen)
        if not self._gains.any():
            return best
        work = 5_000 + len(self._costs) + self._held.nnz // 20
        steps = min(ANNEALING_ROUNDS * len(chosen), ANNEALING_WORK // work)
        random, worth = np.random.default_rng(0), self._costs.min() / self._costs
        for step, temperature in enumerate(np.linspace(*TEMPERATURES, steps).tolist()):
            self._change(chosen[place := step % len(chosen)], -1)
            scores = np.where(self._is_free, self._gains * worth, -np.inf) / temperature
            likely = np.flatnonzero(scores > scores.max() - 8)
            drawn = (scores[likely] + random.gumbel(size=len(likely))).argmax()
            chosen[place] = self.take(int(likely[drawn]))
            if (count := np.count_nonzero(self._times)) > most:
                best, most = list(chosen), count
        return best

    def _change(self, row: int, step: int) -> None:
        own = self.features(row)
        turned = own[self._times[own] == (step < 0)]
        self._times[own] += step
        offsets = self._holders.indptr
        changes = (step * self._weights[turned]).repeat(offsets[turned + 1] - offsets[turned])
        np.subtract.at(self._gains, self._holders.indices[row_places(offsets, turned)], changes)
        self._is_free[row] = step < 0
