"""From counted windows to the n-grams of every order, with the counts that Kneser-Ney uses."""

from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from textcomp.kernels.threads import in_threads
from textcomp.language_models.model import Level
from textcomp.language_models.sorting import changes, sorted_with
from textcomp.language_models.vocabulary import START
from textcomp.ragged import offsets_of

PART_ROWS = 150_000  # windows that are sorted together, so that they fit the processor's cache
MOST_PARTS = 250


@dataclass
class WindowCounts:
    """Each column of `table` is a window's codes and then its count. A window may come again.

    `ids` gives the word id of each code. Making a model takes the table away.
    """

    table: np.ndarray
    ids: np.ndarray
    ending_in: np.ndarray  # how many columns end in each code


def counted_levels(counted: WindowCounts, size: int) -> tuple[list[Level], list[np.ndarray]]:
    """Each order's n-grams, and how many different words precede each, or its count if none can.

    Windows with different last words share no n-gram, so ranges of words are sorted apart.
    """
    table, counted.table = counted.table, np.zeros(0)
    rows = np.bincount(counted.ids, counted.ending_in, size)
    part_of = (np.cumsum(rows) - rows) // max(PART_ROWS, rows.sum() // MOST_PARTS + 1)
    _, lows, part_of = np.unique(part_of, return_index=True, return_inverse=True)
    ranges = list(pairwise([*lows.tolist(), size]))
    part_by_code = part_of.astype(np.uint8)[counted.ids]

    def split(start: int) -> list[np.ndarray]:
        block = table[:, start : start + PART_ROWS]
        parts = part_by_code.take(block[-2])
        order = parts.argsort(kind="stable")
        for codes in block[:-1]:
            codes[:] = counted.ids.take(codes.take(order))
        block[-1] = block[-1].take(order)
        return np.split(block, np.bincount(parts, minlength=len(ranges)).cumsum(), axis=1)

    def build(part: int) -> list[list[np.ndarray]]:
        return _part(np.hstack([own[part] for own in pieces]), *ranges[part], size)

    pieces = list(in_threads(split, range(0, table.shape[1] + 1, PART_ROWS)))
    # Pages that are never written take no memory.
    columns = [[_Column(table.shape[1] + size) for _ in range(3)] for _ in table[1:]]
    for built in in_threads(build, range(len(ranges))):
        for column, values in zip(chain(*columns), chain(*built), strict=True):
            column.extend(values)
    pieces, table = [], counted.table
    levels: list[Level] = []
    for first, extensions, _ in columns:
        levels.append(Level.of(first.taken(), extensions.taken() if levels else np.array([size])))
    return levels, [counts.taken() for *_, counts in columns]


class _Column:
    """An array that is filled piece by piece, so that no piece need be kept."""

    def __init__(self, most: int) -> None:
        self.values, self.used = np.empty(most, np.int32), 0

    def extend(self, values: np.ndarray) -> None:
        self.values[self.used : self.used + len(values)] = values
        self.used += len(values)

    def taken(self) -> np.ndarray:
        values, self.values = self.values[: self.used], np.zeros(0, np.int32)
        return values


def _part(windows: np.ndarray, low: int, high: int, size: int) -> list[list[np.ndarray]]:
    """For each order: first words, the extensions of each row one level down, and counts."""
    *columns, last, times = windows
    rows, places, bits = last.astype(np.int64) - low, np.arange(len(last)), size.bit_length()
    counts = np.bincount(rows, times, high - low).astype(np.int32)
    levels: list[list[np.ndarray]] = [[np.arange(low, high), np.zeros(0, np.int32), counts]]
    for column in columns[::-1]:
        rows <<= bits
        rows |= column.take(places)
        keys, places = sorted_with(rows, places)
        is_new = changes(keys)
        starts = np.flatnonzero(is_new)
        first = keys.astype(np.int32) & ((1 << bits) - 1)
        extensions = np.bincount(keys.take(starts) >> bits, minlength=len(counts)).astype(np.int32)
        np.copyto(counts, extensions, where=extensions > 0)
        sums = offsets_of(times.take(places))
        counts = np.diff(sums.take(starts), append=sums[-1]).astype(np.int32)
        levels.append([first.take(starts), extensions, counts])
        inside = first != START
        rows, places = (is_new.cumsum() - 1)[inside], places[inside]
    return levels
