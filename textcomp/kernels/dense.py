"""Distances by a measure's `between`, with only a few texts dense at a time."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array

DENSE_CELLS = 1 << 20  # shares handed to the measure at once


@dataclass
class DenseDistances:
    """Distances between dense rows, through the same methods as `SparseSums`."""

    shares: "csr_array"
    between: Callable[[np.ndarray, np.ndarray], np.ndarray]
    defined: np.ndarray

    def ready_for_blocks(self) -> AbstractContextManager[None]:
        return nullcontext()

    def ready_for_nearest(self) -> None:
        """Nothing is indexed."""

    def block(self, rows: np.ndarray, among: range, is_upper: bool = False) -> np.ndarray:
        out = np.empty((len(rows), len(among)))
        step = max(1, DENSE_CELLS // max(1, self.shares.shape[1]))
        for first in range(0, len(among), step):
            some = among[first : first + step]
            q = self.shares[some.start : some.stop].toarray()
            q.flags.writeable = False
            for place, row in enumerate(rows):
                p = np.broadcast_to(self.shares[row : row + 1].toarray(), q.shape)
                with np.errstate(all="ignore"):
                    out[place, first : first + step] = np.reshape(self.between(p, q), len(q))
        out[~self.defined[rows]] = out[:, ~self.defined[among.start : among.stop]] = np.nan
        return out

    def nearest(self, rows: np.ndarray, among: range, least: np.ndarray, found: np.ndarray) -> None:
        distances = self.block(rows, among)
        distances[rows[:, None] == np.array(among)] = np.nan
        order = np.argsort(distances, axis=1, kind="stable")[:, : found.shape[1]]
        least[:], found[:] = np.take_along_axis(distances, order, axis=1), order + among.start
