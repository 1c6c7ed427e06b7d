"""From counted windows to the n-grams of every order, with the counts that Kneser-Ney uses."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from textcomp.kernels.threads import in_threads
from textcomp.language_models.model import Level
from textcomp.language_models.vocabulary import START
from textcomp.ragged import offsets_of

PART_ROWS = 150_000  # windows that are sorted together, so that they fit the processor's cache
MOST_PARTS = 250


@dataclass
class WindowCounts:
    """Blocks whose columns are a window's codes and then its count. A window may come again.

    `ids` gives the word id of each code. The blocks are used up when a model is made of them.
    """

    blocks: list[np.ndarray]
    ids: np.ndarray
    rows_by_code: np.ndarray  # how many columns end in each code


def counted_levels(counted: WindowCounts, size: int) -> tuple[list[Level], list[np.ndarray]]:
    """Each order's n-grams, and how many different words precede each, or its count if none can.

    Windows with different last words share no n-gram, so ranges of words are sorted apart.
    """
    rows = np.bincount(counted.ids, counted.rows_by_code, size)
    part_of = (np.cumsum(rows) - rows) // max(PART_ROWS, rows.sum() // MOST_PARTS + 1)
    _, starts, part_of = np.unique(part_of, return_index=True, return_inverse=True)
    ranges = list(pairwise([*starts.tolist(), size]))
    part_by_code = part_of.astype(np.uint8)[counted.ids]
    pieces: list[list[np.ndarray]] = [[] for _ in ranges]

    def split(_: int) -> None:
        block = counted.blocks.pop()
        parts = part_by_code.take(block[-2])
        block[:-1] = counted.ids.take(block[:-1])
        ends = np.bincount(parts, minlength=len(ranges)).cumsum()
        for own, places in zip(pieces, np.split(parts.argsort(kind="stable"), ends), strict=False):
            own.append(block.take(places, axis=1))

    def build(part: int) -> list[list[np.ndarray]]:
        windows, pieces[part] = np.hstack(pieces[part]), []
        return _part(windows, *ranges[part], size)

    list(in_threads(split, range(len(counted.blocks))))
    by_level = list(zip(*in_threads(build, range(len(ranges))), strict=True))
    levels: list[Level] = []
    counts = []
    while by_level:
        first, extensions, own = map(np.concatenate, zip(*by_level.pop(0), strict=True))
        levels.append(Level.of(first, extensions if levels else np.array([size])))
        counts.append(own)
    return levels, counts


def _part(windows: np.ndarray, low: int, high: int, size: int) -> list[list[np.ndarray]]:
    """For each order: first words, the extensions of each row one level down, and counts."""
    *columns, last, times = windows
    rows, places, bits = last.astype(np.int64) - low, np.arange(len(last)), size.bit_length()
    counts = np.bincount(rows, times, high - low).astype(np.int32)
    levels: list[list[np.ndarray]] = [[np.arange(low, high), np.zeros(1, np.int32), counts]]
    for column in columns[::-1]:
        rows <<= bits
        rows |= column.take(places)
        keys, places = _sorted_with(rows, places)
        is_new = _changes(keys)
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


def distinct(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`np.unique` with its inverse, for integers from 0, and several times as fast."""
    keys, places = _sorted_with(keys, np.arange(len(keys)))
    is_new = _changes(keys)
    inverse = np.empty(len(keys), np.int64)
    inverse[places] = np.cumsum(is_new) - 1
    return keys[is_new], inverse


def _sorted_with(keys: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both in the order of the keys. Sorting keys with their places packed in beats an argsort."""
    bits = int(places.max(initial=0)).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        order = keys.argsort()
        return keys[order], places[order]
    packed = keys << bits
    packed |= places
    packed.sort()
    return packed >> bits, packed & ((1 << bits) - 1)


def _changes(keys: np.ndarray) -> np.ndarray:
    is_new = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=is_new[1:])
    return is_new
