"""The sentences that a model is trained on or scores, counted in the database."""

from contextlib import closing
from functools import cached_property

import numpy as np

from textcomp.extend.specs import Features
from textcomp.kernels.threads import in_threads
from textcomp.language_models.counts import WindowCounts
from textcomp.language_models.kneser_ney import KneserNey
from textcomp.language_models.recutting import Recutting
from textcomp.language_models.vocabulary import END, START, Vocabulary, used_terms
from textcomp.ragged import Ragged, Words
from textcomp.sentences import Sentences as CorpusWords
from textcomp.store.corpus import Corpus
from textcomp.store.counts.counting import COLUMNS
from textcomp.store.engine.connection import explained, script
from textcomp.store.engine.spans import spans
from textcomp.tables.arrow import batches

COUNTED_TOKENS = 250_000  # by one query: its hash table then fits the processor's cache
BYTES_PER_WINDOW_WORD = 14  # at the peak of training
WAY_OUT = "Lower --order, or `select` less text."


class Sentences:
    """A corpus's words, lemmas or parts of speech, cut again where `recutting` asks for it."""

    def __init__(
        self, corpus: Corpus, column: str = "word", recutting: Recutting | None = None
    ) -> None:
        self.corpus, self.column, self.database = corpus, column, corpus.database
        corpus.prepare(Features(column, "", column=column))  # type: ignore[arg-type]
        self._items = COLUMNS[column]
        self._table = "store.sentences" if column == "word" else "store.tagged"
        self.tokens = int(corpus.sizes.sum())
        if column == "word" and recutting and (words := recutting.words(corpus)) is not None:
            self.found = words
            self.terms, self.tokens = list(words.words.tokens.values), len(words.words.tokens)
            self._store_found()

    @cached_property
    def found(self) -> CorpusWords:
        """Every sentence's words, with its place in the corpus."""
        return self.corpus.words(self.column)

    @cached_property
    def terms(self) -> list[str]:
        return self.database.terms()

    @property
    def words(self) -> Words:
        return self.found.words

    def train(
        self, order: int, vocabulary: Vocabulary | None = None
    ) -> tuple[KneserNey, Vocabulary]:
        """A model of these sentences, by default over their own words."""
        table, ending_in = self._count(order)
        used = used_terms(self.terms, np.flatnonzero(ending_in[:-2]))
        vocabulary = vocabulary or Vocabulary(used)
        ids = np.append(vocabulary.ids(self.terms), np.array([END, START], np.int32))
        counted = WindowCounts(table, ids, ending_in)
        del table  # so that it is freed as soon as it has served
        return KneserNey(counted, len(vocabulary)), vocabulary

    def has(self, sentences: Words) -> np.ndarray:
        """Which of some other sentences are among these, word for word."""
        numbers = {term: code for code, term in enumerate(self.terms)}
        codes = np.array([numbers.get(word, -1) for word in sentences.tokens.values], np.int32)
        items = Ragged(codes[sentences.tokens.codes], sentences.offsets)
        with self.database.offered({"items": items, "place": np.arange(len(items))}):
            self.database.execute(
                "CREATE OR REPLACE TABLE scratch.offered_sentences AS FROM offered"
            )
        query = script("language_models/shared_sentences")
        places = self.database.arrays(query.format(items=self._items, table=self._table))["place"]
        return np.isin(np.arange(len(items)), places)

    def _store_found(self) -> None:
        columns = {
            "document": self.corpus.documents[0][self.found.document],
            "sentence": self.found.sentence,
            "words": Ragged(self.words.tokens.codes, self.words.offsets),
        }
        self._table = "scratch.recut_sentences"
        with self.database.offered(columns):
            self.database.execute(f"CREATE OR REPLACE TABLE {self._table} AS FROM offered")

    def _count(self, order: int) -> tuple[np.ndarray, np.ndarray]:
        """Windows over their counts, and how many end in each term, END and START."""
        places = range(1, order + 1)
        parts = {
            "keys": ", ".join(f"t{n}" for n in places),
            "shifted": ", ".join(f"unnest(items[{n}:{n - order - 1}]) AS t{n}" for n in places),
            "starts": [-1] * (order - 1),
            "items": self._items,
            "table": self._table,
        }

        def run(portion: str) -> list[dict[str, np.ndarray]]:
            query = script("language_models/count_windows").format(portion=portion, **parts)
            with closing(self.database.connection.cursor()) as cursor:
                return list(batches(cursor.sql(query)))

        documents, runtime = self.corpus.documents, self.corpus.runtime
        portions = list(spans(documents[:, documents[0].argsort()], COUNTED_TOKENS, split=True))
        # Pages that are never written take no memory.
        table = np.empty((order + 1, self.tokens + documents[2].sum()), np.int32)
        ending_in, used = np.zeros(len(self.terms) + 2, np.int64), 0
        with explained(), runtime.progress("Counting n-grams", len(portions)) as advance:
            for found in in_threads(run, portions):
                for batch in found:
                    start, used = used, used + len(batch["count"])
                    size = BYTES_PER_WINDOW_WORD * order * used
                    runtime.resources.check_fits(size, "the model", WAY_OUT)
                    np.stack(list(batch.values()), out=table[:, start:used])
                    np.add.at(ending_in, table[-2, start:used], 1)
                advance(1)
        return table[:, :used], ending_in
