"""Counts kept by ranges of their n-grams' hashes, and distances summed one range at a time.

No array then holds all of a metric's counts. Ranges fit the cache, and can wait on disk.
"""

import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from textcomp.errors import blame
from textcomp.kernels.counts import Counts, row_sums
from textcomp.kernels.measure import Measure
from textcomp.kernels.numbering import by_hash_range, number_records, packed
from textcomp.kernels.placement import Placement, place, squared_lengths, unit_scales, vectors_of
from textcomp.kernels.space import PairDistances
from textcomp.kernels.sparse import upper_sums
from textcomp.kernels.threads import in_threads
from textcomp.ragged import Ragged

FEW_TEXTS = 300  # up to which summing by ranges is the quicker way
PART_ENTRIES = 200_000  # counts that are summed together


class RangedCounts:
    """The counts of some texts' n-grams, in memory or, given a `file`, on disk."""

    def __init__(
        self, texts: int, largest_term: int, ranges: int, file: Path | None = None
    ) -> None:
        self.largest_term, self.ranges, self._file = largest_term, ranges, file
        self.totals = np.zeros(texts)
        self._blocks: dict[
            tuple[int, int], Ragged
        ] = {}  # on disk, their offsets are places in the file
        self._entries = 0
        self._fields = 2  # of a record
        self._lock = threading.Lock()

    def add(
        self, number: tuple[int, int], rows: np.ndarray, keys: np.ndarray, counts: np.ndarray
    ) -> None:
        """Keep a block of entries, from any thread. Its `number` fixes the order of the sums."""
        payload = np.column_stack([rows, counts]).view(np.int64)[:, 0]
        block = by_hash_range(packed(keys, self.largest_term), payload, self.ranges)
        totals = row_sums(rows, counts, len(self.totals))
        with self._lock:
            self.totals += totals
            self._entries += len(rows)
            self._fields = block.values.shape[1]
            if self._file:
                with self._file.open("ab") as file:
                    size = block.values.itemsize * self._fields
                    places = file.tell() + size * block.offsets
                    file.write(block.values)
                block = Ragged(None, places)
            self._blocks[number] = block

    def sum(self, function: Callable[[Counts], np.ndarray]) -> np.ndarray:
        """The sum of a function of each part's counts, in a fixed order."""
        parts = in_threads(lambda ranges: function(self.of_ranges(ranges)), self._parts())
        total = next(parts)
        for part in parts:
            total += part
        return total

    def of_ranges(self, ranges: range) -> Counts:
        records = self._records(ranges)
        columns, width = number_records(records)
        rows, counts = np.ascontiguousarray(records.view(np.int32)[:, :2].T)
        shape = (len(self.totals), width)
        return Counts(shape, rows, columns, counts, np.ndarray.tolist, known_totals=self.totals)

    def __del__(self) -> None:
        if self._file:
            self._file.unlink(missing_ok=True)

    def _parts(self) -> list[range]:
        """The ranges were laid out before the counts were known, so small ones go together."""
        step = max(PART_ENTRIES * self.ranges // max(self._entries, 1), 1)
        return [range(n, min(n + step, self.ranges)) for n in range(0, self.ranges, step)]

    def _records(self, ranges: range) -> np.ndarray:
        blocks = [self._blocks[number] for number in sorted(self._blocks)]
        spans = [(block.offsets[ranges.start], block.offsets[ranges.stop]) for block in blocks]
        if not (self._file and blocks):
            parts = [block.values[a:b] for block, (a, b) in zip(blocks, spans, strict=True)]
            return np.concatenate([np.empty((0, self._fields), np.int64), *parts])
        held = bytearray()
        with self._file.open("rb", buffering=0) as file:
            for start, end in spans:
                file.seek(start)
                held += file.read(end - start)
        return np.frombuffer(held, np.int64).reshape(-1, self._fields)


class RangedSpace(PairDistances):
    """All pairs of texts under a separable measure."""

    def __init__(self, counts: RangedCounts, measure: Measure) -> None:
        super().__init__(measure, counts.totals)
        with blame(measure.name), np.errstate(all="ignore"):
            self._sums = _sums(counts, measure)

    def triangle(self) -> Iterator[tuple[range, np.ndarray]]:
        for rows in self._row_blocks():
            yield rows, self.finish(np.concatenate([self._sums[r, r + 1 :] for r in rows]))


def _sums(counts: RangedCounts, measure: Measure) -> np.ndarray:
    """The upper triangle. What depends on a whole text takes a pass of its own."""
    defined, form = counts.totals > 0, vectors_of(counts.of_ranges(range(0)), measure)
    scale = None
    if form.unit:
        scale = unit_scales(counts.sum(lambda c: squared_lengths(c, vectors_of(c, measure))))

    def placed(some: Counts) -> Placement:
        return place(some, replace(vectors_of(some, measure), relative=False), scale)

    def own_sums(some: Counts) -> np.ndarray:
        values, own, _ = placed(some)
        return some.per_row(values**2) if own is None else own

    sums = counts.sum(lambda some: upper_sums(some, placed(some), measure.term, defined))
    if not form.relative:
        return sums
    own = counts.sum(own_sums)
    both = own + own[:, None]
    return np.where(both > 0, sums / both, np.nan)
