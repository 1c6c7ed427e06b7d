"""Finds the passages that texts share: common n-grams, joined across small edits."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from textcomp.kernels.jit import compiled, inlined
from textcomp.overlap.shingles import hashed, row_of_each, shingles
from textcomp.ragged import Ragged
from textcomp.runtime import Runtime
from textcomp.store.engine.connection import connect, script
from textcomp.store.engine.database import Database

SEED_WORDS = 5
LONGEST_GAP, RESUMING = 6, 3  # a passage goes on if within this many words, this many agree again
BYTES_PER_WORD = 50
MOST_PAIRED = 16  # an n-gram that occurs more often pairs each place with its first only


@dataclass(frozen=True)
class Passages:
    """Pairs of spans. `texts` has 2 × n rows, and `starts` and `ends` places among all words."""

    texts: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    matches: np.ndarray  # how many words agree


def shared_passages(runtime: Runtime, texts: Ragged, least: int, split: int = 0) -> Passages:
    """The passages with `least` words that agree, the longest first.

    With a `split`, only between a text before that row and one from it on.
    """
    needed = BYTES_PER_WORD * len(texts.values)
    runtime.resources.check_fits(needed, "the search for passages", "Give fewer texts at a time.")
    rows, size = hashed(texts), min(SEED_WORDS, least)
    owners, keys = row_of_each(rows), shingles(rows.values, size)
    starts = _maybe_repeated(keys[: max(len(keys) - size + 1, 0)])
    starts = starts[owners[starts] == owners[starts + size - 1]]
    keys = keys[starts].view(np.int64)
    sides = (owners[starts] >= split).astype(np.int32) if split else owners[starts]
    database = Database(runtime, connect(runtime.resources))
    with database.offered({"key": keys, "place": starts, "text": owners[starts], "side": sides}):
        database.execute("CREATE TABLE shingles AS FROM offered")
    del keys, starts, sides
    seeds = database.arrays(script("overlap/seeds").format(most=MOST_PAIRED))
    database.connection.close()
    a, b = (np.array(seeds[side], np.int64) for side in "ab")
    found, seen = np.empty((len(a), 5), np.int64), np.full(len(owners), -1, np.int32)
    count = _extend(
        (rows.values, rows.offsets, owners), a, b, least, seen, found, work=100 * len(a)
    )
    found = found[:count][np.argsort(found[:count, 0] - found[:count, 2], kind="stable")].T
    return Passages(owners[found[:2]], found[:2], found[2:4], found[4])


def _maybe_repeated(keys: np.ndarray) -> np.ndarray:
    """The places of the keys that occur twice, and of a few others. Most occur once."""
    ordered = np.sort(keys)
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    width = min(len(repeated).bit_length() + 5, len(keys).bit_length() + 2)
    is_listed = np.zeros(1 << width, bool)
    is_listed[repeated >> 64 - width] = True
    np.right_shift(keys, 64 - width, out=ordered)
    return np.flatnonzero(is_listed[ordered.view(np.int64)])


@partial(compiled, allocates=False)
def _extend(
    texts: tuple, a: np.ndarray, b: np.ndarray, least: int, seen: np.ndarray, found: np.ndarray
) -> int:
    """Grow each seed both ways. `seen` has the latest pair of texts in whose passage a word was."""
    words, offsets, owners = texts
    count = pair = 0
    for seed in range(len(a)):
        x, y = a[seed], b[seed]
        if seed and (owners[x] != owners[a[seed - 1]] or owners[y] != owners[b[seed - 1]]):
            pair += 1
        if seen[x] == pair and seen[y] == pair:
            continue
        room = (offsets[owners[x] + 1] - x, offsets[owners[y] + 1] - y)
        ahead_x, ahead_y, ahead = _reach(words, (x, y), 1, room, seen, pair)
        room = (x - offsets[owners[x]], y - offsets[owners[y]])
        back_x, back_y, back = _reach(words, (x - 1, y - 1), -1, room, seen, pair)
        if ahead + back >= least:
            seen[x - back_x : x + ahead_x] = pair
            seen[y - back_y : y + ahead_y] = pair
            found[count, 0], found[count, 1] = x - back_x, y - back_y
            found[count, 2], found[count, 3] = x + ahead_x, y + ahead_y
            found[count, 4] = ahead + back
            count += 1
    return count


@inlined
def _reach(
    words: np.ndarray, start: tuple, step: int, room: tuple, seen: np.ndarray, pair: int
) -> tuple[int, int, int]:
    """How many words of each text a passage takes in one direction, and how many of them agree."""
    x, y = start
    i = j = matches = gap = 0
    while gap < (2 * LONGEST_GAP + 1) * (LONGEST_GAP + 1):
        skipped, p = divmod(gap, LONGEST_GAP + 1)  # the smallest gaps come first
        q, run = skipped - p, 0
        gap += 1
        while 0 <= q <= LONGEST_GAP and i + p + run < room[0] and j + q + run < room[1]:
            here, there = x + step * (i + p + run), y + step * (j + q + run)
            if words[here] != words[there] or (seen[here] == pair and seen[there] == pair):
                break
            run += 1
        if run >= (1 if not skipped else RESUMING if max(p, q) > 1 else RESUMING - 1):
            i, j, matches, gap = i + p + run, j + q + run, matches + run, 1
    return i, j, matches
