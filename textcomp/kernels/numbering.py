"""Gives each distinct n-gram a column number, exactly: keys are compared, never just hashed."""

from functools import partial
from itertools import pairwise

import numpy as np

from textcomp.kernels.jit import compiled, inlined
from textcomp.kernels.threads import in_threads, thread_count

PARTITION = 30_000  # keys numbered together, so that their table stays in the processor's cache


def number_keys(keys: np.ndarray) -> tuple[np.ndarray, int]:
    """A number for each column of `keys` (one row per place in the n-gram), and how many differ."""
    if len(keys) == 1 or not keys.size:
        present = np.zeros(keys.max(initial=0) + 1, bool)
        present[keys[0]] = True
        return (np.cumsum(present, dtype=np.int32) - 1)[keys[0]], int(present.sum())
    # As many places as fit one 62-bit integer are numbered at a time.
    shift = max(int(keys.max()).bit_length(), 1)
    numbers, width, done = keys[0], 1 << shift, 1
    while done < len(keys):
        places = (62 - (width - 1).bit_length()) // shift
        numbers, width = _number_packed(numbers, keys[done : done + places], shift)
        done += places
    return numbers, width


def _number_packed(first: np.ndarray, rest: np.ndarray, shift: int) -> tuple[np.ndarray, int]:
    """Group the keys by their hash, number each group, and hand the numbers back in key order."""
    size = len(first)
    partitions = size // PARTITION + 1
    edges = np.linspace(0, size, min(thread_count(), partitions) + 1).astype(int)
    slices = [slice(*pair) for pair in pairwise(edges)]
    grouped, places = np.empty(size, np.int64), np.empty(size, np.int32)
    sizes = np.zeros((len(slices), partitions), np.int64)

    def group(cursors: np.ndarray, is_counting: bool, part: int) -> None:
        for start in range(slices[part].start, slices[part].stop, PARTITION):
            block = slice(start, min(start + PARTITION, slices[part].stop))
            packed = first[block].astype(np.int64)
            for row in rest:
                packed <<= shift
                packed |= row[block]
            _group(packed, cursors[part], is_counting, grouped, places[block], work=3 * size)

    list(in_threads(partial(group, sizes, True), range(len(slices))))
    cursors = (np.cumsum(sizes.T) - sizes.T.ravel()).reshape(partitions, -1).T.copy()
    starts = np.append(cursors[0], size)
    list(in_threads(partial(group, cursors, False), range(len(slices))))

    def number(partition: int) -> int:
        members = grouped[starts[partition] : starts[partition + 1]]
        table = np.full(1 << (2 * len(members)).bit_length(), -1, np.int32)
        return _number(members, table, np.empty_like(members), work=4 * size)

    width = 0
    for partition, distinct in enumerate(in_threads(number, range(partitions))):
        grouped[starts[partition] : starts[partition + 1]] += width
        width += int(distinct)

    def hand_back(part: slice) -> None:
        for start in range(part.start, part.stop, PARTITION):
            block = places[start : min(start + PARTITION, part.stop)]
            block[:] = grouped.take(block)

    list(in_threads(hand_back, slices))
    return places, width


@inlined
def _mix(key: int) -> int:
    """31 well-mixed bits, without overflow."""
    mixed = (key & 0x7FFFFFFF) * 0x5BD1E995 + (key >> 31) * 0x2545F491
    return ((mixed ^ mixed >> 29) & 0x7FFFFFFF) * 0x9E3779B1 >> 29 & 0x7FFFFFFF


@compiled
def _group(
    keys: np.ndarray,
    cursors: np.ndarray,
    is_counting: bool,
    grouped: np.ndarray,
    places: np.ndarray,
) -> None:
    """Advance each key's partition's cursor and, unless only counting, put the key there."""
    for entry in range(len(keys)):
        partition = np.uint64(_mix(int(keys[entry])) * len(cursors) >> 31)
        if not is_counting:
            places[entry] = cursors[partition]
            grouped[np.uint64(cursors[partition])] = keys[entry]
        cursors[partition] += 1


@compiled
def _number(keys: np.ndarray, table: np.ndarray, distinct: np.ndarray) -> int:
    """Replace each key by its number, and return how many differ."""
    mask, found = len(table) - 1, 0
    for entry in range(len(keys)):
        key = int(keys[entry])
        slot = _mix(key) & mask
        number = int(table[np.uint64(slot)])
        while number >= 0 and distinct[np.uint64(number)] != key:
            slot = (slot + 1) & mask
            number = int(table[np.uint64(slot)])
        if number < 0:
            table[np.uint64(slot)] = number = found
            distinct[np.uint64(found)] = key
            found += 1
        keys[entry] = number
    return found
