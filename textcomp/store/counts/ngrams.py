"""Reads a corpus's n-gram counts into arrays: stored ones if they are current, else fresh ones."""

import uuid
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import numpy as np

from textcomp.extend.features import Features
from textcomp.kernels.counts import Ngrams
from textcomp.kernels.numbering import MOST_RANGES
from textcomp.kernels.ranges import PART_ENTRIES, RangedCounts
from textcomp.kernels.threads import in_threads, thread_count
from textcomp.safety.scratch import scratch_folder
from textcomp.store.counts.counting import counting_sql, definition, stored_features, tags_needed
from textcomp.store.engine.connection import explained, script
from textcomp.store.engine.database import Database
from textcomp.store.engine.spans import among, spans
from textcomp.tables.arrow import batches

COUNTED_TOKENS = 100_000  # by one query: its hash table then fits the processor's cache
READ_TOKENS = 500_000
HUGE_TEXT = 4_000_000  # tokens; such a text is counted on all threads, and then sorted
BYTES_PER_COUNT = 48  # with all that distances then need

Block = tuple[np.ndarray, np.ndarray, np.ndarray]  # rows, keys (a row for each place) and counts


@dataclass
class CountQueries:
    """The queries that give some features' counts as (document, t1 ... tn, count)."""

    database: Database
    name: str
    order: int
    rows: np.ndarray  # by document id
    most: int  # entries
    term_count: int
    terms: Callable[[], list[str]]
    side_by_side: Sequence[str]
    one_by_one: Sequence[str] = ()
    dropped: np.ndarray | None = field(default=None, init=False)  # by term id

    def gathered(self) -> Ngrams:
        """All the counts, in memory."""
        # Pages that are never written take no memory.
        shapes = (self.most, (self.order, self.most), self.most)
        (owners, keys, counts), used = (np.empty(shape, np.int32) for shape in shapes), 0
        for block in self._run(lambda number, *block: block):
            end = used + len(block[0])
            self.database.runtime.resources.check_fits(
                end * BYTES_PER_COUNT,
                f"holding the counts of '{self.name}'",
                "Narrow the texts with --where, or raise --memory-limit.",
            )
            owners[used:end], keys[:, used:end], counts[used:end] = block
            used = end
        return Ngrams(owners[:used], keys[:, :used], counts[:used], self.terms)

    def ranged(self, texts: int) -> RangedCounts:
        """The counts by hash range: on disk, if memory might not hold them."""
        room = self.database.runtime.resources.array_memory / 2
        fits = (16 + 8 * (self.order // 4)) * self.most <= room
        # Each range costs a matrix, so many texts get as few ranges as memory allows.
        fewest = int(self.most * BYTES_PER_COUNT * (thread_count() + 1) / room) + 1
        ranges = max(min(self.most // max(PART_ENTRIES, texts**2), MOST_RANGES), fewest)
        file = None if fits else scratch_folder() / uuid.uuid4().hex
        counts = RangedCounts(texts, self.term_count, ranges, file)
        list(self._run(counts.add))
        return counts

    def _run(self, use: Callable[..., Any]) -> Iterator[Any]:
        """Give each block to `use`, on the thread that fetched it, after its place in the order."""
        database, queries = self.database, list(enumerate([*self.side_by_side, *self.one_by_one]))

        def run(numbered: tuple[int, str]) -> list[Any]:
            with closing(database.connection.cursor()) as cursor:
                found = map(self._block, batches(cursor.sql(numbered[1])))
                return [use((numbered[0], part), *block) for part, block in enumerate(found)]

        with (
            explained(),
            database.runtime.progress(f"Counting {self.name}", len(queries)) as advance,
        ):
            with _one_thread_each(database):
                for used in in_threads(run, queries[: len(self.side_by_side)]):
                    yield from used
                    advance(1)
            for query in queries[len(self.side_by_side) :]:
                yield from run(query)
                advance(1)

    def _block(self, batch: dict[str, np.ndarray]) -> Block:
        documents, *places, counts = batch.values()
        rows, keys = self.rows.take(documents), np.array(places)
        if self.dropped is None:
            return rows, keys, counts
        keep = ~self.dropped[keys].any(axis=0)
        return rows[keep], keys[:, keep], counts[keep]


def count_queries(
    database: Database, features: Features, documents: np.ndarray, stop_words: Collection[str] = ()
) -> CountQueries:
    """`documents` has the ids, tokens and sentences of the corpus's rows."""
    by_id, rows = documents[:, np.argsort(documents[0])], rows_by_id(documents[0])
    # Tags and a plugin's strings do not show their words, so SQL must leave stop words out.
    hidden = stop_words if features.sql or features.column == "pos" else ()
    table = None if hidden else _current_table(database, features, len(by_id[0]))
    if features.sql:
        stored = f"FROM db.store.counts_{table} WHERE {among(by_id[0])}"
        query = counting_sql(features, "true", stop_words=hidden) if table is None else stored
        return _of_strings(database, features, query, rows)
    most, terms = int(documents[1].sum()), cache(database.terms)
    if features.column == "rule":
        most = database.value("SELECT coalesce(sum(len(rules)), 0) FROM store.annotations")
    queries = CountQueries(
        database, features.name, features.order, rows, most, database.next_id("terms"), terms, []
    )
    is_listed = np.array([term in stop_words for term in terms()] if stop_words else [], bool)
    if table is None:
        ids = np.flatnonzero(is_listed).tolist() if hidden else []
        query_for, (numbers, tokens, _) = partial(counting_sql, features, stop_ids=ids), by_id
        is_long, is_huge = tokens > COUNTED_TOKENS // 2, tokens > HUGE_TEXT
        parts = [*spans(by_id[:, ~is_long], COUNTED_TOKENS), *numbers[is_long & ~is_huge].tolist()]
        queries.side_by_side = list(map(query_for, parts))
        queries.one_by_one = [f"{query_for(n)} ORDER BY ALL" for n in numbers[is_huge].tolist()]
    else:
        portions = spans(by_id, READ_TOKENS)
        queries.side_by_side = [f"FROM db.store.counts_{table} WHERE {span}" for span in portions]
    if stop_words and features.column == "rule":
        database.runtime.notes.add(f"--stop-words leaves '{features.name}' whole: it has no words.")
    elif stop_words and not hidden:
        queries.dropped = is_listed
    return queries


def rows_by_id(ids: np.ndarray) -> np.ndarray:
    """The row of each document id."""
    rows = np.zeros(ids.max(initial=0) + 1, np.int32)
    rows[ids] = np.arange(len(ids))
    return rows


@contextmanager
def _one_thread_each(database: Database) -> Iterator[None]:
    """A query on one thread gives its rows in one order, so sums end in the same digits."""
    database.execute("SET threads = 1")
    try:
        yield
    finally:
        database.execute(f"SET threads = {thread_count()}")


def _current_table(database: Database, features: Features, documents: int) -> int | None:
    """The stored table that holds these features for every document, if any does."""
    if tags_needed(features) and database.value("SELECT 1 FROM scratch.taggings LIMIT 1"):
        return None
    for id_, stored in stored_features(database.connection).items():
        counted = f"SELECT count(*) FROM store.counted WHERE features = {id_}"
        if definition(stored) == definition(features) and database.value(counted) == documents:
            return id_
    return None


def _of_strings(
    database: Database, features: Features, query: str, rows: np.ndarray
) -> CountQueries:
    """Number the strings that a plugin's SQL counted."""
    with explained(f"the features '{features.name}' failed: "):
        database.execute(script("count_strings").format(query=query))
    size = database.value("SELECT count(*) FROM scratch.counts")
    spellings = database.arrays("SELECT ngram FROM scratch.spellings ORDER BY t1")["ngram"]
    numbered = ["FROM scratch.numbered"]
    return CountQueries(
        database,
        features.name,
        1,
        rows,
        size,
        len(spellings),
        lambda: list(spellings),
        [],
        numbered,
    )
