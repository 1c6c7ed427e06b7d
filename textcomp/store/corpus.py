"""An open selection of texts: what analyses are given."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, Self

import numpy as np

from textcomp.errors import TextcompError, UsageError
from textcomp.extend.features import Features
from textcomp.extend.registry import Metric
from textcomp.kernels.counts import Counts, Ngrams
from textcomp.kernels.ranges import FEW_TEXTS, RangedSpace
from textcomp.kernels.threads import thread_count
from textcomp.ragged import Coded, Texts, Words
from textcomp.reading.options import ReadOptions
from textcomp.runtime import Runtime
from textcomp.safety.ledger import recording
from textcomp.sentences import Sentences
from textcomp.store import overlays
from textcomp.store.counts import counting
from textcomp.store.counts.ngrams import (
    BYTES_PER_COUNT,
    CountQueries,
    count_queries,
    rows_by_id,
)
from textcomp.store.counts.phrases import StopWords, stop_forms
from textcomp.store.counts.tags import ensure_tags
from textcomp.store.counts.upkeep import DEFAULT_FEATURES
from textcomp.store.counts.word_parts import fill_word_parts
from textcomp.store.engine.connection import connect, explained, script
from textcomp.store.engine.database import Database
from textcomp.store.engine.queries import run_query
from textcomp.tables.table import Table
from textcomp.text.options import TextOptions

MANY_TOKENS = 600_000
MATRICES_PER_THREAD = 3


class Corpus:
    """Texts in a database that is never changed, in order of name. Row i is the text `names[i]`.

    Whatever is not stored is computed in temporary tables. Close it to release the file.
    """

    def __init__(
        self,
        runtime: Runtime,
        source: Any,
        reading: ReadOptions,
        text: TextOptions,
        corpora: Sequence[str] = (),
        where: str | None = None,
    ) -> None:
        self.runtime, self.reading, self.text = runtime, reading, text
        self.is_kept = False  # whether texts in memory outlive `close`, for a report's details
        connection = connect(runtime.resources)
        try:
            with explained(), recording() as self.ledger:
                self.is_temporary = overlays.load_source(
                    Database(runtime, connection), source, reading, text, corpora
                )
                self.database = Database(runtime, connection, target="scratch")
                overlays.overlay(self.database, corpora, where, text.language, reading.label_column)
                self.database.execute(script("rows") + script("tagged"))
                found = self.database.arrays(self._by_row("id, tokens, sentences"))
        except BaseException:
            connection.close()
            raise
        self.documents = np.array(list(found.values()), np.int64)  # ids, tokens, sentences
        self.sizes, self.sentence_counts = self.documents[1:]
        self._tagged: set[str] = set()
        self._parts: Any = None  # the function that last filled `word_parts`
        self._has_views = self._has_counts = False
        if not len(self) and where:
            self.close()
            raise TextcompError(f"no text meets --where {where}. Look at `documents` with `sql`.")

    def __len__(self) -> int:
        return len(self.sizes)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def close(self) -> None:
        """Release the file. Tables that were already returned can still be read."""
        if self.is_kept:
            return
        with explained():
            self.database.execute("RESET search_path; USE memory; DETACH DATABASE IF EXISTS db")

    @cached_property
    def names(self) -> list[str]:
        """A name that several corpora have is preceded by its corpus."""
        return self._strings("name")

    @cached_property
    def labels(self) -> list[str | None]:
        return [label or None for label in self._strings("coalesce(label, '')")]

    @cached_property
    def corpora(self) -> list[str]:
        return self._strings("corpus")

    @cached_property
    def word_rules(self) -> set[tuple[bool, bool]]:
        """The pairs of `keep_case` and `keep_punctuation` among the corpora."""
        return overlays.word_rules(self.database)

    def summary(self) -> Table:
        """Each corpus's size, and what is stored for it."""
        return self.database.summary()

    def query(self, sql: str, parameters: Any = None, *, with_counts: bool = False) -> Table:
        """Read the views with SQL. Files are counted, and tagged if need be, only `with_counts`.

        A database is tagged only for a concordance, so that its views show what is stored.
        """
        if with_counts and (self.is_temporary or "concordance" in sql.lower()) and len(self):
            with suppress(counting.MissingAnnotationError):
                self._tag(counting.tags_asked(sql))
        if with_counts and self.is_temporary and not self._has_counts:
            self._store_default_counts()
        self.make_views()
        return run_query(self.database, sql, parameters)

    def words(self, column: str = "word") -> Sentences:
        """Every sentence's words, lemmas or parts of speech. `document` is its text's row."""
        features = Features(column, "", column=column)  # type: ignore[arg-type]
        self.prepare(features)
        items = f"coalesce({counting.COLUMNS[column]}, []) AS items"
        table = "sentences" if column == "word" else "tagged"
        found = self.database.arrays(f"SELECT document, sentence, {items} FROM store.{table}")
        rows = rows_by_id(self.documents[0])
        document, sentence, lists = rows[found["document"]], found["sentence"], found["items"]
        # Sentences mostly come in order already, and a sort in SQL would copy them all twice.
        if (np.diff(order := np.lexsort((sentence, document))) < 0).any():
            document, sentence = document[order], sentence[order]
            lists = lists.take(order)
        words = Words(Coded(self.database.terms(), lists.values), lists.offsets)
        return Sentences(words, document, sentence)

    def sentence_texts(self) -> Texts:
        """Every sentence as written, in the order of `words`."""
        joined = "store.sentences s JOIN scratch.rows r ON r.id = s.document"
        return self.database.arrays(f"SELECT text FROM {joined} ORDER BY row, sentence")["text"]

    def texts_at(self, rows: np.ndarray, sentences: np.ndarray) -> Texts:
        """Some sentences as written, each given by its document's row and its number there."""
        places = {"document": self.documents[0][rows], "sentence": sentences}
        query = "SELECT text FROM offered JOIN store.sentences USING (document, sentence)"
        with self.database.offered(places | {"place": np.arange(len(rows))}):
            return self.database.arrays(f"{query} ORDER BY place")["text"]

    def ngrams(self, features: Features | str) -> Ngrams:
        """Each text's counts, with the n-grams as term ids."""
        return self.count_queries(features).gathered()

    def count_queries(self, features: Features | str, stop_words: StopWords = None) -> CountQueries:
        """What gives each text's counts, without the n-grams that hold a stop word."""
        if isinstance(features, str):
            features = self.runtime.registry.features(features)
        self.prepare(features)
        with explained():
            listed = stop_forms(self.database, stop_words)
            return count_queries(self.database, features, self.documents, listed)

    def pair_distances(self, metric: Metric, stop_words: StopWords = None) -> RangedSpace | None:
        """All pairs by ranges of the n-grams, if that is quicker or all that memory allows."""
        check_word_rules(self.word_rules)
        texts, tokens, room = len(self), int(self.sizes.sum()), self.runtime.resources.array_memory
        is_quicker = texts <= FEW_TEXTS and tokens > MANY_TOKENS
        matrices = 8 * MATRICES_PER_THREAD * (thread_count() + 1) * texts**2
        is_needed = tokens * BYTES_PER_COUNT > room > 2 * matrices
        if not (metric.measure.sums_by_part and (is_quicker or is_needed)):
            return None
        counts = self.count_queries(metric.features, stop_words).ranged(texts)
        return RangedSpace(counts, metric.measure)

    def counts(
        self, features: Features | str, *, top: int | None = None, stop_words: StopWords = None
    ) -> Counts:
        """The texts × features matrix, without n-grams that hold a stop word, cut to the `top`."""
        return joint_counts([self], features, top=top, stop_words=stop_words)

    def prepare(self, features: Features) -> None:
        """Tag the texts and make the views, as far as these features need them."""
        if not len(self):
            raise TextcompError("there are no texts. Give some, or store some with `add`.")
        self._tag(counting.tags_needed(features))
        counting.check_countable(self.database, features)
        if features.sql:
            self.make_views()
        if features.parts and features.parts != self._parts:
            fill_word_parts(self.database, features, self.text.language)
            self._parts = features.parts

    def _tag(self, needed: set[str]) -> None:
        if needed - self._tagged:
            with explained():
                ensure_tags(self.database, needed, self.text.tagger)
            self._tagged |= needed

    def make_views(self) -> None:
        """Make the documented views and the macros, over the chosen texts."""
        if not self._has_views:
            overlays.expose_counts(self.database)
            counting.create_views(self.database.connection)
            self.database.execute("SET search_path = 'memory.main,db.main'")
            self._has_views = True

    def _store_default_counts(self) -> None:
        writer = Database(self.runtime, self.database.connection)
        writer.execute("USE db")
        for name in DEFAULT_FEATURES:
            features = self.runtime.registry.features(name)
            counting.store_counts(writer, counting.table_for(writer, features), features)
        writer.execute("USE memory")
        self._has_views, self._has_counts = False, True

    def _by_row(self, columns: str) -> str:
        return f"SELECT {columns} FROM scratch.rows ORDER BY row"

    def _strings(self, column: str) -> list[str]:
        return list(self.database.arrays(self._by_row(f"{column} AS value"))["value"])


