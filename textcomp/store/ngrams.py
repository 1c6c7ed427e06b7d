"""Reads a corpus's n-gram counts into arrays: stored ones if they are current, else fresh ones."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext

import numpy as np

from textcomp.extend.specs import Features
from textcomp.kernels.counts import Ngrams
from textcomp.kernels.threads import in_threads, thread_count
from textcomp.store.connection import explained
from textcomp.store.counting import counting_sql, definition, stored_features, tags_needed
from textcomp.store.database import Database
from textcomp.store.spans import among, spans
from textcomp.tables.arrow import batches

COUNTED_TOKENS = 250_000  # by one query: its hash table then fits the processor's cache
READ_TOKENS = 2_000_000
BYTES_PER_COUNT = 48  # with all that distances then need


def read_ngrams(
    database: Database, features: Features, documents: np.ndarray, padded: bool
) -> Ngrams:
    """`documents` has the ids, tokens and sentences of the corpus's rows."""
    by_id = documents[:, np.argsort(documents[0])]
    rows = rows_by_id(documents[0])
    table = None if padded else _current_table(database, features, len(by_id[0]))
    if padded:
        rows[:] = 0
    if features.sql:
        counted = f"FROM db.store.counts_{table} WHERE {among(by_id[0])}"
        query = counting_sql(features, "true") if table is None else counted
        return _from_strings(database, features, query, rows)
    if padded:
        queries = [counting_sql(features, "true", padded=True)]
    elif table is None:
        queries = [counting_sql(features, span) for span in spans(by_id, COUNTED_TOKENS)]
    else:
        queries = [f"FROM db.store.counts_{table} WHERE {s}" for s in spans(by_id, READ_TOKENS)]
    most = int(documents[1].sum() + 2 * documents[2].sum())
    if features.column == "rule":
        most = database.value("SELECT sum(len(rules)) FROM store.annotations") + most
    # Padded counts are only ever added up as integers, so their order cannot show.
    with nullcontext() if padded else _in_repeatable_order(database):
        found = _gather(database, features, queries, most, features.order, rows)
    return Ngrams(*found, database.terms)


def rows_by_id(ids: np.ndarray) -> np.ndarray:
    """Each document's row, by its id, given the ids in the order of the rows."""
    rows = np.zeros(ids.max(initial=0) + 1, np.int32)
    rows[ids] = np.arange(len(ids))
    return rows


@contextmanager
def _in_repeatable_order(database: Database) -> Iterator[None]:
    """Keep each query to the thread that runs it.

    A parallel GROUP BY gives its rows in any order, and sums of floats would then vary by run.
    """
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


def _from_strings(database: Database, features: Features, query: str, rows: np.ndarray) -> Ngrams:
    """Number the strings that a plugin's SQL counted."""
    with explained(f"the features '{features.name}' failed: "):
        database.execute(f"CREATE OR REPLACE TABLE scratch.counts AS {query}")
    database.execute(
        "CREATE OR REPLACE TABLE scratch.spellings AS "
        "SELECT (row_number() OVER () - 1)::INTEGER AS t1, ngram "
        "FROM (SELECT DISTINCT ngram FROM scratch.counts ORDER BY ngram)"
    )
    numbered = (
        "SELECT document, t1, count FROM scratch.counts JOIN scratch.spellings USING (ngram) "
        "ORDER BY document, t1"
    )
    size = database.value("SELECT count(*) FROM scratch.counts")
    found = _gather(database, features, [numbered], size, 1, rows)
    spellings = database.arrays("SELECT ngram FROM scratch.spellings ORDER BY t1")["ngram"]
    database.execute("DROP TABLE scratch.counts; DROP TABLE scratch.spellings")
    return Ngrams(*found, lambda: list(spellings))


def _gather(
    database: Database,
    features: Features,
    queries: Sequence[str],
    most: int,
    order: int,
    rows: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Run queries for (document, t1 ... tn, count) in parallel. They give at most `most` rows."""
    runtime = database.runtime

    def run(query: str) -> list[list[np.ndarray]]:
        with closing(database.connection.cursor()) as cursor:
            return [list(batch.values()) for batch in batches(cursor.sql(query))]

    # Pages that are never written take no memory.
    owners, keys, counts = (np.empty(shape, np.int32) for shape in (most, (order, most), most))
    columns, used = [owners, *keys, counts], 0
    with runtime.progress(f"Counting {features.name}", len(queries)) as advance:
        for blocks in in_threads(run, queries):
            for documents, *rest in blocks:
                end = used + len(documents)
                runtime.resources.check_fits(
                    end * BYTES_PER_COUNT,
                    f"holding the counts of '{features.name}'",
                    "Narrow the texts with --where, or raise --memory-limit.",
                )
                for column, values in zip(columns, [rows[documents], *rest], strict=True):
                    column[used:end] = values
                used = end
            advance(1)
    return owners[:used], keys[:, :used], counts[:used]
