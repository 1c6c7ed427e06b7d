"""The n-grams of every order, counted by SQL, with the counts that Kneser-Ney uses."""

from collections.abc import Iterator
from contextlib import closing
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from textcomp.kernels.numbering import packed, unpacked
from textcomp.kernels.threads import in_threads
from textcomp.language_models.model import Level
from textcomp.language_models.vocabulary import END, START, windows
from textcomp.ragged import Ragged, tally
from textcomp.resources import Resources
from textcomp.store.engine.connection import connect, explained, script
from textcomp.tables.arrow import Stream, fetch

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

PART_ROWS = 200_000  # windows in one query: its hash table then fits the processor's cache
MOST_PARTS = 250
BYTES_PER_NGRAM = 28  # at the peak of training
WAY_OUT = "Lower --order, or `select` less text."


# Each order's n-grams, and how many different words precede each, or its count if none can.
Counted = tuple[list[Level], list[np.ndarray]]


def counted_levels(text: Ragged, order: int, size: int, resources: Resources) -> Counted:
    """The n-grams of one text.

    Windows with different last words share no n-gram, so ranges of words are counted apart.
    """
    total = len(text.values) + len(text)
    resources.check_fits(total * (8 + order * size.bit_length() / 7), "the model", WAY_OUT)
    ending_in = tally(text.values, size)
    ending_in[END] = len(text)
    part_of = (np.cumsum(ending_in) - ending_in) // max(PART_ROWS, total // MOST_PARTS + 1)
    _, lows, part_of = np.unique(part_of, return_index=True, return_inverse=True)
    ranges, part_of = list(pairwise([*lows.tolist(), size])), part_of.astype(np.uint8)

    def split(block: Ragged) -> list[np.ndarray]:
        seen = windows(block, order)
        parts = part_of.take(seen[-1])
        keys = np.array(packed(seen[::-1], size)).take(parts.argsort(kind="stable"), axis=1)
        return np.split(keys, np.bincount(parts, minlength=len(ranges)).cumsum(), axis=1)

    def build(part: int) -> list[np.ndarray]:
        *keys, times = _counted(np.hstack([own[part] for own in blocks]))
        return _levels(unpacked(keys, order, size), times, *ranges[part])

    blocks = list(in_threads(split, text.blocks(PART_ROWS)))
    # These are filled piece by piece, and pages that are never written take no memory.
    columns = [np.empty(total + size, np.int32) for _ in range(3 * order)]
    used = [0] * len(columns)
    for built in in_threads(build, range(len(ranges))):
        for n, values in enumerate(built):
            columns[n][used[n] : used[n] + len(values)] = values
            used[n] += len(values)
        resources.check_fits(BYTES_PER_NGRAM * sum(used[::3]), "the model", WAY_OUT)
    blocks = []
    return _trie([column[:n] for column, n in zip(columns, used, strict=True)])


def counted_together(text: Ragged, sizes: np.ndarray, order: int, size: int) -> Iterator[Counted]:
    """The n-grams of many short texts, of `sizes` sentences each, by one query."""
    owners = np.repeat(np.arange(len(sizes)), sizes).repeat(text.lengths + 1)
    owners, *keys, times = _counted(np.array([owners, *packed(windows(text, order)[::-1], size)]))
    places = unpacked(keys, order, size)
    for start, end in pairwise(np.searchsorted(owners, np.arange(len(sizes) + 1))):
        yield _trie(_levels([words[start:end] for words in places], times[start:end], 0, size))


def _trie(columns: list[np.ndarray]) -> Counted:
    extensions = [np.array([len(columns[0])]), *columns[4::3]]
    return list(map(Level.of, columns[::3], extensions)), columns[2::3]


@cache
def _connection() -> "DuckDBPyConnection":
    """Queries run side by side, each on its caller's thread."""
    connection = connect(Resources())
    connection.execute("SET threads = 1")
    return connection


def _counted(keys: np.ndarray) -> list[np.ndarray]:
    """The distinct keys in order, and then their counts."""
    if len(keys) == 1:  # DuckDB takes half as long where equal keys come together
        keys.sort()
    columns = {f"key{n}": key for n, key in enumerate(keys)}
    query = script("language_models/count_windows").format(keys=", ".join(columns))
    with explained(), closing(_connection().cursor()) as cursor:
        cursor.register("windows", Stream(columns))
        return list(fetch(cursor.sql(query)).values())


def _levels(places: list[np.ndarray], times: np.ndarray, low: int, high: int) -> list[np.ndarray]:
    """For each order in turn: first words, the extensions of each row one level down, and counts.

    `places` are the sorted windows' words, from the last to the first.
    """
    rows, is_whole = places[0] - low, np.ones(len(times), bool)
    differs = np.diff(rows, prepend=-1) > 0
    counts = np.bincount(rows, times, high - low).astype(np.int32)
    levels: list[np.ndarray] = [np.arange(low, high), np.zeros(0, np.int32), counts]
    for words in places[1:]:
        differs[1:] |= words[1:] != words[:-1]
        starts = np.flatnonzero(is_new := differs & is_whole)
        extensions = np.bincount(rows.take(starts), minlength=len(counts)).astype(np.int32)
        np.copyto(counts, extensions, where=extensions > 0)
        counts = times.take(starts)  # an n-gram that nothing extends is one window
        levels += [words.take(starts), extensions, counts]
        is_whole &= words != START
        rows = is_new.cumsum() - 1
    return levels