def joint_counts(
    corpora: Sequence[Corpus],
    features: Features | str,
    *,
    top: int | None = None,
    stop_words: StopWords = None,
) -> Counts:
    """One matrix with the rows of each corpus in turn."""
    if top is not None and top < 1:
        raise UsageError("--top must be 1 or more.")
    check_word_rules(*(corpus.word_rules for corpus in corpora))
    parts = [corpus.count_queries(features, stop_words).gathered() for corpus in corpora]
    ngrams = parts.pop() if len(parts) == 1 else _stacked(parts, [len(each) for each in corpora])
    counts = ngrams.numbered(sum(map(len, corpora)))
    return counts.top(top) if top else counts


def check_word_rules(*rules: set[tuple[bool, bool]]) -> None:
    """Refuse to set texts side by side whose words were formed by different rules."""
    if len(set().union(*rules)) > 1:
        raise TextcompError(
            "these texts differ in --keep-case or --keep-punctuation, so their words do not "
            "match. Read them all with the same options."
        )


def _stacked(parts: Sequence[Ngrams], sizes: Sequence[int]) -> Ngrams:
    """Each database numbers its terms in its own way, so they are matched by spelling."""
    terms = Coded.joined([Coded(part.terms, part.keys.T) for part in parts])
    firsts = np.cumsum([0, *sizes]).tolist()
    return Ngrams(
        np.concatenate([part.rows + first for part, first in zip(parts, firsts, strict=False)]),
        np.ascontiguousarray(terms.codes.T),
        np.concatenate([part.counts for part in parts]),
        lambda: list(terms.values),
    )
