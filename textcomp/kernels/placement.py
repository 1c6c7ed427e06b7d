"""Turns a measure's `Vectors` into what the pair loops take, without making a vector dense."""

from typing import NamedTuple

import numpy as np

from textcomp.kernels.counts import Counts
from textcomp.kernels.measure import Measure, Vectors

NO_DIRECTION = 1e-12  # a centred vector this much shorter than its parts is zero


class Adjustments(NamedTuple):
    """What centring and scaling add to the sums over features.

    Text i is the vector values[i] - scale[:, i] @ centres, with a row for each centre.
    Centring adds projection[:, i] @ scale[:, j] + scale[:, i] @ projection[:, j] to the sum for i
    and j, which is then multiplied by factor[i] * factor[j].
    """

    scale: np.ndarray
    projection: np.ndarray
    factor: np.ndarray
    is_relative: bool
    has_factors: bool
    can_recompute: bool


class Placement(NamedTuple):
    """The scaled value of each entry, and each text's squared length if it is not theirs."""

    values: np.ndarray
    own: np.ndarray | None
    adjustments: Adjustments


def vectors_of(counts: Counts, measure: Measure) -> Vectors:
    """The texts as the measure sees them: their shares, unless it says otherwise."""
    with np.errstate(all="ignore"):
        return measure.vectors(counts) if measure.vectors else Vectors(counts.shares)


def centres_of(counts: Counts, vectors: Vectors) -> np.ndarray:
    """Centres × features, with no row where nothing is subtracted."""
    is_centred = vectors.centre is not None
    return np.array(vectors.centre, ndmin=2) if is_centred else np.empty((0, counts.shape[1]))


def squared_lengths(counts: Counts, vectors: Vectors) -> np.ndarray:
    """Two rows: each text's squared length once it is centred, and before."""
    return _lengths(counts, vectors, *_centring(counts, vectors))


def unit_scales(lengths: np.ndarray) -> np.ndarray:
    """What brings each centred vector to length 1, or 0 if it has no direction."""
    centred, before = lengths
    return np.where(centred > NO_DIRECTION * before, centred, np.inf) ** -0.5


def place(counts: Counts, vectors: Vectors, unit: np.ndarray | None = None) -> Placement:
    """What the pair loops take.

    If `counts` has only some of the features, `unit` gives the whole texts' `unit_scales`.
    """
    values, own = np.ascontiguousarray(vectors.values, float), None
    loadings, projection = _centring(counts, vectors)
    if len(loadings) or vectors.unit:
        own, _ = lengths = _lengths(counts, vectors, loadings, projection)
        if unit is not None:
            own *= unit**2
        elif vectors.unit:
            unit = unit_scales(lengths)
            own = np.sign(unit)
    if unit is not None:
        values, loadings, projection = (
            values * unit[counts.rows],
            loadings * unit,
            projection * unit,
        )
    adjustments = Adjustments(
        loadings,
        projection,
        np.ones(counts.shape[0]) if vectors.scales is None else np.array(vectors.scales, float),
        is_relative=vectors.relative,
        has_factors=vectors.scales is not None,
        can_recompute=vectors.own is None,
    )
    return Placement(values, own if vectors.own is None else vectors.own, adjustments)


def _centring(counts: Counts, vectors: Vectors) -> tuple[np.ndarray, np.ndarray]:
    """The `scale` and `projection` of `Adjustments`, before texts are brought to length 1."""
    centres = centres_of(counts, vectors)
    loadings = np.ones((len(centres), counts.shape[0]))
    if vectors.loadings is not None:
        loadings[:] = vectors.loadings
    along = [counts.per_row(vectors.values * centre[counts.columns]) for centre in centres]
    return loadings, 2 * np.reshape(along, loadings.shape) - centres @ centres.T @ loadings


def _lengths(
    counts: Counts, vectors: Vectors, loadings: np.ndarray, projection: np.ndarray
) -> np.ndarray:
    squares = counts.per_row(np.square(vectors.values, dtype=float))
    return np.array([squares - np.sum(loadings * projection, axis=0), squares])
