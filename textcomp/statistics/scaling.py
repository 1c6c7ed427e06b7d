"""Hayashi's quantification method IV: axes on which texts with a high affinity lie close."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from textcomp.errors import TextcompError
from textcomp.kernels.space import Space
from textcomp.runtime import Runtime
from textcomp.statistics.metrics import check_matrix, need_texts

Affinity = Literal["centred", "distance", "given"]

FULL_SPECTRUM = 1000  # texts; for more, Lanczos iteration finds just the axes that are wanted
SPECTRUM_SAMPLE = 1000
PLACED_TOGETHER = 10_000
NO_VARIATION = 1e-15


class Axes(NamedTuple):
    """The axes of a map, on which `coordinates[i]` places row `rows[i]`.

    The eigenvalues are those of Hayashi's matrix H. Shares are of the sum of all eigenvalues'
    sizes, and `negative` is that of the negative ones.
    """

    rows: np.ndarray
    coordinates: np.ndarray
    eigenvalues: np.ndarray
    shares: np.ndarray
    negative: float = 0


def axes_of_space(
    runtime: Runtime, space: Space, count: int, affinity: Affinity = "centred"
) -> Axes:
    """The axes of the texts that have features."""
    rows = np.flatnonzero(space.defined)
    if affinity == "centred" and space.is_euclidean and len(rows) > max(FULL_SPECTRUM, 2 * count):
        return _without_matrix(space, rows, count)
    check_matrix(runtime, space.size, copies=1.2 if len(rows) == space.size else 2.2)
    return axes_of_matrix(space.matrix(), count, affinity)


def axes_of_matrix(matrix: np.ndarray, count: int, affinity: Affinity, shares: bool = True) -> Axes:
    """The axes of distances, or of `given` affinities. The matrix is overwritten.

    Their true `shares` of the variation can take longer than the axes themselves.
    """
    rows = np.flatnonzero(np.isnan(matrix).sum(axis=1) < len(matrix) - 1)
    need_texts(len(rows), 2, "a map")
    h = matrix if len(rows) == len(matrix) else matrix[np.ix_(rows, rows)]
    if np.isnan(h.sum()):
        raise TextcompError(
            "some pairs of texts have no distance, and a map needs them all. Use another metric."
        )
    if affinity == "centred":
        h *= h
        means = h.mean(axis=1)
        h -= means
        h -= (means - means.mean())[:, None]
        h *= -1
    else:
        h = h + h.T if affinity == "given" else np.multiply(h, -2, out=h)
        np.fill_diagonal(h, h.diagonal() - h.sum(axis=1))
    count, trace = min(count, len(rows) - 1), float(np.trace(h))
    if len(rows) > max(FULL_SPECTRUM, 2 * count):
        values, vectors = _leading(lambda vector: h @ vector, len(rows), count)
        total = trace * _inflation(h) if affinity == "centred" and shares else abs(trace)
    else:
        # The constant vector is sent below every other, whatever their signs.
        values, vectors = np.linalg.eigh(h - (2 * np.linalg.norm(h) + 1) / len(rows))
        total = float(abs(values[1:]).sum())
        values, vectors = values[::-1][:count], vectors[:, ::-1][:, :count]
    found = _finished(rows, values, vectors, total, scaled=affinity == "centred")
    return found._replace(negative=(1 - trace / total) / 2 if total > NO_VARIATION else 0)


def axes_of_landmarks(space: Space, landmarks: np.ndarray, count: int) -> Axes:
    """The principal coordinates of some texts, with the others placed by Gower's formula."""
    between = space.between(landmarks, landmarks)
    means = np.mean(between**2, axis=0)
    found, rows = axes_of_matrix(between, count, "centred"), np.flatnonzero(space.defined)
    if len(rows) == len(landmarks):
        return found._replace(rows=landmarks[found.rows])
    inverse = found.coordinates / np.where(found.eigenvalues > 0, found.eigenvalues, np.inf)
    blocks = np.array_split(rows, len(rows) // PLACED_TOGETHER + 1)
    placed = [(means - space.between(block, landmarks) ** 2) @ inverse for block in blocks]
    return found._replace(rows=rows, coordinates=np.concatenate(placed))


def _inflation(h: np.ndarray) -> float:
    """The sum of the eigenvalues' sizes over their plain sum, among evenly spaced texts."""
    rows = np.linspace(0, len(h) - 1, min(len(h), SPECTRUM_SAMPLE), dtype=int)
    values = np.linalg.eigvalsh(h[np.ix_(rows, rows)])
    return float(abs(values).sum() / values.sum()) if values.sum() > NO_VARIATION else 1.0


def _without_matrix(space: Space, rows: np.ndarray, count: int) -> Axes:
    """For Euclidean measures H is 2 Y Y', with Y the centred vectors, so it need not be formed."""
    scale, centres = space.scale[:, rows], space.centres
    sparse = space.counts.to_scipy(space.values)[rows]
    factor = 2 * float(space.finish(np.ones(1))[0]) ** 2

    def times(vector: np.ndarray) -> np.ndarray:
        features = vector @ sparse - (scale @ vector) @ centres
        return factor * (sparse @ features - (centres @ features) @ scale)

    mean = (np.ones(len(rows)) @ sparse - scale.sum(axis=1) @ centres) / len(rows)
    centring = np.sum(scale * (centres @ centres.T @ scale - 2 * (sparse @ centres.T).T))
    total = factor * (sparse.data @ sparse.data + centring - len(rows) * (mean @ mean))
    return _finished(rows, *_leading(times, len(rows), count), total, scaled=True)


def _leading(
    times: Callable[[np.ndarray], np.ndarray], size: int, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """The largest eigenvalues and their vectors, among vectors that sum to zero."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    def centred(vector: np.ndarray) -> np.ndarray:
        product = times(vector.ravel() - vector.mean())
        return product - product.mean()

    start = np.random.default_rng(0).standard_normal(size)
    if np.abs(centred(start)).max() < 1e-12:  # all the texts are the same
        return np.zeros(count), np.zeros((size, count))
    operator = LinearOperator((size, size), centred, dtype=float)
    values, vectors = eigsh(operator, count, which="LA", v0=start, tol=1e-10)
    return values[::-1], vectors[:, ::-1]


def _finished(
    rows: np.ndarray, values: np.ndarray, vectors: np.ndarray, total: float, *, scaled: bool
) -> Axes:
    """Each axis points to the text that lies farthest out on it; a tie goes to the first name."""
    sizes = np.abs(vectors)
    farthest = np.argmax(sizes >= sizes.max(axis=0) * (1 - 1e-8), axis=0)
    vectors = vectors * np.sign(vectors[farthest, np.arange(len(values))])
    if scaled:
        values = np.where(values > 1e-12 * max(total, 1e-3), values, 0)
        vectors = vectors * np.sqrt(values / 2) + 0.0
    shares = values / total if total > NO_VARIATION else np.full(len(values), np.nan)
    return Axes(rows, vectors, values, shares)
