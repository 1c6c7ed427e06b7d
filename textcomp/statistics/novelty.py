"""Whether a text belongs to its likeliest label at all, or to none of the labels.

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
STRANGERS = 0.05  # the share of strangers' texts that may pass for a label's
FEW_LABELS = 3  # with one of so few left out, the others tell little about strangers
FEW_LEAD = 0.6  # the share of the held-out texts' median lead that is then enough
SHORT_TEXTS = 200  # words; below, strangers cannot be told apart without losing most members
SHORT_LEVEL = 0.03  # the share of members that is then turned away
LONG_TEXTS, DELTA_WORDS = 2000, 1500  # from so many words, Cosine Delta on so many helps
LEAD_POWER = 0.15  # a longer text leads by more whoever wrote it, by this power of the ratio


def _leads(scores: np.ndarray) -> np.ndarray:
    """How far the best score is above the second, plus how far it is above the mean."""
    is_possible = np.isfinite(scores)
    second, best = np.partition(scores, -2, axis=1)[:, -2:].T
    with np.errstate(invalid="ignore"):
        mean = scores.sum(axis=1, where=is_possible) / is_possible.sum(axis=1)
        return 2 * best - second - mean


@dataclass(frozen=True)
class Membership:
    """Each text's word counts, work, given label (or -1) and likeliest label."""

    words: "csr_array"
    works: np.ndarray
    given: np.ndarray
    likeliest: np.ndarray

    def stands_out(
        self, scores: np.ndarray, members: np.ndarray, tried: np.ndarray, as_strangers: np.ndarray
    ) -> np.ndarray:
        """Whether each text's best label leads the others by more than a stranger's would.

        `members` are rows of held-out texts. The labelled rows `tried` have the scores
        `as_strangers` in a model that lacks their label.
        """
        lengths = self.words.sum(axis=1)
        usual, leads, strangers = np.median(lengths[members]), _leads(scores), _leads(as_strangers)
        is_few = scores.shape[1] <= FEW_LABELS
        if usual >= LONG_TEXTS and not is_few:
            deltas = self._deltas()
            is_own = self.given[tried, None] == np.arange(scores.shape[1])
            others = _leads(np.where(is_own, -np.inf, deltas[tried]))
            weight = np.nanstd(strangers) / (others.std() or np.inf)
            leads, strangers = leads + weight * _leads(deltas), strangers + weight * others
        strangers = strangers[np.isfinite(strangers)]
        limit = np.quantile(strangers, 1 - STRANGERS) if len(strangers) else np.inf
        if is_few:
            limit = min(limit, FEW_LEAD * np.median(leads[members]))
        if usual < SHORT_TEXTS:
            limit = min(limit, np.quantile(leads[members], SHORT_LEVEL))
        return leads > limit * np.maximum(lengths / usual, 1) ** LEAD_POWER

    def _deltas(self) -> np.ndarray:
        """Texts × labels: the cosine of z-scores with the label's mean, without the own work."""
        is_known, given = self.given >= 0, self.given
        commonest = np.argsort(-(is_known @ self.words), kind="stable")[:DELTA_WORDS]
        z = np.sqrt(self.words[:, commonest].toarray() / self.words.sum(axis=1).clip(1)[:, None])
        z = _unit((z - z[is_known].mean(axis=0)) / z[is_known].std(axis=0).clip(1e-4))
        sums = group_sums(z, given + 1)[1:]
        cosines, z, given = z @ _unit(sums).T, z[is_known], given[is_known]
        works = np.unique(self.works[is_known] * len(sums) + given, return_inverse=True)[1]
        rest = _unit(sums[given] - group_sums(z, works)[works])
        cosines[is_known, given] = np.sum(z * rest, axis=1)
        return cosines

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


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-3)


def _smoothed(counts: np.ndarray, totals: np.ndarray, backoff: np.ndarray) -> np.ndarray:
    own = (counts + PRIOR_WORDS * backoff) / (totals + PRIOR_WORDS)
    return (1 - BACKOFF) * own + BACKOFF * backoff
