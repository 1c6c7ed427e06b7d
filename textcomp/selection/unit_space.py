"""Places a target and the units of a pool under a metric, by their stored words, tags and trees."""

from dataclasses import dataclass

import numpy as np

from textcomp.extend.registry import Metric
from textcomp.kernels.hashing import sentence_keys
from textcomp.kernels.space import Space
from textcomp.ragged import Ragged
from textcomp.statistics.metrics import Narrowing
from textcomp.store.corpus import Corpus, joint_counts
from textcomp.store.source import Source
from textcomp.store.units import regrouped


@dataclass
class UnitSpace:
    """The space of a target and the pool's units, which are given by keys and never change."""

    target: Corpus
    pool: Source
    metric: Metric
    narrowing: Narrowing
    _units: Corpus | None = None

    def __call__(self, target: np.ndarray, units: Ragged) -> Space:
        if self._units is None:
            self._units = self.pool.enter_context(self._regrouped(self.pool.corpus, units))
        with self._regrouped(self.target, Ragged(target, np.array([0, len(target)]))) as whole:
            counts = joint_counts(
                [whole, self._units],
                self.metric.features,
                top=self.narrowing.top,
                stop_words=self.narrowing.stop_words,
            )
        return Space(counts, self.metric.measure)

    def _regrouped(self, corpus: Corpus, keys: Ragged) -> Corpus:
        corpus.prepare(self.metric.features)
        found = corpus.words()
        known, firsts = np.unique(sentence_keys(found.words), return_index=True)
        rows = firsts[np.searchsorted(known, keys.values)]
        return regrouped(corpus, found, Ragged(rows, keys.offsets))
