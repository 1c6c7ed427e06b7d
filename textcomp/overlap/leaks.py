"""Finds the texts of a pool that hold text of a test set."""

from functools import partial
from typing import NamedTuple

import numpy as np

from textcomp.kernels.hashing import fingerprints
from textcomp.kernels.jit import compiled, inlined
from textcomp.overlap.shingles import hashed, row_of_each, shingle_starts, shingles
from textcomp.ragged import Ragged

RUN = 13  # words in a row that two texts do not share by chance
SEED_WORDS = 4
LEAST_QUOTED, MOST_QUOTED = 6, 40  # the lengths at which a test text is sought inside others
WORDS_PER_EDIT, MOST_EDITS = 8, 2
SHORT, MOST_ADDED = 7, 2
# "I do not know" turns up by chance in long texts, so there a short test text must come early.
SHORT_TEXT, PREFIX = 60, 10
BOILERPLATE = 10  # a run in more test texts than this belongs to none of them
FILTER_BITS = 6  # the filter has 2 ** this many bits for each seed


class Leaks(NamedTuple):
    """For each text of a pool, a test text that it holds, or -1; and which test texts were held."""

    like: np.ndarray
    leaked: np.ndarray


class TestSet:
    """An index of test texts. A text of a pool holds one of them if it

    - has the same words, or those of one with up to seven words and one or two more;
    - has inside it one of `least_quoted` words or more, give or take one word in eight; or
    - shares a run of 13 words with it, which is not boilerplate of the test set.
    """

    __test__ = False  # for pytest

    def __init__(self, words: Ragged, least_quoted: int = LEAST_QUOTED) -> None:
        rows = hashed(words)
        self._keys, self._firsts, self._copies = np.unique(fingerprints(rows), True, True)
        self._rows = rows.take(self._firsts)
        self._seeds = {
            size: _seeds(self._rows, size, least_quoted) for size in (1, SEED_WORDS, RUN)
        }

    def find(self, pool: Ragged) -> Leaks:
        rows, tests = hashed(pool), self._rows
        like, leaked = np.full(len(rows), -1), np.zeros(len(tests), bool)
        if not len(tests):
            return Leaks(like, leaked)
        keys = fingerprints(rows)
        places = np.searchsorted(self._keys, keys).clip(max=len(tests) - 1)
        is_same = (self._keys[places] == keys) & (rows.lengths > 0)
        like[is_same], leaked[places[is_same]] = places[is_same], True
        texts = (rows.values, rows.offsets, tests.values, tests.offsets)
        found = (like, leaked, np.empty(MOST_QUOTED + 1, np.int64))
        for size, seeds in self._seeds.items():
            if len(seeds.keys):
                keys = shingles(rows.values, size) if size > 1 else rows.values
                _find(texts, keys, size, tuple(seeds), found, work=5 * len(keys))
        return Leaks(np.where(like < 0, -1, self._firsts[like]), leaked[self._copies])


class Seeds(NamedTuple):
    """Sorted shingles, each with its test text and its place there, and a filter of their bits."""

    keys: np.ndarray
    owners: np.ndarray
    places: np.ndarray
    bits: np.ndarray
    shift: np.uint64


