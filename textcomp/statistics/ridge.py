"""Ridge regression on label indicators, with held-out outputs for every text it learns from."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from textcomp.kernels.jit import compiled
from textcomp.kernels.threads import in_threads

if TYPE_CHECKING:
    from scipy.sparse import csr_array

PENALTY = 0.15
EXACT_UP_TO = 2000  # labelled texts; more are solved by iteration, in folds
FOLDS = 5
EPOCHS = 5
DENSE_FROM = 0.04  # the share of texts from which a feature is cheaper in a dense product
DENSE_CELLS = 1 << 22
FREE_INTERCEPT = 100.0  # added to the kernel: a constant feature with next to no penalty
SLOW_INTERCEPT = 0.1  # the same in descent, where a large one would shorten every step
LANES = 32  # regressions in one pass over the texts: enough to fill the vector instructions


class Fitted(NamedTuple):
    """Each text's outputs while its work was held out, and the labels' sizes then; the model."""

    held_out: np.ndarray
    sizes: np.ndarray
    weights: np.ndarray  # features × labels
    intercept: np.ndarray


def fit_ridge(x: "csr_array", labels: np.ndarray, works: np.ndarray, seed: int) -> Fitted:
    """Labels and works are numbered from 0."""
    is_exact, count = len(labels) <= EXACT_UP_TO, labels.max() + 1
    folds = works if is_exact else _folds(labels, works, seed)
    within = np.bincount(folds * count + labels, minlength=(folds.max() + 1) * count)
    sizes = (np.bincount(labels) - within.reshape(-1, count)).astype(np.float32)[folds]
    if is_exact:
        held_out, weights, intercept = _exactly(x, np.eye(count)[labels], works)
    else:
        held_out, weights, intercept = _by_descent(x, labels, folds, seed)
    return Fitted(held_out, sizes, weights, intercept)


def balanced(outputs: np.ndarray, sizes: np.ndarray, strength: float) -> np.ndarray:
    """Scores from outputs, less the advantage of large labels. A label of no texts gets -inf."""
    shares = sizes / sizes.sum(axis=-1, keepdims=True).clip(1)
    scores = (outputs - strength * shares) / sizes.clip(1) ** (strength / 2)
    return np.where(sizes > 0, scores, -np.inf)


def gram(x: "csr_array") -> np.ndarray:
    """x xᵀ, with the common features in dense strips."""
    size = x.shape[0]
    by_column = x.tocsc()
    is_common = np.diff(by_column.indptr) > DENSE_FROM * size
    rare, common = by_column[:, ~is_common], by_column[:, is_common]
    products = (rare.tocsr() @ rare.T).toarray()
    for start in range(0, common.shape[1], step := DENSE_CELLS // size):
        strip = common[:, start : start + step].toarray()
        products += strip @ strip.T
    return products


def _exactly(x: "csr_array", targets: np.ndarray, works: np.ndarray) -> tuple[np.ndarray, ...]:
    """Leave-one-work-out in closed form: a work's residuals are G[work, work]⁻¹ α[work]."""
    kernel = gram(x).astype(float) + FREE_INTERCEPT
    kernel[np.diag_indices_from(kernel)] += PENALTY
    inverse = np.linalg.inv(kernel)
    duals, held_out = inverse @ targets, np.empty_like(targets)
    for rows in np.split(np.argsort(works, kind="stable"), np.cumsum(np.bincount(works))[:-1]):
        held_out[rows] = targets[rows] - np.linalg.solve(inverse[np.ix_(rows, rows)], duals[rows])
    return held_out, x.T @ duals.astype(np.float32), FREE_INTERCEPT * duals.sum(axis=0)


def _by_descent(
    x: "csr_array", labels: np.ndarray, folds: np.ndarray, seed: int
) -> tuple[np.ndarray, ...]:
    """Dual coordinate descent. Each label in each fold is a regression, and they run in lanes.

    The fold number FOLDS holds nothing out, and gives the final model.
    """
    (size, width), count, random = x.shape, labels.max() + 1, np.random.default_rng(seed)
    order = np.concatenate([random.permutation(size) for _ in range(EPOCHS)])
    columns = x.indices.astype(np.int32, copy=False).view(np.uint32)
    matrix = (x.indptr.astype(np.int64), columns, x.data)
    held_out, model = np.empty((size, count), np.float32), np.empty((width, count), np.float32)
    intercept = np.empty(count)

    def fit(first: int) -> None:
        lane_folds, lane_labels = np.divmod(np.arange(first, first + LANES), count)
        learns = (folds[:, None] != lane_folds).astype(np.float32)
        targets = (labels[:, None] == lane_labels).astype(np.float32)
        weights = np.zeros((width, LANES), np.float32)
        _descend(matrix, order, learns, targets.copy(), weights, work=EPOCHS * LANES * x.nnz)
        outputs = x @ weights
        offsets = np.sum((targets - outputs) * learns, axis=0) / learns.sum(axis=0).clip(1)
        rows, lanes = np.nonzero(learns == 0)
        held_out[rows, lane_labels[lanes]] = outputs[rows, lanes] + offsets[lanes]
        is_final = lane_folds == FOLDS
        model[:, lane_labels[is_final]] = weights[:, is_final]
        intercept[lane_labels[is_final]] = offsets[is_final]

    list(in_threads(fit, range(0, (FOLDS + 1) * count, LANES)))
    return held_out, model, intercept


def _folds(labels: np.ndarray, works: np.ndarray, seed: int) -> np.ndarray:
    """Each text's fold. A label's works are dealt out in turn."""
    label_of_work = labels[np.unique(works, return_index=True)[1]]
    order = np.lexsort((np.random.default_rng(seed).random(len(label_of_work)), label_of_work))
    return (np.argsort(order) % FOLDS)[works]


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
