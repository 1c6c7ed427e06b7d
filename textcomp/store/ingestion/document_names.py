"""The documents that one input has named so far, in little memory."""

from collections.abc import Sequence
from itertools import count, repeat

import numpy as np

HELD_NAMES = 100_000


class SeenNames:
    """Numbers names from 0. Older ones are known by two hashes, in sorted runs of doubling size."""

    def __init__(self) -> None:
        self._recent: dict[str, int] = {}
        self._runs: list[np.ndarray] = []  # rows of first hashes, second hashes and numbers
        self._count = 0

    def find(self, names: Sequence[str]) -> list[int]:
        """The number of each name, or -1."""
        numbers = list(map(self._recent.get, names, repeat(-1)))
        hashes = np.fromiter(map(hash, names if self._runs else ()), np.int64)
        hashes = hashes[order := np.argsort(hashes)]  # in order, the search stays in the cache
        for firsts, seconds, known in self._runs:
            places = np.searchsorted(firsts, hashes).clip(max=len(firsts) - 1)
            is_found = firsts[places] == hashes
            for row, place in zip(order[is_found].tolist(), places[is_found].tolist(), strict=True):
                if seconds[place] == hash(names[row] + "\0"):
                    numbers[row] = int(known[place])
        return numbers

    def add(self, names: Sequence[str]) -> None:
        """Number some new names."""
        if len(self._recent) >= HELD_NAMES:
            self._spill()
        self._recent.update(zip(names, count(self._count)))
        self._count += len(names)

    def _spill(self) -> None:
        names = self._recent
        columns = (map(hash, names), (hash(name + "\0") for name in names), names.values())
        run = np.stack([np.fromiter(column, np.int64, len(names)) for column in columns])
        while self._runs and self._runs[-1].shape[1] <= run.shape[1]:
            run = np.hstack([self._runs.pop(), run])
        self._runs.append(run.take(np.argsort(run[0]), axis=1))
        self._recent = {}
