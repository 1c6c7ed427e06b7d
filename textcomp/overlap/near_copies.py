"""Finds copies and near-copies among any number of texts, in linear time and flat memory."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass

import numpy as np

from textcomp.kernels.hashing import SEED, fingerprints, stirred
from textcomp.overlap.shingles import hashed, row_of_each, shingle_starts, shingles
from textcomp.overlap.sketches import BANDS, Sketches, Spool, codes_of, sketches
from textcomp.ragged import Ragged, Words
from textcomp.runtime import Runtime
from textcomp.store.engine.connection import connect, script
from textcomp.store.engine.database import Database

SIMILARITY = 0.9
LEAST_WORDS = 20  # in a shorter text, one other word makes another text
CROWD = 10  # more texts than this with one band key may have only boilerplate in common
SHARED_RUN, OWN_RUN = 3, 6  # words in a row
OWN_SIMILARITY = 0.8
BLOCK_ROWS, BLOCK_WORDS = 200_000, 1_000_000
MEMORY = 600 << 20  # for DuckDB, which spills the rest


@dataclass(frozen=True)
class Summary:
    """What a worker sends of some texts: their ids and keys, and sketches of the long ones."""

    ids: np.ndarray
    keys: np.ndarray
    long_rows: np.ndarray
    sketches: Sketches


def summarise(words: Ragged, ids: np.ndarray, signs: np.ndarray | None = None) -> Summary:
    """A summary of some texts. Those with the same words are copies, unless `signs` differ."""
    rows = hashed(words)
    keys = fingerprints(rows) if signs is None else stirred(fingerprints(rows), signs)
    long_rows, codes = np.flatnonzero(rows.lengths >= LEAST_WORDS), codes_of(rows)
    long = codes if len(long_rows) == len(rows) else codes.take(long_rows)
    return Summary(ids, keys.view(np.int64), long_rows, sketches(long))


class CopyFinder(ExitStack):
    """Takes summaries in order of id, and then fills its database's table `copies`.

    A text is a near-copy of an earlier one that is no copy itself, if both have 20 words or more
    and one minus their edit distance in words, over the longer's length, reaches `similarity`.
    Candidates share a band key. Where a crowd does, its texts are sketched again without what
    they share with its first, and must be alike in the rest too.
    """

    def __init__(self, runtime: Runtime, similarity: float = SIMILARITY) -> None:
        super().__init__()
        self.database = Database(runtime, connect(runtime.resources, MEMORY))
        self._spool, self._similarity = self.enter_context(closing(Spool())), similarity
        bands = ", ".join(f"band{n} BIGINT" for n in range(BANDS))
        self.database.execute(script("overlap/tables").format(bands=bands))

    def add(self, texts: Summary) -> None:
        self.database.append("texts", {"id": texts.ids, "key": texts.keys})
        if self._similarity < 1 and len(texts.long_rows):
            places = self._spool.append(texts.sketches)
            columns = {"id": texts.ids[texts.long_rows], "place": places}
            self.database.append("sketches", columns | texts.sketches.columns)

    def find(self) -> None:
        self.database.execute(script("overlap/exact_copies"))
        self._pair("sketches", "true")
        self.database.execute(script("overlap/crowds").format(crowd=CROWD, words=BLOCK_WORDS))
        for places, firsts in self._blocks("crowded", "place, first"):
            own = sketches(_own_words(*map(self._spool.take, (places, np.unique(firsts)))))
            columns = {"place": places, "own": self._spool.append(own)}
            self.database.append("own_words", columns | own.columns)
        if self.database.value("SELECT count(*) FROM own_words"):
            self._pair("own_words", "length > 0")
        self.database.execute(script("overlap/pairs").format(crowd=CROWD, rows=BLOCK_ROWS))
        for block in self._blocks("pairs", "place, first, own, first_own"):
            pairs = zip(*(column.tolist() for column in block), strict=True)
            places = np.array(list(self._verified(pairs)), np.int64).reshape(-1, 2).T.copy()
            self.database.append("verified", {"place": places[0], "original": places[1]})
        self.database.execute(script("overlap/near_copies"))

    def _pair(self, table: str, condition: str) -> None:
        query = script("overlap/candidates")
        for n in range(BANDS):
            self.database.execute(query.format(table=table, band=f"band{n}", condition=condition))

    def _blocks(self, table: str, columns: str) -> Iterator[list[np.ndarray]]:
        for [part] in self.database.rows(f"SELECT DISTINCT part FROM {table} ORDER BY ALL"):
            query = f"SELECT {columns} FROM {table} WHERE part = {part} ORDER BY ALL"
            yield list(self.database.arrays(query).values())

    def _verified(self, pairs: Iterator[tuple[int, ...]]) -> Iterator[tuple[int, int]]:
        """The place of each near-copy and of its original."""
        from rapidfuzz.distance.Levenshtein import distance

        def are_alike(a: str, b: str, similarity: float) -> bool:
            most = int(max(len(a), len(b)) * (1 - similarity) + 1e-6)
            return distance(a, b, score_cutoff=most, score_hint=most // 4) <= most

        read, latest, text, is_copy = self._spool.read, -1, "", False
        for place, first, own, first_own in pairs:
            if place != latest:
                latest, (text, original) = place, read(place)
                is_copy = original != place
            if is_copy:
                continue
            other, original = read(first)
            other = other if original == first else read(original)[0]
            if are_alike(text, other, self._similarity) and (
                min(own, first_own) < 0
                or are_alike(read(own)[0], read(first_own)[0], OWN_SIMILARITY)
            ):
                self._spool.mark_copy(place, original)
                is_copy = True
                yield place, original


def _own_words(texts: Ragged, others: Ragged) -> Ragged:
    """Of each text, its long runs outside the shingles of `others` that many texts have."""

    def keys(rows: Ragged) -> tuple[np.ndarray, np.ndarray]:
        starts = shingle_starts(rows, SHARED_RUN)
        return starts, shingles(rows.values.astype(np.uint64), SHARED_RUN)[starts]

    (starts, own), known = keys(texts), np.unique(keys(others)[1])
    numbers = np.searchsorted(known, own).clip(max=len(known) - 1)
    is_known = known[numbers] == own
    is_common = np.bincount(numbers[is_known], minlength=len(known)) > CROWD // 2
    shared = starts[is_known & is_common[numbers]]
    is_own = np.ones(len(texts.values), bool)
    for n in range(SHARED_RUN):
        is_own[shared + n] = False
    is_start = ~is_own
    is_start[texts.offsets[:-1]] = True
    runs = np.cumsum(is_start, dtype=np.int32)
    places = np.flatnonzero(is_own)
    places = places[np.bincount(runs[places])[runs[places]] >= OWN_RUN]
    return Ragged(texts.values[places], np.searchsorted(places, texts.offsets))


def copy_groups(runtime: Runtime, texts: Words) -> np.ndarray:
    """For each text, the first of those that must not stand on both sides of a test.

    They are near-copies, or short texts with the same words in any order, give or take one.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = [_short_variants(hashed(texts))]
    if len(long := np.flatnonzero(texts.lengths >= LEAST_WORDS)) > 1:
        with CopyFinder(runtime) as finder, finder.database.connection:
            finder.add(summarise(texts.take(long), long))
            finder.find()
            found = finder.database.arrays("SELECT id, original FROM copies")
        links.append(np.array(list(found.values()), np.int64))
    a, b = np.hstack(links)
    graph = coo_array((np.ones(len(a), bool), (a, b)), shape=(len(texts), len(texts)))
    groups = connected_components(graph, directed=False)[1]
    return np.unique(groups, return_index=True)[1][groups]


def _short_variants(texts: Ragged) -> np.ndarray:
    """Pairs of texts with one bag of words, or with one word more in a bag of three or more."""
    rows = np.flatnonzero((texts.lengths > 0) & (texts.lengths <= LEAST_WORDS))
    short = texts.take(rows)
    values = stirred(np.uint64(SEED), short.values)
    bags = np.add.reduceat(values, short.offsets[:-1]) if len(rows) else values
    known, firsts = np.unique(bags, return_index=True)
    owners = row_of_each(short)
    is_spare = short.lengths[owners] > 3
    keys = np.append(bags, (bags[owners] - values)[is_spare])
    owners = np.append(np.arange(len(rows)), owners[is_spare])
    places = np.searchsorted(known, keys).clip(max=len(known) - 1)
    is_found = known[places] == keys
    return rows[np.array([owners[is_found], firsts[places[is_found]]])]
