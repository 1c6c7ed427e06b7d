"""Labels texts from labelled ones, and judges itself on works that it has not seen."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, NamedTuple

import numpy as np

from textcomp.errors import UsageError
from textcomp.kernels.counts import Counts
from textcomp.kernels.space import Space
from textcomp.options import Option, after_metrics
from textcomp.statistics.calibration import calibrate
from textcomp.statistics.metrics import ALL_FEATURES, Narrowing, check_seed, space_of
from textcomp.statistics.novelty import Membership
from textcomp.statistics.ridge import fit_ridge
from textcomp.statistics.significance import sampled
from textcomp.statistics.sparse import group_sums, joined_by_row, largest_in_rows
from textcomp.statistics.stylometry import Block, FeatureMatrix, default_blocks, feature_matrix
from textcomp.statistics.supervision import Supervision
from textcomp.statistics.verification import Verification
from textcomp.store.corpus import Corpus

if TYPE_CHECKING:
    from scipy.sparse import coo_array

NGRAMS_SHOWN = 5
BLOCK_CELLS = 1 << 22  # distances held at once
BALANCES = (1.0, 0.5, 0.0)  # how far large labels are held back; the held-out loss chooses
MOST_UNJUDGED = 0.1  # the share of labels with one work, up to which it may choose
MISSABLE = 500  # the commonest features, whose absence from a text can be evidence
FEW_SHARED = 30  # n-grams that a text shares with other works
LEAST_VALIDATED = 3  # held-out texts, for a probability
JUDGED_CELLS, LEAST_JUDGED = 50_000, 1000  # held-out scores and texts on which limits are fitted


class Scores(NamedTuple):
    """Texts × labels, held out for labelled texts.

    `balanced` are the scores with no advantage for large labels, and `strangers` the same for some
    labelled texts without their label. `weights` gives how much each feature favours a label.
    """

    scores: np.ndarray
    balanced: np.ndarray
    strangers: np.ndarray
    features: FeatureMatrix
    weights: Callable[[int], np.ndarray]


class Classification:
    """Each text's `predicted` label (-1 if it has no words), `probabilities` and `fits`.

    `validated` marks the labelled texts whose label was still known with their work held out.
    Where there are too few, nothing can be calibrated, and `probabilities` and `fits` are None.
    """

    def __init__(
        self, found: Scores, supervision: Supervision, words: Counts, *, is_default: bool
    ) -> None:
        from scipy.special import softmax

        self._found, given, scores = found, supervision.labels.codes, found.scores
        is_possible = np.isfinite(scores) & (words.totals > 0)[:, None]
        self.predicted = np.where(is_possible.any(axis=1), scores.argmax(axis=1), -1)
        self.validated, self._given = _is_validated(is_possible, supervision), given
        self.probabilities: np.ndarray | None = None
        self.fits: np.ndarray | None = None
        if self.validated.sum() >= LEAST_VALIDATED:
            judged = _sample(np.flatnonzero(self.validated), supervision)
            factor = calibrate(scores[judged], given[judged]).factor
            with np.errstate(invalid="ignore"):
                self.probabilities = softmax(
                    np.where(is_possible, factor * scores, -np.inf), axis=1
                )
            self.fits = self._fits(supervision, Block.of(words), judged, is_default)

    def _fits(
        self, supervision: Supervision, words: Block, judged: np.ndarray, is_default: bool
    ) -> np.ndarray:
        """Only the default features are sure to hold all the words, which verification needs."""
        found, works = self._found, supervision.works
        texts = (words.counts, works, self._given, self.predicted.clip(0))
        fits = Membership(*texts).is_typical(self.validated) & (self.predicted >= 0)
        verification = Verification(*texts, judged, _sample(supervision.known, supervision))
        if not verification.has_style:
            return fits & verification.by_lead(found.balanced, found.strangers)
        features = found.features if is_default else feature_matrix([words], works)
        return fits & verification.by_style(features.values[:, : features.readable])

    def evidence(self, rows: np.ndarray) -> list[str]:
        """The n-grams that did most to put each text's label ahead of the runner-up.

        A plus marks one that the text uses more than the labelled texts do, and a minus less.
        """
        from scipy.sparse import csr_array

        scores, features = self._found.scores, self._found.features
        is_predicted = self.predicted[rows, None] == np.arange(scores.shape[1])
        second = np.where(is_predicted, -np.inf, scores[rows]).argmax(axis=1)
        matrix, mean = features.values[rows][:, : features.readable], self._mean
        missable = np.sort(np.argsort(-mean)[: min(MISSABLE, BLOCK_CELLS // 4 // len(rows))])
        others = mean.copy()
        others[missable] = 0
        matrix.data -= others[matrix.indices]
        places = (np.tile(missable, len(rows)), np.arange(len(rows) + 1) * len(missable))
        gaps = (matrix - csr_array((mean[places[0]], *places), matrix.shape)).tocoo()
        owners, columns = gaps.coords
        sides = np.append(self.predicted[rows].clip(0)[owners], second[owners])
        best, next_best = self._weights_at(sides, np.tile(columns, 2)).reshape(2, -1)
        strengths = gaps.data * (best - next_best) * (self.predicted[rows] >= 0)[owners]
        return self._strongest(gaps, strengths, signed=True)

    def markers(self) -> list[str]:
        """The n-grams that each label uses more than the others, and that do most for it."""
        features = self._found.features
        gaps = group_sums(features.values, self._given + 1)[1:, : features.readable].tocoo()
        owners, columns = gaps.coords
        gaps.data = gaps.data / np.bincount(self._given + 1)[owners + 1] - self._mean[columns]
        strengths = gaps.data.clip(0) * self._weights_at(owners, columns)
        return self._strongest(gaps, strengths, signed=False)

    def _weights_at(self, labels: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """One label at a time, since features × labels may not fit in memory."""
        found, order = np.empty(len(labels), np.float32), np.argsort(labels, kind="stable")
        for label, entries in enumerate(np.split(order, np.cumsum(np.bincount(labels))[:-1])):
            if len(entries):
                found[entries] = self._found.weights(label)[columns[entries]]
        return found

    @cached_property
    def _mean(self) -> np.ndarray:
        features, is_known = self._found.features, (self._given >= 0).astype(np.float32)
        return (is_known / is_known.sum() @ features.values)[: features.readable]

    def _strongest(self, gaps: "coo_array", strengths: np.ndarray, *, signed: bool) -> list[str]:
        """For each row of `gaps`, its n-grams of the greatest strength."""
        best = largest_in_rows(gaps.row, strengths, NGRAMS_SHOWN)
        distinct, places = np.unique(gaps.col[best], return_inverse=True)
        ngrams = self._found.features.spell(distinct)
        quoted = [each if _is_bare(each) else f"“{each}”" for each in ngrams]
        # Words and lemmas can be spelt alike, and then stand once.
        kinds, kind = np.unique(np.array(quoted, object), return_inverse=True)
        keys = gaps.row[best].astype(np.int64) * len(kinds) + kind[places]
        once = np.sort(np.unique(keys, return_index=True)[1])
        best, spelt = best[once], kinds[kind[places[once]]]
        if signed:
            spelt = np.where(gaps.data[best] > 0, "+", "−").astype(object) + spelt
        return joined_by_row(gaps.row[best], spelt.tolist(), gaps.shape[0])


def _is_bare(ngram: str) -> bool:
    """Whether an n-gram is readable without quotes: it starts and ends within a word."""
    return all(unicodedata.category(end)[0] in "LMN" for end in (ngram[0], ngram[-1]))


def _is_validated(is_possible: np.ndarray, supervision: Supervision) -> np.ndarray:
    """Whether each text was held out, and could have got its own label or another."""
    given = supervision.labels.codes
    has_choice = is_possible[np.arange(len(given)), given] & (is_possible.sum(axis=1) > 1)
    return (given >= 0) & ~supervision.is_exposed & has_choice


def _sample(rows: np.ndarray, supervision: Supervision) -> np.ndarray:
    most = max(JUDGED_CELLS // len(supervision.labels.values), LEAST_JUDGED)
    return rows[sampled(len(rows), most, 0)]


def by_ridge(
    source: Corpus, blocks: Sequence[Block], supervision: Supervision, seed: int
) -> Scores:
    """The scores of a linear model."""
    features, labels = feature_matrix(blocks, supervision.works), supervision.labels.codes
    count, x = len(supervision.labels.values), features.values
    source.runtime.resources.check_fits(
        32 * count * x.shape[0], f"learning {count:,} labels", "Use fewer labels or fewer texts."
    )
    readable, balance = x[:, : features.readable], BALANCES[0]
    # With little to go on, labels tie. Were one work held out alone, its shrunken label would win.
    in_folds = bool(np.median(np.diff(readable.indptr)[supervision.known]) < FEW_SHARED)
    fitted = fit_ridge(x, labels, supervision.works, seed, in_folds=in_folds)
    judged = _sample(np.flatnonzero(_is_validated(fitted.sizes > 0, supervision)), supervision)
    # Labels of one work are never held out, so the loss does not see what they lose to the others.
    # Among short texts, such as requests, a small label is a rare one and counts for less.
    sizes = np.bincount(labels + 1)[1:]
    unjudged = np.average(supervision.work_counts == 1, weights=sizes if in_folds else None)
    if len(judged) >= LEAST_VALIDATED and unjudged <= MOST_UNJUDGED:
        losses = [calibrate(fitted.scores(each, judged), labels[judged]).loss for each in BALANCES]
        balance = BALANCES[np.argmin(np.round(np.divide(losses, len(judged)), 3))]
    divisors = sizes ** (balance / 2)

    def weights(label: int) -> np.ndarray:
        duals = fitted.duals[:, label]
        if 2 * len(rows := np.flatnonzero(duals)) < len(duals):
            return duals[rows] @ readable[rows] / divisors[label]
        return duals @ readable / divisors[label]

    strangers = fitted.as_strangers(_sample(supervision.known, supervision), labels)
    scores = fitted.scores(balance)
    return Scores(
        scores, scores if balance == 1 else fitted.scores(1), strangers, features, weights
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
    sums, sizes = group_sums(values, given + 1)[1:], np.bincount(given[known])
    usual, judged = 1 / sizes / len(sizes) @ sums, _sample(supervision.known, supervision)
    strangers = np.where(given[judged, None] == np.arange(len(sizes)), -np.inf, scores[judged])
    features = FeatureMatrix(values, values.shape[1], space.counts.spell)
    return Scores(
        scores,
        scores,
        strangers,
        features,
        lambda label: sums[[label]].toarray()[0] / sizes[label] - usual,
    )


@dataclass(frozen=True)
class Method:
    """How texts are classified.

    Args:
        features: What the linear model learns from, such as word pos-bigram (default: words,
            bigrams, parts of words and punctuation).
        metric: In place of the linear model, take the label of the nearest text by this metric,
            such as word:burrows or word:cosine-delta.
        seed: The seed of the folds, for short texts or over 2,000 labelled ones.
    """

    features: Annotated[Sequence[str], Option(metavar="FEATURES", ends=after_metrics)] = ()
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
            return Classification(found, supervision, words, is_default=False)
        if self.features:
            kinds = [registry.features(name) for name in self.features]
            blocks = [Block.of(narrowing.counts([source], kind)) for kind in kinds]
        else:
            blocks = default_blocks(source, narrowing, words)
        found = by_ridge(source, blocks, supervision, self.seed)
        is_default = not self.features and narrowing == ALL_FEATURES
        return Classification(found, supervision, words, is_default=is_default)
