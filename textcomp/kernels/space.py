"""Distances between the rows of a count matrix, under any measure."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from textcomp.errors import blame
from textcomp.kernels.counts import Counts
from textcomp.kernels.dense import DenseDistances
from textcomp.kernels.measure import Measure
from textcomp.kernels.placement import centres_of, place, vectors_of
from textcomp.kernels.sparse import SparseSums
from textcomp.kernels.terms import squared_gap
from textcomp.kernels.threads import in_threads, thread_count

BLOCK_CELLS = 1 << 19  # distances computed in one step
NEAREST_ROWS = 256

Rows = Sequence[int] | np.ndarray
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]


class PairDistances(ABC):
    """The distances between all pairs of texts. One with no features is at NaN from every text."""

    def __init__(self, measure: Measure, totals: np.ndarray) -> None:
        self.measure, self.totals = measure, totals
        self.defined, self.size = totals > 0, len(totals)

    @abstractmethod
    def triangle(self) -> Iterator[tuple[range, np.ndarray]]:
        """Blocks of rows, each with its distances to the later rows, one row after another."""

    def finish(self, sums: np.ndarray) -> np.ndarray:
        """Distances from sums."""
        if self.measure.between:
            return sums
        np.maximum(sums, 0, out=sums)
        with blame(self.measure.name):
            return self.measure.finish(sums) if self.measure.finish else sums

    def condensed(self) -> np.ndarray:
        """Every pair once, in scipy's order."""
        distances, done = np.empty(self.size * (self.size - 1) // 2), 0
        for _, block in self.triangle():
            distances[done : done + len(block)] = block
            done += len(block)
        return distances

    def matrix(self) -> np.ndarray:
        """The square matrix."""
        matrix = np.empty((self.size, self.size))
        for rows, block in self.triangle():
            ends = np.cumsum([self.size - 1 - row for row in rows])
            for row, later in zip(rows, np.split(block, ends[:-1]), strict=True):
                matrix[row, row + 1 :] = later
            band = slice(rows.start, rows.stop)
            corner = np.triu(matrix[band, band], 1)
            matrix[band, band] = corner + corner.T
            matrix[rows.stop :, band] = matrix[band, rows.stop :].T
        np.fill_diagonal(matrix, np.where(self.defined, 0, np.nan))
        return matrix

    def _row_blocks(self) -> list[range]:
        step = max(1, min(max(32, BLOCK_CELLS // self.size), self.size // 8))
        return [range(n, min(n + step, self.size)) for n in range(0, self.size, step)]


class Space(PairDistances):
    """Texts under a measure: their distances, nearest neighbours and vectors."""

    def __init__(self, counts: Counts, measure: Measure) -> None:
        self.counts = counts = measure.narrowed(counts)
        super().__init__(measure, counts.totals)
        self._engine: SparseSums | DenseDistances
        with blame(measure.name), np.errstate(all="ignore"):
            self.vectors = vectors_of(counts, measure)
            placement = place(counts, self.vectors)
        # Text i is the vector values[i] - scale[:, i] @ centres.
        self.values, self.scale = placement.values, placement.adjustments.scale
        self.centres = centres_of(counts, self.vectors)
        if measure.between:
            shares = counts.to_scipy(self.values)
            self._engine = DenseDistances(shares, measure.between, self.defined)
        else:
            self._engine = SparseSums(counts, placement, measure.term, self.defined)

    @property
    def is_euclidean(self) -> bool:
        """Whether the distances are those between the texts' vectors, times a constant."""
        measure, probe = self.measure, np.array([0.25, 1.0, 4.0])
        is_adjusted = self.vectors.own is not None or self.vectors.scales is not None
        if measure.between or measure.term or is_adjusted or self.vectors.relative:
            return False
        finished = self.finish(probe.copy())
        return bool(np.allclose(finished, finished[1] * np.sqrt(probe)))

    def vector(self, row: int) -> np.ndarray:
        """One text as a dense vector."""
        entries = self.counts.rows == row
        dense = -self.scale[:, row] @ self.centres
        dense[self.counts.columns[entries]] += self.values[entries]
        return dense

    def parts(self, a: int, b: int) -> np.ndarray:
        """Each feature's part of the sum for two texts. For `between`, its distance by itself."""
        p, q, measure = self.vector(a), self.vector(b), self.measure
        with blame(measure.name), np.errstate(all="ignore"):
            if measure.between:
                parts = measure.between(p[:, None], q[:, None])
            else:
                parts = (measure.term or squared_gap)(p, q)
        return np.where(np.isclose(p, q, rtol=1e-11, atol=0), 0, np.nan_to_num(parts))

    def triangle(self) -> Iterator[tuple[range, np.ndarray]]:
        def block(rows: range) -> tuple[range, np.ndarray]:
            sums = self._engine.block(np.array(rows), range(rows.start, self.size), is_upper=True)
            later = np.concatenate([sums[r, r + 1 :] for r in range(len(rows))])
            return rows, self.finish(later)

        yield from self._in_parallel(block, self._row_blocks())

    def between(self, rows: Rows, others: Rows) -> np.ndarray:
        """The distances from each of `rows` to each of `others`."""
        rows, others = np.asarray(rows, np.int64), np.asarray(others, np.int64)
        if not len(rows) or not len(others):
            return np.empty((len(rows), len(others)))
        low, high = int(others.min()), int(others.max()) + 1

        def block(some: np.ndarray) -> np.ndarray:
            return self.finish(self._engine.block(some, range(low, high))[:, others - low])

        blocks = np.array_split(rows, min(len(rows), 2 + len(rows) * (high - low) // BLOCK_CELLS))
        return np.concatenate(list(self._in_parallel(block, blocks)))

    def nearest(
        self,
        k: int,
        rows: Rows | None = None,
        among: range | None = None,
        mapper: Mapper = in_threads,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each row's `k` nearest other rows and their distances, exactly; -1 and NaN past the last.

        `mapper` runs the blocks; `Runtime.map` can send them to a cluster.
        """
        rows = np.arange(self.size) if rows is None else np.asarray(rows, np.int64)
        among = range(self.size) if among is None else among
        search = partial(_search, self._engine, max(1, min(k, len(among))), among)
        count = min(len(rows), max(2 * thread_count(), min(64, len(rows) // NEAREST_ROWS)))
        with blame(self.measure.name):
            self._engine.ready_for_nearest()
            found, sums = zip(*mapper(search, np.array_split(rows, max(count, 1))), strict=True)
        return np.concatenate(found), self.finish(np.concatenate(sums))

    def _in_parallel(self, block: Callable[[Any], Any], blocks: list) -> Iterator[Any]:
        with blame(self.measure.name), self._engine.ready_for_blocks():
            yield from in_threads(block, blocks)


def _search(
    engine: SparseSums | DenseDistances, k: int, among: range, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    sums, found = np.full((len(rows), k), np.inf), np.full((len(rows), k), -1)
    for first in range(0, len(rows), NEAREST_ROWS):
        part = slice(first, first + NEAREST_ROWS)
        engine.nearest(rows[part], among, sums[part], found[part])
    is_missing = ~np.isfinite(sums)
    found[is_missing], sums[is_missing] = -1, np.nan
    return found, sums
