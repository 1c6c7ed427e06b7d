"""Ridge regression on label indicators, with held-out outputs for every text it learns from."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from textcomp.kernels.jit import compiled
from textcomp.kernels.threads import in_threads
from textcomp.statistics.sparse import group_sums, products

if TYPE_CHECKING:
    from scipy.sparse import csr_array

PENALTY = 0.15
EXACT_UP_TO = 2000  # labelled texts; more are solved by iteration, in folds
FOLDS = 5
EPOCHS = 4
SLOW_INTERCEPT = 0.1  # a constant feature in descent, where a large one would shorten every step
TOGETHER = 5  # labels in one pass over the texts: with their folds, they fill the vector lanes
ALL_LABELS_UP_TO = 60  # with more, each text is weighed against its shortlist only
SHORTLIST, SHORTLIST_EPOCHS = 28, 2
NO_EVIDENCE = 1e-4  # an output this near to its label's share differs from it by rounding


class Fitted(NamedTuple):
    """Three arrays of texts × labels.

    A labelled text's `outputs` come from a model that never saw its work, and whose labels had
    these `sizes`. The whole model's weights are `duals.T @ x`.
    """

    outputs: np.ndarray
    sizes: np.ndarray
    duals: np.ndarray

    def scores(self, balance: float, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The outputs, less the advantage of large labels. A label of no texts gets -inf."""
        return _balanced(self.outputs[rows], self.sizes[rows], balance)

    def as_strangers(self, rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """The fully balanced scores of some labelled texts in a model that lacks their label.

        The other labels' outputs then take over that label's, in the proportions that leave the
        least loss. This stands in for a new fit without each label.
        """
        own, count = labels[rows], self.duals.shape[1]
        coupling = group_sums(self.duals, labels + 1)[1:]
        taken = -coupling[own] / coupling.diagonal()[own, None].clip(1e-9)
        outputs = self.outputs[rows] + self.outputs[rows, own][:, None] * taken
        sizes = self.sizes[rows] * (own[:, None] != np.arange(count))
        return _balanced(outputs, sizes, 1)


def fit_ridge(
    x: "csr_array", labels: np.ndarray, works: np.ndarray, seed: int, *, in_folds: bool = False
) -> Fitted:
    """One regression for each label. Labels are numbered from 0, with -1 for a text to classify.

    Works are held out one at a time, unless there are too many texts or `in_folds` is set.
    """
    known, count = np.flatnonzero(labels >= 0), labels.max() + 1
    is_exact, given = len(known) <= EXACT_UP_TO, labels[known]
    works = np.unique(works[known], return_inverse=True)[1]
    held = works if is_exact and not in_folds else _folds(given, works, seed)
    last = held.max() + 1 if is_exact else FOLDS  # the fold of the texts to classify
    folds = np.full(len(labels), last)
    folds[known] = held
    within = np.bincount(held * count + given, minlength=(last + 1) * count)
    sizes = (np.bincount(given) - within.reshape(-1, count)).astype(np.float32)[folds]
    outputs, duals = _exactly(x, labels, held) if is_exact else _by_descent(x, labels, folds, seed)
    return Fitted(outputs, sizes, duals)


def _balanced(outputs: np.ndarray, sizes: np.ndarray, balance: float) -> np.ndarray:
    """A held-out text's own label is the one that shrank, which rounding must not give away."""
    shares = sizes / sizes.sum(axis=1, keepdims=True).clip(1)
    scores = outputs - shares
    scores[abs(scores).max(axis=1) < NO_EVIDENCE] = 0
    scores += (1 - balance) * shares
    scores /= sizes.clip(1) ** (balance / 2)
    scores[sizes == 0] = -np.inf
    return scores


def _exactly(x: "csr_array", labels: np.ndarray, works: np.ndarray) -> tuple[np.ndarray, ...]:
    """Leave-one-work-out in closed form: a work's residuals are G[work, work]⁻¹ α[work].

    G is the inverse of the penalised kernel, projected so that the intercept is free.
    """
    known, others = np.flatnonzero(labels >= 0), np.flatnonzero(labels < 0)
    learnt, targets = x[known] if len(others) else x, np.eye(labels.max() + 1)[labels[known]]
    inverse = np.linalg.inv(products(learnt, learnt) + PENALTY * np.eye(len(known)))
    sums = inverse.sum(axis=0)
    inverse -= np.outer(sums, sums / sums.sum())
    outputs, duals = np.zeros((2, len(labels), targets.shape[1]), np.float32)
    duals[known] = own = inverse @ targets
    for rows in np.split(np.argsort(works, kind="stable"), np.cumsum(np.bincount(works))[:-1]):
        if len(rows) < len(known):
            residuals = np.linalg.solve(inverse[np.ix_(rows, rows)], own[rows])
            outputs[known[rows]] = targets[rows] - residuals
    if len(others):
        asked, intercept = x[others], sums @ targets / sums.sum()
        for first in range(0, len(intercept), 32):
            some = slice(first, first + 32)
            outputs[others, some] = asked @ (x.T @ duals[:, some]) + intercept[some]
    return outputs, duals


def _by_descent(
    x: "csr_array", labels: np.ndarray, folds: np.ndarray, seed: int
) -> tuple[np.ndarray, ...]:
    """Dual coordinate descent. Each label in each fold is a regression, and they run in lanes."""
    (size, width), count = x.shape, labels.max() + 1
    is_few = count <= ALL_LABELS_UP_TO
    listed = np.ones((count, size), bool) if is_few else _shortlists(x, labels, folds)
    outputs, duals = np.full((count, size), np.nan, np.float32), np.zeros((count, size), np.float32)
    step, lanes, epochs = (TOGETHER, 32, EPOCHS) if is_few else (1, 8, SHORTLIST_EPOCHS)

    def fit(first: int) -> None:
        places, lane_folds = np.divmod(np.arange(lanes), FOLDS + 1)
        lane_labels, is_used = first + places, places < min(step, count - first)
        rows = np.flatnonzero(listed[first] | (labels == first))
        own, random = x if is_few else x[rows], np.random.default_rng([seed, first])
        is_known = labels[rows] >= 0
        learns = (is_known[:, None] & (folds[rows, None] != lane_folds)).astype(np.float32)
        targets = (labels[rows, None] == lane_labels).astype(np.float32)
        order = np.concatenate([random.permutation(is_known.nonzero()[0]) for _ in range(epochs)])
        columns = own.indices.astype(np.int32, copy=False).view(np.uint32)
        matrix = (own.indptr.astype(np.int64), columns, own.data)
        residuals, weights = targets.copy(), np.zeros((width, lanes), np.float32)
        _descend(matrix, order, learns, residuals, weights, work=epochs * lanes * own.nnz)
        found = own @ weights
        found += np.sum((targets - found) * learns, 0, float) / learns.sum(axis=0).clip(1)
        texts, held = np.nonzero((folds[rows, None] == lane_folds) & is_used)
        outputs[lane_labels[held], rows[texts]] = found[texts, held]
        whole = is_used & (lane_folds == FOLDS)
        duals[lane_labels[whole, None], rows] = (targets - residuals)[:, whole].T / PENALTY

    list(in_threads(fit, range(0, count, step)))
    outputs[~listed] = np.nan
    lowest = np.nanmin(outputs, axis=0).clip(max=0)
    return np.ascontiguousarray(np.where(listed, outputs, lowest).T), duals.T


def _shortlists(x: "csr_array", labels: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Labels × texts: whether a label's centroid is among the nearest, without the text's fold."""
    count = labels.max() + 1
    listed = np.zeros((count, x.shape[0]), bool)

    def search(fold: int) -> None:
        rows, groups = np.flatnonzero(folds == fold), np.where(folds == fold, count, labels)
        groups[groups < 0] = count
        sizes, asked = np.bincount(groups)[:count], x[rows]
        sums, mean = group_sums(x, groups)[:count], (groups < count) / sizes.sum().clip(1) @ x
        along, typical = sums @ mean, sizes * (mean @ mean)
        squares = sums.power(2).sum(axis=1) - sizes * (2 * along - typical)
        cosines = products(asked, sums) - np.outer(asked @ mean, sizes) - along + typical
        cosines = np.where(sizes > 0, cosines / np.sqrt(squares.clip(1e-3)), -np.inf)
        listed[np.argpartition(-cosines, SHORTLIST)[:, :SHORTLIST], rows[:, None]] = True

    list(in_threads(search, np.unique(folds)))
    return listed


def _folds(labels: np.ndarray, works: np.ndarray, seed: int) -> np.ndarray:
    """Each text's fold. A label's works are dealt out in turn, so that all shrink alike."""
    label_of_work = labels[np.unique(works, return_index=True)[1]]
    order = np.lexsort((np.random.default_rng(seed).random(len(label_of_work)), label_of_work))
    count = np.clip(np.median(np.bincount(label_of_work)[label_of_work]), 2, FOLDS)
    return (np.argsort(order) % int(count))[works]


def _descent(
    matrix: tuple, order: np.ndarray, learns: np.ndarray, residuals: np.ndarray, weights: np.ndarray
) -> None:
    """`residuals` holds each text's target less PENALTY times its dual variable."""
    starts, columns, values = matrix
    width = weights.shape[1]
    step, intercept = np.zeros(width, np.float32), np.zeros(width, np.float32)
    for text in order:
        curvature = PENALTY + SLOW_INTERCEPT
        for lane in range(width):
            step[lane] = residuals[text, lane] - intercept[lane]
        for entry in range(starts[text], starts[text + 1]):
            column, value = columns[entry], values[entry]
            curvature += value * value
            for lane in range(width):
                step[lane] -= value * weights[column, lane]
        for lane in range(width):
            step[lane] *= learns[text, lane] / curvature
            residuals[text, lane] -= PENALTY * step[lane]
            intercept[lane] += SLOW_INTERCEPT * step[lane]
        for entry in range(starts[text], starts[text + 1]):
            column, value = columns[entry], values[entry]
            for lane in range(width):
                weights[column, lane] += value * step[lane]


_descend = compiled(_descent, "contract")
