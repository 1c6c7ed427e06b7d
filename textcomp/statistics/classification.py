"""Labels texts from labelled ones, and judges itself on works that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, NamedTuple

import numpy as np

from textcomp.errors import UsageError
from textcomp.kernels.counts import Counts
from textcomp.kernels.space import Space
from textcomp.options import Option
from textcomp.ragged import Coded
from textcomp.statistics.calibration import calibrate, softmax
from textcomp.statistics.metrics import Narrowing, check_seed, space_of
from textcomp.statistics.novelty import Membership
from textcomp.statistics.ridge import balanced, fit_ridge
from textcomp.statistics.sparse import group_sums, joined_by_row, largest_in_rows
from textcomp.statistics.stylometry import Block, FeatureMatrix, default_blocks, feature_matrix
from textcomp.store.corpus import Corpus

if TYPE_CHECKING:
    from scipy.sparse import coo_array

NGRAMS_SHOWN = 5
BLOCK_CELLS = 1 << 22  # distances held at once
BALANCES = (1.0, 0.5, 0.0)  # how far large labels are held back; the held-out loss chooses
MISSABLE = 200  # the most features whose absence from a text can be evidence
LEAST_VALIDATED = 3  # held-out texts, for a probability


@dataclass(frozen=True)
class Supervision:
    """Each text's label (-1 for none) and work, both numbered from 0."""

    labels: Coded
    works: np.ndarray

    @cached_property
    def known(self) -> np.ndarray:
        return np.flatnonzero(self.labels.codes >= 0)

    @cached_property
    def work_counts(self) -> np.ndarray:
        """How many works each label has."""
        size, known = len(self.labels.values), self.known
        pairs = np.unique(self.works[known].astype(np.int64) * size + self.labels.codes[known])
        return np.bincount(pairs % size)


class Scores(NamedTuple):
    """Texts × labels, held out for labelled texts; and how much each feature favours each label."""

    scores: np.ndarray
    features: FeatureMatrix
    weights: np.ndarray