def _seeds(rows: Ragged, size: int, least_quoted: int) -> Seeds:
    """Every run; or the rarest shingle of each part of a text, of which edits must spare one."""
    starts = shingle_starts(rows, size)
    keys, owners = shingles(rows.values, size)[starts], row_of_each(rows)[starts]
    order = np.argsort(keys, kind="stable")
    keys, owners, places = keys[order], owners[order], starts[order] - rows.offsets[owners[order]]
    is_new = np.append(True, keys[1:] != keys[:-1])[: len(keys)]
    is_first = is_new | (np.diff(owners, prepend=-1) != 0)
    numbers = np.cumsum(is_new) - 1
    spread, lengths = np.bincount(numbers, is_first)[numbers], rows.lengths[owners]
    if size == RUN:
        kept = np.flatnonzero(is_first & (spread <= BOILERPLATE))
    else:
        least, most = (2, SHORT) if size == 1 else (least_quoted, MOST_QUOTED)
        parts = np.minimum(lengths // WORDS_PER_EDIT, MOST_EDITS) + 1
        part = places * parts // lengths
        is_inside = part == (places + size - 1) * parts // lengths
        kept = np.flatnonzero(is_inside & (lengths >= least) & (lengths <= most))
        kept = kept[np.argsort(spread[kept], kind="stable")]
        kept = kept[np.unique(owners[kept] * (MOST_EDITS + 1) + part[kept], True)[1]]
        is_rarest = np.zeros(len(keys), bool)
        by_rarity = kept[np.argsort(spread[kept], kind="stable")]
        is_rarest[by_rarity[np.unique(owners[by_rarity], True)[1]]] = True
        kept = np.sort(kept[is_rarest[kept] | (spread[kept] <= BOILERPLATE)])
    width = len(kept).bit_length() + FILTER_BITS
    shift, bits = np.uint64(64 - width), np.zeros(1 << width - 3, np.uint8)
    slots = (keys[kept] >> shift).astype(np.int64)
    np.bitwise_or.at(bits, slots >> 3, (1 << (slots & 7)).astype(np.uint8))
    return Seeds(keys[kept], owners[kept], places[kept], bits, shift)


@partial(compiled, allocates=False)
def _find(texts: tuple, keys: np.ndarray, size: int, seeds: tuple, found: tuple) -> None:
    words, offsets, tests, test_offsets = texts
    seed_keys, owners, places, bits, shift = seeds
    like, leaked, costs = found
    for row in range(len(like)):
        start, end = offsets[row], offsets[row + 1]
        if size == 1 and end - start > SHORT + MOST_ADDED:
            continue
        for at in range(start, end - size + 1):
            key = keys[np.uint64(at)]
            slot = key >> shift
            if not bits[slot >> np.uint64(3)] >> (slot & np.uint64(7)) & np.uint64(1):
                continue
            seed = np.searchsorted(seed_keys, key)
            while seed < len(seed_keys) and seed_keys[seed] == key:
                owner, aligned = owners[seed], at - places[seed]
                test = tests[test_offsets[owner] : test_offsets[owner + 1]]
                seed += 1
                if leaked[owner] and like[row] >= 0:
                    continue
                if size == 1:
                    is_held = _is_with_additions(words[start:end], test)
                else:
                    first, last = aligned - MOST_EDITS, aligned + len(test) + MOST_EDITS
                    around = words[max(first, start) : min(last, end)]
                    is_prominent = end - start <= SHORT_TEXT or aligned - start <= PREFIX
                    is_telling = len(test) > SHORT or is_prominent
                    is_held = size == RUN or (is_telling and _is_quoted(around, test, costs))
                if is_held:
                    leaked[owner] = True
                    like[row] = owner if like[row] < 0 else like[row]


@inlined
def _is_with_additions(text: np.ndarray, test: np.ndarray) -> bool:
    if not 0 < len(text) - len(test) <= min(MOST_ADDED, len(test) - 1):
        return False
    matched = 0
    for word in text:
        if matched < len(test) and word == test[matched]:
            matched += 1
    return matched == len(test)


@inlined
def _is_quoted(text: np.ndarray, test: np.ndarray, costs: np.ndarray) -> bool:
    """Whether few enough edits turn some stretch of the text into the test (Sellers, 1980)."""
    for n in range(len(test) + 1):
        costs[n] = n
    for word in text:
        diagonal = 0
        for n in range(1, len(test) + 1):
            cost = min(diagonal + (word != test[n - 1]), costs[n] + 1, costs[n - 1] + 1)
            diagonal, costs[n] = costs[n], cost
        if costs[len(test)] <= min(len(test) // WORDS_PER_EDIT, MOST_EDITS):
            return True
    return False
