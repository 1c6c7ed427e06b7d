"""Distances between the rows of a count matrix, under any measure."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from textcomp.errors import blame
from textcomp.kernels import pairs
from textcomp.kernels.counts import Counts
from textcomp.kernels.dense import DenseDistances
from textcomp.kernels.measure import Measure, Vectors
from textcomp.kernels.sparse import SparseSums
from textcomp.kernels.threads import in_threads, thread_count

BLOCK_CELLS = 1 << 19  # distances computed in one step
NEAREST_ROWS = 256

Rows = Sequence[int] | np.ndarray
Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]


class Space:
    """Texts under a measure. A text with no features is at distance NaN from every text."""

    def __init__(self, counts: Counts, measure: Measure) -> None:
        self.counts, self.measure, self.size = counts, measure, counts.shape[0]
        self.defined = counts.totals > 0
        self._engine: SparseSums | DenseDistances
        with blame(measure.name), np.errstate(all="ignore"):
            self.vectors = measure.vectors(counts) if measure.vectors else Vectors(counts.shares)
            self.values, own, placing = _placed(counts, self.vectors)
        self.scale = placing.scale  # text i is the vector values[i] - scale[i] * centre
        if measure.between:
            shares = counts.to_scipy(self.values)
            self._engine = DenseDistances(shares, measure.between, self.defined)
        else:
            self._engine = SparseSums(counts, self.values, measure.term, placing, own, self.defined)

    @property
    def is_euclidean(self) -> bool:
        """Whether the distances are those between the texts' vectors, times a constant."""
        measure, probe = self.measure, np.array([0.25, 1.0, 4.0])
        is_adjusted = self.vectors.own is not None or self.vectors.scales is not None
        if measure.between or measure.term or is_adjusted or self.vectors.relative:
            return False
        finished = self.finish(probe.copy())
        return bool(np.allclose(finished, finished[1] * np.sqrt(probe)))

    def finish(self, sums: np.ndarray) -> np.ndarray:
        """Distances from sums."""
        if self.measure.between:
            return sums
        np.maximum(sums, 0, out=sums)
        with blame(self.measure.name):
            return self.measure.finish(sums) if self.measure.finish else sums

    def vector(self, row: int) -> np.ndarray:
        """One text as a dense vector."""
        entries = self.counts.rows == row
        centre = self.vectors.centre
        dense = np.zeros(self.counts.shape[1]) if centre is None else -self.scale[row] * centre
        dense[self.counts.columns[entries]] += self.values[entries]
        return dense

    def parts(self, a: int, b: int) -> np.ndarray:
        """Each feature's part of the sum for two texts. For `between`, its distance by itself."""
        p, q, measure = self.vector(a), self.vector(b), self.measure
        with blame(measure.name), np.errstate(all="ignore"):
            if measure.between:
                parts = measure.between(p[:, None], q[:, None])
            else:
                parts = (measure.term or pairs.squared_gap)(p, q)
        return np.where(np.isclose(p, q, rtol=1e-11, atol=0), 0, np.nan_to_num(parts))

    def triangle(self) -> Iterator[tuple[range, np.ndarray]]:
        """Blocks of rows, each with its distances to the later rows, one row after another."""

        def block(rows: range) -> tuple[range, np.ndarray]:
            sums = self._engine.block(np.array(rows), range(rows.start, self.size), is_upper=True)
            later = np.concatenate([sums[r, r + 1 :] for r in range(len(rows))])
            return rows, self.finish(later)

        step = max(1, min(max(32, BLOCK_CELLS // self.size), self.size // 8))
        blocks = [range(n, min(n + step, self.size)) for n in range(0, self.size, step)]
        yield from self._in_parallel(block, blocks)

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

        `mapper` runs the blocks; `Session.map` can send them to a cluster.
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


def _placed(
    counts: Counts, vectors: Vectors
) -> tuple[np.ndarray, np.ndarray | None, pairs.Placing]:
    """The scaled values; each text's squared length, unless it is just theirs; and the rest.

    Centring never makes a vector dense: it adds lean(i) scale(j) + scale(i) lean(j) to a sum.
    """
    values, size = np.ascontiguousarray(vectors.values, float), counts.shape[0]
    scale, along, length, own = np.ones(size), np.zeros(size), 0.0, None
    if vectors.centre is not None:
        along = counts.per_row(values * vectors.centre[counts.columns])
        length = float(np.sum(vectors.centre**2))
    if vectors.centre is not None or vectors.unit:
        squares = counts.per_row(values**2)
        own = squares - 2 * along + length
        if vectors.unit:
            has_direction = own > 1e-12 * (squares + length)
            scale = np.where(has_direction, own, np.inf) ** -0.5
            values, own = values * scale[counts.rows], has_direction * 1.0
    placing = pairs.Placing(
        scale,
        scale * (2 * along - length),
        np.ones(size) if vectors.scales is None else np.array(vectors.scales, float),
        is_centred=vectors.centre is not None,
        is_relative=vectors.relative,
        is_stretched=vectors.scales is not None,
        can_recompute=vectors.own is None,
    )
    return values, own if vectors.own is None else vectors.own, placing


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
