"""A target and a pool as the selectors take them, and the way back to the text as written."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

import textcomp
from textcomp import Corpus
from textcomp.extend import Metric
from textcomp.language_models import Vocabulary, fingerprints, used_terms
from textcomp.ragged import Ragged, offsets_of, row_places
from textcomp.reading import ReadOptions
from textcomp.selection import Task
from textcomp.statistics import Narrowing
from textcomp.store import joint_counts

from .texts import strings

BYTES_PER_TOKEN = 30  # ids, text and each sentence's scores


@dataclass(frozen=True)
class Search:
    """The settings that every selector is given."""

    by_document: bool
    budget: int | None
    seed: int
    metric: Metric
    narrowing: Narrowing


class Pool:
    """Sentences without words are left out; `rows` are the others' places in the corpus."""

    def __init__(self, corpus: Corpus, target: Corpus, held_out: Corpus | None, search: Search):
        self.corpus, self._target, self.search = corpus, target, search
        size = BYTES_PER_TOKEN * int(corpus.sizes.sum())
        corpus.runtime.resources.check_fits(size, "the pool", "Narrow it with --corpus or --where.")
        self.found = corpus.words()
        others = [each.words().words for each in (target, held_out) if each is not None]
        tokens = [words.tokens for words in (self.found.words, *others)]
        self._words = Vocabulary(w for each in tokens for w in used_terms(each.values, each.codes))
        self.text, self.rows = self._encode(self.found.words)
        self.target, self._target_rows = self._encode(others[0])
        self.held_out = None if held_out is None else self._encode(others[1])[0]
        self.prints = fingerprints(self.text)
        self._first_sentences = _firsts(self.prints)
        if search.by_document:
            starts = np.flatnonzero(np.diff(self.found.document[self.rows], prepend=-1))
            self.units = np.r_[starts, len(self.text)]
            self.distinct = np.flatnonzero(_firsts(fingerprints(Ragged(self.prints, self.units))))
        else:
            self.units = np.arange(len(self.text) + 1)
            self.distinct = np.flatnonzero(self._first_sentences)
        self.lengths = np.diff(self.text.offsets[self.units])

    def task(self, target_rows: np.ndarray, leaked: np.ndarray | None = None) -> Task:
        """Selection for some of the target's sentences, without learning from the `leaked`."""
        fits = self.lengths[self.distinct] <= (self.search.budget or np.inf)
        return Task(
            self.corpus.runtime,
            self.target.take(target_rows),
            self.text,
            self.units,
            self._first_sentences if leaked is None else self._first_sentences & ~leaked,
            self.distinct[fits],
            len(self._words),
            self.search.budget,
            self.search.seed,
            partial(self._space, target_rows),
        )

    def places(self, units: np.ndarray) -> np.ndarray:
        """Where the units' sentences are in the corpus."""
        return self.rows[row_places(self.units, units)]

    def _encode(self, words: textcomp.Words) -> tuple[Ragged, np.ndarray]:
        text = self._words.encode(words)
        rows = np.flatnonzero(text.lengths)
        return Ragged(text.values, offsets_of(text.lengths[rows])), rows

    def _space(self, target_rows: np.ndarray) -> textcomp.Space:
        sentences = strings(self._target.sentence_texts(), self._target_rows[target_rows])
        metric, narrowing = self.search.metric, self.search.narrowing
        with self._as_documents([sentences]) as target:
            counts = joint_counts(
                [target, self._units_as_documents],
                metric.features,
                top=narrowing.top,
                stop_words=narrowing.stop_words,
            )
        return textcomp.Space(counts, metric.measure)

    @cached_property
    def _units_as_documents(self) -> Corpus:
        sentences, edges = strings(self.corpus.sentence_texts(), self.rows), self.units.tolist()
        return self._as_documents([sentences[a:b] for a, b in pairwise(edges)])

    def _as_documents(self, texts: list[list[str]]) -> Corpus:
        """Features are counted by document, so any metric works once units are documents."""
        keep_case, keep_punctuation = next(iter(self.corpus.word_rules))
        options = replace(
            self.corpus.text,
            keep_case=keep_case,
            keep_punctuation=keep_punctuation,
            window=None,
            step=None,
            prose=False,
        )
        return Corpus(
            self.corpus.runtime,
            {f"{number:012}": text for number, text in enumerate(texts)},
            ReadOptions(),
            options,
        )


def _firsts(prints: np.ndarray) -> np.ndarray:
    """Marks the first of equal values."""
    first = np.zeros(len(prints), bool)
    order = np.argsort(prints)  # a stable sort takes several times as long
    first[np.minimum.reduceat(order, np.r_[0, np.flatnonzero(np.diff(prints[order])) + 1])] = True
    return first
