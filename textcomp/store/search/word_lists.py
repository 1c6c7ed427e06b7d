"""Gives the macros behind the word lists a corpus's counts, and spells what they return."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from textcomp.extend.features import Features
from textcomp.store.corpus import Corpus
from textcomp.store.counts.counting import definition
from textcomp.store.counts.phrases import StopWords
from textcomp.tables.table import Columns, Table

SPELT_ROWS = 20_000  # at a time, so that a first page does not wait for millions


@dataclass(frozen=True)
class NumberedCounts:
    """SQL for counts as (id, ngram, count), where `ngram` is a number, and each row's size."""

    corpus: Corpus
    query: str
    sizes: np.ndarray  # with the n-grams that were left out
    spell: Callable[[np.ndarray], list[str]]
    ties: str = "ngram"  # what sorts them

    def listed(
        self, macro: str, texts: Mapping[str, np.ndarray], order: str, where: str = "true"
    ) -> dict[str, np.ndarray]:
        """The sorted rows of a macro that takes the counts, and a table of the texts' columns."""
        with self.corpus.database.offered(texts):
            self.corpus.database.execute(
                "CREATE OR REPLACE TEMP TABLE listed_texts AS FROM offered"
            )
        found = self.corpus.database.connection.sql(
            f"WITH numbered AS NOT MATERIALIZED ({self.query}) "
            f"FROM {macro}('numbered', 'listed_texts') WHERE {where} ORDER BY {order}, {self.ties}"
        ).fetchnumpy()
        return {
            name: np.ma.filled(column, np.nan) if column.dtype.kind == "f" else np.asarray(column)
            for name, column in found.items()
        }


def numbered_counts(
    corpus: Corpus, features: Features, top: int | None = None, stop_words: StopWords = None
) -> NumberedCounts:
    """Words are read where they are stored. Anything else is counted as for a distance."""
    corpus.prepare(features)
    corpus.make_views()
    database = corpus.database
    if definition(features) == definition(Features("", "")) and not (top or stop_words):
        terms = np.array(database.terms(), object)
        query = "SELECT document AS id, id AS ngram, count FROM store.word_counts"
        if corpus.is_temporary:  # nothing is stored, and a macro reads its counts several times
            database.execute(f"CREATE OR REPLACE TEMP TABLE numbered_counts AS {query}")
            query = "FROM numbered_counts"
        ties = "(SELECT text FROM store.terms WHERE id = ngram)"
        return NumberedCounts(corpus, query, corpus.sizes, lambda ids: terms[ids].tolist(), ties)
    counts = corpus.counts(features, top=top, stop_words=stop_words)
    whole = corpus.counts(features) if stop_words else counts
    sizes = whole.totals if whole.full_totals is None else whole.full_totals
    columns = {"id": corpus.documents[0][counts.rows], "ngram": counts.columns}
    with database.offered(columns | {"count": counts.counts}):
        database.execute("CREATE OR REPLACE TEMP TABLE numbered_counts AS FROM offered")
    counts.spell(np.arange(min(counts.shape[1], 1)))  # reads the terms while the database is open
    return NumberedCounts(corpus, "FROM numbered_counts", sizes.astype(np.int64), counts.spell)


def spelt_table(
    columns: Mapping[str, np.ndarray], spell: Callable[[np.ndarray], list[str]], **look: Any
) -> Table:
    """A table whose first column has the numbers of n-grams, which are spelt as they are read."""
    first, numbers = next(iter(columns.items()))

    @cache
    def block(start: int) -> Columns:
        part = {name: column[start : start + SPELT_ROWS] for name, column in columns.items()}
        return part | {first: np.array(spell(part[first]), object)}

    def blocks() -> Iterator[Columns]:
        return map(block, range(0, len(numbers), SPELT_ROWS))

    return Table.streamed(list(columns), len(numbers), blocks, **look)
