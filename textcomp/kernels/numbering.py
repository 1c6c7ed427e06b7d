"""Gives each distinct n-gram a column number, exactly: keys are compared, never just hashed.

Entries are first grouped into ranges of their key's hash, so that each range's table stays in the
processor's cache, and ranges can be numbered side by side.
"""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from textcomp.kernels.hashing import stirred
from textcomp.kernels.jit import compiled
from textcomp.kernels.threads import in_threads
from textcomp.ragged import Ragged

RANGE_ENTRIES = 50_000
MOST_RANGES = 256
BLOCK_ENTRIES = 100_000


def range_count(entries: int) -> int:
    return min(entries // RANGE_ENTRIES + 1, MOST_RANGES)


def packed(keys: Sequence[np.ndarray] | np.ndarray, largest: int) -> list[np.ndarray]:
    """Keys, with a row for each place in the n-gram, in as few 63-bit words as hold them."""
    bits, words = max(largest.bit_length(), 1), []
    for start in range(0, len(keys), 63 // bits):
        words.append(word := keys[start].astype(np.int64))
        for place in keys[start + 1 : start + 63 // bits]:
            word <<= bits
            word |= place
    return words


def unpacked(words: Sequence[np.ndarray], order: int, largest: int) -> list[np.ndarray]:
    """The places of the keys that were `packed`."""
    bits, places = max(largest.bit_length(), 1), list[np.ndarray]()
    for word in words:
        shifts = range(bits * (min(63 // bits, order - len(places)) - 1), -1, -bits)
        places += [(word >> shift).astype(np.int32) & (1 << bits) - 1 for shift in shifts]
    return places


def by_hash_range(words: Sequence[np.ndarray], payload: np.ndarray, ranges: int) -> Ragged:
    """A row for each range, with a record for each of its entries: the payload, then the key."""
    columns = np.array([payload, *words], np.int64)
    grouped = Ragged(np.empty(columns.shape[::-1], np.int64), np.zeros(ranges + 1, np.int64))
    chosen = (_hashes(words) >> np.uint64(48)) * np.uint64(ranges) >> np.uint64(16)
    _group(columns, chosen, grouped.values, grouped.offsets, work=4 * columns.size)
    return grouped


def number_records(records: np.ndarray) -> tuple[np.ndarray, int]:
    """A number for each record's key, and how many differ."""
    bits = (4 * len(records)).bit_length()
    slots = _hashes(list(records.T[1:])) >> np.uint64(48 - bits) & np.uint64((1 << bits) - 1)
    table, numbers = np.full(1 << bits, -1, np.int32), np.empty(len(records), np.int32)
    return numbers, int(_number(records, slots, table, numbers, work=4 * records.size))


def number_keys(keys: np.ndarray) -> tuple[np.ndarray, int]:
    """A number for each column of `keys` (one row per place in the n-gram), and how many differ."""
    (order, size), largest = keys.shape, int(keys.max(initial=0))
    if order == 1 or not size:
        present = np.zeros(largest + 1, bool)
        present[keys[0]] = True
        return (np.cumsum(present, dtype=np.int32) - 1)[keys[0]], int(present.sum())
    ranges, numbers, width = range_count(size), np.empty(size, np.int32), 0

    def group(start: int) -> Ragged:
        words = packed(keys[:, start : start + BLOCK_ENTRIES], largest)
        return by_hash_range(words, np.arange(start, start + len(words[0])), ranges)

    def number(chosen: int) -> tuple[np.ndarray, np.ndarray, int]:
        records = np.concatenate([block.row(chosen) for block in blocks])
        return records[:, 0], *number_records(records)

    blocks = list(in_threads(group, range(0, size, BLOCK_ENTRIES)))
    for places, found, distinct in in_threads(number, range(ranges)):
        numbers[places] = found + width
        width += distinct
    return numbers, width


def _hashes(words: Sequence[np.ndarray]) -> np.ndarray:
    """The top 16 bits choose a range, and the next ones a slot in its table."""
    return reduce(stirred, (word.view(np.uint64) for word in words), np.zeros(1, np.uint64))


@compiled
def _group(columns: np.ndarray, chosen: np.ndarray, records: np.ndarray, ends: np.ndarray) -> None:
    for entry in range(len(chosen)):
        ends[chosen[entry]] += 1
    for row in range(1, len(ends)):
        ends[row] += ends[row - 1]
    # Filling each range from its end turns the ends into starts.
    for step in range(len(chosen)):
        last = np.uint64(len(chosen) - 1 - step)
        ends[chosen[last]] -= 1
        at = np.uint64(ends[chosen[last]])
        records[at, 0], records[at, 1] = columns[0, last], columns[1, last]
        for field in range(2, len(columns)):
            records[at, field] = columns[field, last]


@compiled
def _number(records: np.ndarray, slots: np.ndarray, table: np.ndarray, numbers: np.ndarray) -> int:
    """`table` holds the first record with each key."""
    found = 0
    for entry in range(len(records)):
        slot = slots[entry]
        while table[slot] >= 0:
            first = np.uint32(table[slot])
            differs = records[first, 1] ^ records[entry, 1]
            for field in range(2, records.shape[1]):
                differs |= records[first, field] ^ records[entry, field]
            if not differs:
                numbers[entry] = numbers[first]
                break
            slot = (slot + np.uint64(1)) & np.uint64(len(table) - 1)
        else:
            table[slot], numbers[entry] = entry, found
            found += 1
    return found
