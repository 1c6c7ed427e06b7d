"""Sums over features between texts, through the index and the compiled loops."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from textcomp.kernels import pairs
from textcomp.kernels.counts import Counts
from textcomp.kernels.index import Index, build_index
from textcomp.kernels.placement import Placement
from textcomp.kernels.terms import TermFunction, squared_gap, term_of
from textcomp.kernels.threads import blas_threads

# The share of texts from which a feature is cheaper as a dense strip than as a posting list.
NEAREST_FROM, TERM_FROM, BLAS_FROM = 0.15, 0.12, 0.27
NEAREST_TILE = 2048  # candidates whose sums stay in the processor's cache


@dataclass
class SparseSums:
    """Sums of a term over the features of pairs of texts. No `term` means squared gaps."""

    counts: Counts
    placement: Placement
    term: TermFunction | None
    defined: np.ndarray
    _indexes: dict[float, Index] = field(default_factory=dict, init=False)

    @property
    def values(self) -> np.ndarray:
        return self.placement.values

    def ready_for_blocks(self) -> AbstractContextManager[Any]:
        """Build what `block` needs before threads call it. BLAS keeps to one thread meanwhile."""
        return blas_threads(1 if self._matrix_index.strips else None)

    def ready_for_nearest(self) -> None:
        self._index(NEAREST_FROM)

    def block(self, rows: np.ndarray, among: range, is_upper: bool = False) -> np.ndarray:
        """The sums from some rows to a range of rows; `is_upper`, only to the later ones."""
        index, size = self._matrix_index, len(self.defined)
        job = self._job(index, rows, among, len(among), is_upper)
        strips = index.values[: index.strips * size].reshape(index.strips, size)
        if self.term and index.strips:
            out = np.zeros((len(rows) + pairs.TOGETHER - 1, len(among)))
            pairs.add_strips_by_block(
                index, job, _users(strips[:, rows]), out, work=self._work(rows)
            )
        else:
            out = (-2 * strips[:, rows].T) @ strips[:, among.start : among.stop]
        arguments = (index, self.placement.adjustments, job, out)
        if pairs.fill_matrix(*arguments, work=self._work(rows)) or not is_upper:
            pairs.check_matrix(*arguments, work=self._work(rows))
        return out[: len(rows)]

    def nearest(self, rows: np.ndarray, among: range, sums: np.ndarray, found: np.ndarray) -> None:
        """Fill in each row's least sums, and the other rows that have them."""
        index = self._index(NEAREST_FROM)
        job = self._job(index, rows, among, NEAREST_TILE, is_upper=False)
        pairs.find_nearest(
            index, self.placement.adjustments, job, sums, found, work=self._work(rows)
        )

    @property
    def _matrix_index(self) -> Index:
        return self._index(TERM_FROM if self.term else BLAS_FROM)

    def _index(self, dense_from: float) -> Index:
        if dense_from not in self._indexes:
            index = build_index(self.counts, self.values, self._alone(), dense_from)
            if self.placement.own is not None:
                index.own[:] = self.placement.own
            index.own[~self.defined] = np.nan
            self._indexes[dense_from] = index
        return self._indexes[dense_from]

    def _job(
        self, index: Index, rows: np.ndarray, among: range, tile: int, is_upper: bool
    ) -> pairs.Job:
        lengths = index.row_starts[rows + 1] - index.row_starts[rows]
        room = int(lengths.max() if is_upper else lengths.sum())
        cursors = (np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room))
        spread = np.zeros(len(index.list_starts))
        term = term_of(self.term or squared_gap)
        return pairs.Job(
            term, rows, among.start, among.stop, is_upper, _aligned(tile), *cursors, spread
        )

    def _alone(self) -> np.ndarray:
        if not self.term:
            return np.empty(0)
        parts = np.array_split(self.values, len(self.values) // 20_000 + 1)
        with np.errstate(all="ignore"):
            return np.concatenate([self.term(part, np.zeros_like(part)) for part in parts])

    def _work(self, rows: np.ndarray) -> float:
        """About how many steps the loops take for these rows."""
        if len(self.values) > 100_000:
            return np.inf
        visits = np.sum(self.counts.texts_with.astype(float) ** 2) - self.counts.shape[1]
        return len(rows) * (
            visits * (30 if self.term else 2) / len(self.defined) + 8 * len(self.defined)
        )

    def __getstate__(self) -> dict[str, Any]:
        """For a worker, which needs the index but not the database behind the spellings."""
        return self.__dict__ | {"counts": self.counts.without_spellings()}


class _PartSums(SparseSums):
    """Some of the features. It runs beside others, so it has no strips and calls no BLAS."""

    @property
    def _matrix_index(self) -> Index:
        return self._index(np.inf)


def upper_sums(
    counts: Counts, placement: Placement, term: TermFunction | None, defined: np.ndarray
) -> np.ndarray:
    """The sums for some of the features, above the diagonal, on this thread alone."""
    size = len(defined)
    sums = _PartSums(counts, placement, term, defined).block(
        np.arange(size), range(size), is_upper=True
    )
    return np.triu(sums, 1)


def _aligned(size: int) -> np.ndarray:
    """An empty array that starts on a cache line, so that no vector store straddles two."""
    spare = np.empty(size + 7)
    return spare[-spare.ctypes.data % 64 // 8 :][:size]


def _users(values: np.ndarray) -> np.ndarray:
    """For strips × rows: each strip with the rows that have it, in groups that spare rows fill."""
    missing = -np.count_nonzero(values, axis=1) % pairs.TOGETHER
    spare = np.arange(pairs.TOGETHER - 1) < missing[:, None]
    strips, rows = np.nonzero(np.hstack([values != 0, spare]))
    return np.column_stack([strips[:: pairs.TOGETHER], rows.reshape(-1, pairs.TOGETHER)])
