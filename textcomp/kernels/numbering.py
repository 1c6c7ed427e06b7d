"""Gives each distinct n-gram a column number, exactly: keys are compared, never just hashed.

Entries are first grouped into ranges of their key's hash, so that each range's table stays in the
processor's cache, and ranges can be numbered side by side.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from textcomp.kernels.hashing import stirred
from textcomp.kernels.jit import compiled, inlined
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
    records = np.column_stack([payload, *words])
    grouped = Ragged(np.empty_like(records), np.zeros(ranges + 1, np.int64))
    _group(records, grouped.values, grouped.offsets, work=6 * records.size)
    return grouped


def number_records(records: np.ndarray) -> tuple[np.ndarray, int]:
    """A number for each record's key, and how many differ."""
    table = np.full(1 << (4 * len(records)).bit_length(), -1, np.int32)
    numbers = np.empty(len(records), np.int32)
    return numbers, int(_number(records, table, numbers, work=4 * records.size))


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


@inlined
def _hash(records: np.ndarray, entry: int) -> Any:
    """The top 16 bits choose a range, and the lower ones a slot in its table."""
    state = stirred(np.uint64(0), np.uint64(records[entry, 1]))
    for field in range(2, records.shape[1]):
        state = stirred(state, np.uint64(records[entry, field]))
    return state


@inlined
def _range(records: np.ndarray, entry: int, ranges: int) -> Any:
    return (_hash(records, entry) >> np.uint64(48)) * np.uint64(ranges) >> np.uint64(16)


@compiled
def _group(records: np.ndarray, grouped: np.ndarray, ends: np.ndarray) -> None:
    for entry in range(len(records)):
        ends[_range(records, entry, len(ends) - 1)] += 1
    for row in range(1, len(ends)):
        ends[row] += ends[row - 1]
    # Filling each range from its end turns the ends into starts.
    for entry in range(len(records) - 1, -1, -1):
        chosen = _range(records, entry, len(ends) - 1)
        ends[chosen] -= 1
        at = np.uint64(ends[chosen])
        grouped[at, 0], grouped[at, 1] = records[entry, 0], records[entry, 1]
        for field in range(2, records.shape[1]):
            grouped[at, field] = records[entry, field]


@compiled
def _number(records: np.ndarray, table: np.ndarray, numbers: np.ndarray) -> int:
    """`table` holds the first record with each key."""
    found, mask = 0, np.uint64(len(table) - 1)
    for entry in range(len(records)):
        slot = _hash(records, entry) >> np.uint64(16) & mask
        while table[slot] >= 0:
            first = np.uint32(table[slot])
            differs = records[first, 1] ^ records[entry, 1]
            for field in range(2, records.shape[1]):
                differs |= records[first, field] ^ records[entry, field]
            if not differs:
                numbers[entry] = numbers[first]
                break
            slot = (slot + np.uint64(1)) & mask
        else:
            table[slot], numbers[entry] = entry, found
            found += 1
    return found
