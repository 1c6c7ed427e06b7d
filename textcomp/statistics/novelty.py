"""Whether a text's words are usual for its likeliest label.

Each check compares a text with the labelled texts, as they looked while they were held out.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from textcomp.statistics.sparse import group_sums

if TYPE_CHECKING:
    from scipy.sparse import csr_array

COMMON_WORDS, KNOWN_WORDS = 100, 3000
UNKNOWN_WORD_COST = 7.0  # in nats: as if each were one of a thousand
PRIOR_WORDS = 1000  # of all labels' rates, added to each label's counts
BACKOFF = 0.2
LEVEL = 0.01  # the share of true members that each check may turn away
LENGTH_POWER = 1 / 3  # a shorter text may stray further, by this power of the ratio of lengths


@dataclass(frozen=True)
class Membership:
    """Each text's word counts, work, given label (or -1) and likeliest label."""

    words: "csr_array"
    works: np.ndarray
    given: np.ndarray
    likeliest: np.ndarray

    def is_typical(self, reference: np.ndarray) -> np.ndarray:
        """Whether each text's words suit its label. `reference` marks those that set the limits."""
        from scipy.special import stdtrit

        lengths, count = self.words.sum(axis=1).clip(1), int(reference.sum())
        shortness = np.maximum(np.median(lengths[reference]) / lengths, 1)
        fits, given = np.ones(len(lengths), bool), self.given[reference]
        size = self.given.max() + 1
        for values in (self._divergence(lengths), self._cross_entropy()):
            usual = values[reference]
            spread = stdtrit(count - 1, 1 - LEVEL) * usual.std(ddof=1) * np.sqrt(1 + 1 / count)
            margin = max(spread, np.quantile(usual, 1 - LEVEL) - usual.mean())
            by_label = np.bincount(given, usual, size) / np.bincount(given, minlength=size).clip(1)
            centre = np.maximum(by_label, usual.mean())[self.likeliest]  # some labels vary more
            fits &= values - centre <= margin * shortness**LENGTH_POWER + 1e-9
        return fits

    def _divergence(self, lengths: np.ndarray) -> np.ndarray:
        """Kullback-Leibler divergence on the commonest words, less what sampling alone gives."""
        from scipy.special import digamma, exp1

        rows, _, counts, expected, rates = self._against_label(COMMON_WORDS)
        terms = counts * (digamma(counts) - np.log(lengths[rows] * expected))
        keys = lengths.astype(np.int64) * len(rates) + self.likeliest
        _, first, kind = np.unique(keys, return_index=True, return_inverse=True)
        rates = rates[self.likeliest[first]]
        bias = np.sum(rates * exp1(lengths[first, None] * rates), axis=1)
        return np.bincount(rows, terms, len(lengths)) / lengths - bias[kind]

    def _cross_entropy(self) -> np.ndarray:
        rows, columns, counts, expected, _ = self._against_label(KNOWN_WORDS)
        costs = UNKNOWN_WORD_COST * (columns == 0) - np.log(expected)
        size = len(self.works)
        return np.bincount(rows, counts * costs, size) / np.bincount(rows, counts, size).clip(1)

    def _against_label(self, vocabulary: int) -> tuple[np.ndarray, ...]:
        """Each entry's row, column, count and rate in the likeliest label; and all labels' rates.

        Column 0 is every word outside the vocabulary. The text's own work is left out of the rate.
        """
        from scipy.sparse import csr_array

        is_known, width = self.given >= 0, self.words.shape[1]
        frequencies = is_known.astype(np.float32) @ self.words
        commonest = np.argsort(-frequencies, kind="stable")[:vocabulary]
        commonest = commonest[frequencies[commonest] > 1]
        places = np.zeros(width, np.int32)
        places[commonest] = np.arange(1, len(commonest) + 1)
        matrix = self.words @ csr_array((np.ones(width), places, np.arange(width + 1)))
        rows = np.repeat(np.arange(len(is_known)), np.diff(matrix.indptr))
        columns, labels = matrix.indices, self.likeliest[rows]
        by_label = group_sums(matrix, self.given + 1)[1:].toarray()
        by_work = group_sums(matrix, self.works * 2 + is_known)
        by_work.sort_indices()
        own_work = self.works[rows] * 2 + is_known[rows]
        own = by_work[own_work, columns] * is_known[rows]
        own_total = by_work.sum(axis=1)[own_work] * is_known[rows]
        overall, totals = by_label.sum(axis=0) + 0.5, by_label.sum(axis=1)
        backoff = (overall[columns] - own) / (overall.sum() - own_total)
        is_own = labels == self.given[rows]
        counts = (by_label[labels, columns] - is_own * own).clip(0)
        expected = _smoothed(counts, (totals[labels] - is_own * own_total).clip(0), backoff)
        rates = _smoothed(by_label, totals[:, None], overall / overall.sum())
        return rows, columns, matrix.data, expected, rates


def _smoothed(counts: np.ndarray, totals: np.ndarray, backoff: np.ndarray) -> np.ndarray:
    own = (counts + PRIOR_WORDS * backoff) / (totals + PRIOR_WORDS)
    return (1 - BACKOFF) * own + BACKOFF * backoff
