"""Gives each distinct n-gram a column number, exactly: keys are compared, never just hashed.

Entries are first grouped into ranges of their key's hash, so that each range's table stays in the
processor's cache, and ranges can be numbered side by side.
"""

from collections.abc import Sequence

import numpy as np

from textcomp.kernels.jit import compiled, inlined
from textcomp.kernels.threads import in_threads
from textcomp.ragged import Ragged

RANGE_ENTRIES = 60_000
MOST_RANGES = 256
BLOCK_ENTRIES = 250_000


def range_count(entries: int) -> int:
    return min(entries // RANGE_ENTRIES + 1, MOST_RANGES)


def by_hash_range(keys: Sequence[np.ndarray], others: Sequence[np.ndarray], ranges: int) -> Ragged:
    """A row for each range, with a record for each of its entries: the key, then `others`."""
    columns = np.array([*keys, *others], np.int32)
    grouped = Ragged(np.empty(columns.shape[::-1], np.int32), np.zeros(ranges + 1, np.int64))
    chosen = np.empty(columns.shape[1], np.int32)
    _group(columns, len(keys), chosen, grouped.values, grouped.offsets, work=4 * columns.size)
    return grouped


def number_records(records: np.ndarray, order: int) -> tuple[np.ndarray, int]:
    """A number for each record by its first `order` fields, and how many differ."""
    table = np.full(1 << (2 * len(records)).bit_length(), -1, np.int32)
    numbers = np.empty(len(records), np.int32)
    return numbers, int(_number(records, order, table, numbers, work=4 * records.size))


def number_keys(keys: np.ndarray) -> tuple[np.ndarray, int]:
    """A number for each column of `keys` (one row per place in the n-gram), and how many differ."""
    order, size = keys.shape
    if order == 1 or not size:
        present = np.zeros(keys.max(initial=0) + 1, bool)
        present[keys[0]] = True
        return (np.cumsum(present, dtype=np.int32) - 1)[keys[0]], int(present.sum())
    ranges, numbers, width = range_count(size), np.empty(size, np.int32), 0

    def group(start: int) -> Ragged:
        places = np.arange(start, min(start + BLOCK_ENTRIES, size), dtype=np.int32)
        return by_hash_range(list(keys[:, start : start + BLOCK_ENTRIES]), [places], ranges)

    def number(chosen: int) -> tuple[np.ndarray, np.ndarray, int]:
        records = np.concatenate([block.row(chosen) for block in blocks])
        return records[:, order].astype(np.intp), *number_records(records, order)

    blocks = list(in_threads(group, range(0, size, BLOCK_ENTRIES)))
    for places, found, distinct in in_threads(number, range(ranges)):
        numbers[places] = found + width
        width += distinct
    return numbers, width


@inlined
def _mix(state: int, key: int) -> int:
    """31 well-mixed bits, without overflow."""
    mixed = (key & 0x7FFFFFFF) * 0x5BD1E995 + state * 0x2545F491
    return (mixed ^ mixed >> 29) & 0x7FFFFFFF


@compiled
def _group(
    columns: np.ndarray, order: int, chosen: np.ndarray, records: np.ndarray, offsets: np.ndarray
) -> None:
    fields, size = columns.shape
    for entry in range(size):
        state = 0
        for place in range(order):
            state = _mix(state, int(columns[place, entry]))
        chosen[entry] = state * (len(offsets) - 1) >> 31
        offsets[np.uint32(chosen[entry])] += 1
    for row in range(1, len(offsets)):
        offsets[row] += offsets[row - 1]
    # Filling each range from its end turns the ends into starts.
    for entry in range(size - 1, -1, -1):
        offsets[np.uint32(chosen[entry])] -= 1
        at = np.uint64(offsets[np.uint32(chosen[entry])])
        for field in range(fields):
            records[at, field] = columns[field, np.uint64(entry)]


@compiled
def _number(records: np.ndarray, order: int, table: np.ndarray, numbers: np.ndarray) -> int:
    """`table` holds the first record with each key."""
    mask, found = len(table) - 1, 0
    for entry in range(len(records)):
        slot = 1  # another hash than that of the range
        for place in range(order):
            slot = _mix(slot, int(records[entry, place]))
        while True:
            slot &= mask
            first = table[np.uint64(slot)]
            if first < 0:
                table[np.uint64(slot)], numbers[entry] = entry, found
                found += 1
                break
            differs = 0
            for place in range(order):
                differs |= records[np.uint32(first), place] ^ records[entry, place]
            if not differs:
                numbers[entry] = numbers[np.uint32(first)]
                break
            slot += 1
    return found
