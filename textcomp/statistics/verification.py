"""Authorship verification: whether a text is nearer to its likeliest label than a stranger's is.

Each label's texts stand in for strangers, in a model that lacks that label. docs/methods.md has
the method.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from textcomp.statistics.ridge import fit_ridge
from textcomp.statistics.sparse import group_sums, products

if TYPE_CHECKING:
    from scipy.sparse import csr_array

STRANGERS = 0.05  # the share of strangers' texts that may lead by enough
FEW_LABELS = 3  # with one of so few left out, the others tell little about strangers
FEW_LEAD = 0.6  # the share of the held-out texts' median lead that is then enough
SHORT_TEXTS = 200  # words; below, strangers cannot be told apart without losing most members
SHORT_LEVEL = 0.03  # the share of members that is then turned away
LEAD_POWER = 0.15  # a longer text leads by more whoever wrote it, by this power of the ratio

LONG_TEXTS, STYLE_WORDS = 2000, 1500  # from so many words, the rates of so many show a style
LONG_LEVEL = 0.08  # the share of strangers that may pass or, with few labels, of members that fail
COHESION = 0.75  # of the cosine between a label's own works, which is taken off a text's
MARGIN_POWER, COSINE_POWER = 0.2, 0.125  # of its length, by which a text's margin and cosines grow


@dataclass(frozen=True)
class Verification:
    """Each text's word counts, work, given label (or -1) and likeliest label.

    `members` are rows of held-out texts, and `tried` those that stand in for strangers.
    """

    words: "csr_array"
    works: np.ndarray
    given: np.ndarray
    likeliest: np.ndarray
    members: np.ndarray
    tried: np.ndarray

    @cached_property
    def _usual_length(self) -> float:
        return float(np.median(self.words.sum(axis=1)[self.members]))

    @cached_property
    def _relative_lengths(self) -> np.ndarray:
        return self.words.sum(axis=1).clip(1) / self._usual_length

    @property
    def has_style(self) -> bool:
        """Whether the texts are long enough, and the labels many enough, for `by_style`."""
        return self._usual_length >= LONG_TEXTS and self.given.max() >= 2

    def by_lead(self, scores: np.ndarray, as_strangers: np.ndarray) -> np.ndarray:
        """Judge by the classifier's own scores, and those of `tried` without their label."""
        leads, strangers = _leads(scores), _leads(as_strangers)
        strangers = strangers[np.isfinite(strangers)]
        limit = np.quantile(strangers, 1 - STRANGERS) if len(strangers) else np.inf
        if scores.shape[1] <= FEW_LABELS:
            limit = min(limit, FEW_LEAD * np.median(leads[self.members]))
        if self._usual_length < SHORT_TEXTS:
            limit = min(limit, np.quantile(leads[self.members], SHORT_LEVEL))
        return leads > limit * np.maximum(self._relative_lengths, 1) ** LEAD_POWER

    def by_style(self, ngrams: "csr_array") -> np.ndarray:
        """Judge by the margin on common words and by closeness in the weighted `ngrams`."""
        tried, size = self.tried, len(self.given)
        fitted = fit_ridge(self._z_scores(), self.given, self.works, 0)
        as_strangers = fitted.as_strangers(tried, self.given)
        rows = np.append(np.arange(size), tried)  # every text, and then the strangers
        labels = np.append(self.likeliest, as_strangers.argmax(axis=1))
        margins = _margins(np.vstack([fitted.scores(1), as_strangers]), labels)
        margins /= self._relative_lengths[rows] ** MARGIN_POWER
        signs = np.array([margins, self._closeness(ngrams, rows, labels)])
        is_stranger = (np.arange(len(rows)) >= size) & np.isfinite(signs).all(axis=0)
        if not is_stranger.any():
            return np.zeros(size, bool)
        sums = np.sum(signs / signs[:, is_stranger].std(axis=1, keepdims=True).clip(1e-6), axis=0)
        limit = np.quantile(sums[is_stranger], 1 - LONG_LEVEL)
        if as_strangers.shape[1] <= FEW_LABELS:
            limit = min(limit, np.quantile(sums[self.members], LONG_LEVEL))
        return sums[:size] > limit

    def _z_scores(self) -> "csr_array":
        """Of the roots of the commonest words' rates, in rows of length 1."""
        from scipy.sparse import csr_array

        is_known = self.given >= 0
        commonest = np.argsort(-(is_known @ self.words), kind="stable")[:STYLE_WORDS]
        z = np.sqrt(self.words[:, commonest].toarray() / self.words.sum(axis=1).clip(1)[:, None])
        z = (z - z[is_known].mean(axis=0)) / z[is_known].std(axis=0).clip(1e-4)
        return csr_array(z / np.linalg.norm(z, axis=1, keepdims=True).clip(1e-3))

    def _closeness(self, ngrams: "csr_array", rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Some rows' mean cosine with a label's texts, less what that label's works lead to expect.

        Where an author's works are much alike, a text must be that alike too. A row's own work is
        left out of both.
        """
        known = np.flatnonzero(self.given >= 0)
        given, sizes = self.given[known], np.bincount(self.given[known])
        works = np.unique(self.works[known] * len(sizes) + given, return_inverse=True)[1]
        sums = products(ngrams, group_sums(ngrams, self.given + 1)[1:])
        sums[known, given] -= _within_groups(ngrams[known], works)
        counts = np.tile(sizes.astype(np.float32), (len(sums), 1))
        counts[known, given] -= np.bincount(works)[works]
        # A long text is nearer to everything. As much of that as length can explain is taken off.
        overall = sums.sum(axis=1) / counts.sum(axis=1)
        most = self._relative_lengths**COSINE_POWER
        gains = overall / np.median(overall[known]).clip(1e-6)
        gains = gains.clip(np.minimum(most, 1), np.maximum(most, 1))
        sums /= np.outer(gains, np.bincount(given, gains[known]) / sizes)

        def across_works(values: np.ndarray) -> np.ndarray:
            """For each row, the sum over its label's pairs of texts, without those of its work."""
            own, in_work = values[known, given], np.zeros(len(values))
            in_work[known] = np.bincount(works, own)[works]
            is_own = labels == self.given[rows]
            return np.bincount(given, own)[labels] - 2 * in_work[rows] * is_own

        usual = sums[known, given].sum() / counts[known, given].sum()
        pairs = across_works(counts)
        cohesion = np.where(pairs > 0, across_works(sums) / pairs.clip(1), usual)
        return sums[rows, labels] / counts[rows, labels].clip(1) - COHESION * cohesion


def _leads(scores: np.ndarray) -> np.ndarray:
    """How far the best score is above the second, plus how far it is above the mean."""
    is_possible = np.isfinite(scores)
    second, best = np.partition(scores, -2, axis=1)[:, -2:].T
    with np.errstate(invalid="ignore"):
        mean = scores.sum(axis=1, where=is_possible) / is_possible.sum(axis=1)
        return 2 * best - second - mean


def _margins(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """How far each row's score for its label is above the best of the others."""
    is_own = labels[:, None] == np.arange(scores.shape[1])
    with np.errstate(invalid="ignore"):
        return scores[is_own] - np.where(is_own, -np.inf, scores).max(axis=1)


def _within_groups(matrix: "csr_array", groups: np.ndarray) -> np.ndarray:
    """Each row's product with the sum of the rows in its group."""
    found = matrix.power(2).sum(axis=1)
    for rows in np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1]):
        if len(rows) > 1:
            found[rows] = (own := matrix[rows]) @ own.sum(axis=0)
    return found