class Classification:
    """For each text: `predicted` (-1 if it has no words), `probabilities` and `fits`.

    `validated` marks the labelled texts whose label was still known with their work held out.
    Where there are too few, nothing can be calibrated, and `probabilities` and `fits` are None.
    """

    def __init__(self, found: Scores, supervision: Supervision, words: Counts) -> None:
        self._found, given, scores = found, supervision.labels.codes, found.scores
        is_possible = np.isfinite(scores) & (words.totals > 0)[:, None]
        self.predicted = np.where(is_possible.any(axis=1), scores.argmax(axis=1), -1)
        self.validated, self._given = _is_validated(scores, given), given
        self.probabilities: np.ndarray | None = None
        self.fits: np.ndarray | None = None
        if self.validated.sum() >= LEAST_VALIDATED:
            factor = calibrate(scores[self.validated], given[self.validated]).factor
            with np.errstate(invalid="ignore"):
                self.probabilities = softmax(np.where(is_possible, factor * scores, -np.inf))
            counts, likeliest = Block.of(words).counts, self.predicted.clip(0)
            membership = Membership(counts, supervision.works, given, likeliest)
            self.fits = membership.fits(scores.max(axis=1), self.validated) & (self.predicted >= 0)

    def evidence(self, rows: np.ndarray) -> list[str]:
        """The n-grams that did most to put each text's label ahead of the runner-up.

        A plus marks one that the text uses more than the labelled texts do, and a minus less.
        """
        from scipy.sparse import csr_array

        scores, features, weights = self._found
        second, first = np.argsort(scores[rows], axis=1, kind="stable")[:, -2:].T
        matrix, mean = features.values[rows][:, : features.readable], self._mean
        reach = mean * np.ptp(weights[: features.readable], axis=1)
        missable = np.sort(np.argsort(-reach)[: min(MISSABLE, BLOCK_CELLS // 4 // len(rows))])
        others = mean.copy()
        others[missable] = 0
        matrix.data -= others[matrix.indices]
        places = (np.tile(missable, len(rows)), np.arange(len(rows) + 1) * len(missable))
        gaps = (matrix - csr_array((mean[places[0]], *places), matrix.shape)).tocoo()
        owners, columns = gaps.coords
        lead = weights[columns, first[owners]] - weights[columns, second[owners]]
        return self._strongest(gaps, gaps.data * lead, signed=True)

    def markers(self) -> list[str]:
        """The n-grams that each label uses more than the others, and that do most for it."""
        _, features, weights = self._found
        gaps = group_sums(features.values, self._given + 1)[1:, : features.readable].tocoo()
        owners, columns = gaps.coords
        gaps.data = gaps.data / np.bincount(self._given + 1)[owners + 1] - self._mean[columns]
        return self._strongest(gaps, gaps.data.clip(0) * weights[columns, owners], signed=False)

    @cached_property
    def _mean(self) -> np.ndarray:
        features, is_known = self._found.features, (self._given >= 0).astype(np.float32)
        return (is_known / is_known.sum() @ features.values)[: features.readable]

    def _strongest(self, gaps: "coo_array", strengths: np.ndarray, *, signed: bool) -> list[str]:
        """For each row of `gaps`, its n-grams of the greatest strength."""
        best = largest_in_rows(gaps.row, strengths, NGRAMS_SHOWN)
        distinct, places = np.unique(gaps.col[best], return_inverse=True)
        spelt = np.array(self._found.features.spell(distinct), object)
        spelt = np.array([n if n[0].isalnum() else f"‹{n.strip()}›" for n in spelt], object)[places]
        if signed:
            spelt = np.where(gaps.data[best] > 0, "+", "−").astype(object) + spelt
        return joined_by_row(gaps.row[best], spelt.tolist(), gaps.shape[0])


def _is_validated(scores: np.ndarray, given: np.ndarray) -> np.ndarray:
    """Whether each text could have got its own label, and another."""
    is_possible = np.isfinite(scores)
    return (given >= 0) & is_possible[np.arange(len(given)), given] & (is_possible.sum(axis=1) > 1)


def by_ridge(
    source: Corpus, blocks: Sequence[Block], supervision: Supervision, seed: int
) -> Scores:
    """The scores of a linear model."""
    features, known = feature_matrix(blocks, supervision.works), supervision.known
    count, x = len(supervision.labels.values), features.values
    source.runtime.resources.check_fits(
        count * (16 * x.shape[1] + 48 * x.shape[0]),
        f"learning {count:,} labels",
        "Use fewer labels, or fewer features with --top.",
    )
    works = np.unique(supervision.works[known], return_inverse=True)[1]
    learnt_from = x if len(known) == x.shape[0] else x[known]
    labels = supervision.labels.codes[known]
    fitted = fit_ridge(learnt_from, labels, works, seed)
    judged = np.flatnonzero(_is_validated(balanced(fitted.held_out, fitted.sizes, 0), labels))
    outputs, sizes = fitted.held_out[judged], fitted.sizes[judged]
    balance = BALANCES[0]
    if len(judged) >= LEAST_VALIDATED:
        balance = min(
            BALANCES,
            key=lambda each: calibrate(balanced(outputs, sizes, each), labels[judged]).loss,
        )
    scores, others = np.empty((x.shape[0], count), np.float32), supervision.labels.codes < 0
    scores[known] = balanced(fitted.held_out, fitted.sizes, balance)
    outputs = x[others] @ fitted.weights + fitted.intercept
    scores[others] = balanced(outputs, np.bincount(labels), balance)
    return Scores(
        scores, features, fitted.weights / np.bincount(labels).astype(np.float32) ** (balance / 2)
    )


def by_nearest(space: Space, supervision: Supervision) -> Scores:
    """As in Burrows's Delta: a label scores minus the distance to its nearest text."""
    given, works = supervision.labels.codes, supervision.works
    known = supervision.known[np.argsort(given[supervision.known], kind="stable")]
    starts = np.searchsorted(given[known], np.arange(len(supervision.labels.values)))
    scores = np.empty((space.size, len(starts)))
    for first in range(0, space.size, step := BLOCK_CELLS // len(known) + 1):
        rows = np.arange(first, min(first + step, space.size))
        distances = space.between(rows, known)
        is_own_work = (works[rows, None] == works[known]) & (given[rows, None] >= 0)
        distances[is_own_work | np.isnan(distances)] = np.inf
        scores[rows] = -np.minimum.reduceat(distances, starts, axis=1)
    values = space.counts.to_scipy(space.values)
    means = group_sums(values, given + 1)[1:].toarray().T / np.bincount(given[known])
    features = FeatureMatrix(values, values.shape[1], space.counts.spell)
    return Scores(scores, features, means - means.mean(axis=1, keepdims=True))


@dataclass(frozen=True)
class Method:
    """How texts are classified.

    Args:
        features: What the linear model learns from, such as word pos-bigram (default: words,
            bigrams, parts of words and punctuation).
        metric: In place of the linear model, take the label of the nearest text by this metric,
            such as word:burrows or word:cosine-delta with --top 300.
        seed: The seed of the folds, for over 2,000 labelled texts.
    """

    features: Annotated[Sequence[str], Option(metavar="FEATURES")] = ()
    metric: Annotated[str | None, Option(short="-m", metavar="METRIC")] = None
    seed: int = 0

    def __post_init__(self) -> None:
        check_seed(self.seed)
        if self.metric and self.features:
            raise UsageError("a metric names its own features. Give -m or --features, not both.")

    def title(self, narrowing: Narrowing) -> str:
        if self.metric:
            return f"the nearest text by {narrowing.title(self.metric)}"
        listed = ", ".join(self.features) or "words, bigrams, parts of words and punctuation"
        return f"ridge regression on {narrowing.title(listed)}"

    def classify(
        self, source: Corpus, supervision: Supervision, narrowing: Narrowing
    ) -> Classification:
        """Learn from the labelled texts, and score every text."""
        registry, words = source.runtime.registry, source.counts("word")
        if self.metric:
            found = by_nearest(space_of(source, self.metric, narrowing), supervision)
            return Classification(found, supervision, words)
        if self.features:
            kinds = [registry.features(name) for name in self.features]
            blocks = [Block.of(narrowing.counts([source], kind)) for kind in kinds]
        else:
            blocks = default_blocks(source, narrowing, words)
        return Classification(by_ridge(source, blocks, supervision, self.seed), supervision, words)
