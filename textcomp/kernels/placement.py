"""Turns a measure's `Vectors` into what the pair loops take, without making a vector dense."""

from typing import NamedTuple

import numpy as np

from textcomp.kernels.counts import Counts
from textcomp.kernels.measure import Measure, Vectors

NO_DIRECTION = 1e-12  # a centred vector this much shorter than its parts is zero


class Adjustments(NamedTuple):
    """Text i is the vector values[i] - scale[i] * centre.

    Centring adds projection[i] * scale[j] + scale[i] * projection[j] to the sum for i and j, which
    is then multiplied by factor[i] * factor[j].
    """

    scale: np.ndarray
    projection: np.ndarray
    factor: np.ndarray
    is_centred: bool
    is_relative: bool
    has_factors: bool
    can_recompute: bool


class Placement(NamedTuple):
    """The scaled value of each entry, and each text's squared length if it is not theirs."""

    values: np.ndarray
    own: np.ndarray | None
    adjustments: Adjustments


def vectors_of(counts: Counts, measure: Measure) -> Vectors:
    with np.errstate(all="ignore"):
        return measure.vectors(counts) if measure.vectors else Vectors(counts.shares)


def squared_lengths(counts: Counts, vectors: Vectors) -> np.ndarray:
    """Three rows: each text's squared length, its product with the centre, and the centre's own."""
    lengths = np.zeros((3, counts.shape[0]))
    lengths[0] = counts.per_row(np.square(vectors.values, dtype=float))
    if vectors.centre is not None:
        lengths[1] = counts.per_row(vectors.values * vectors.centre[counts.columns])
        lengths[2] = np.sum(vectors.centre**2)
    return lengths


def unit_scales(lengths: np.ndarray) -> np.ndarray:
    """What brings each centred vector to length 1, or 0 if it has no direction."""
    squares, along, centre = lengths
    centred = squares - 2 * along + centre
    return np.where(centred > NO_DIRECTION * (squares + centre), centred, np.inf) ** -0.5


def place(counts: Counts, vectors: Vectors, scale: np.ndarray | None = None) -> Placement:
    """If `counts` has only some of the features, `scale` gives the whole texts' `unit_scales`."""
    values, ones = np.ascontiguousarray(vectors.values, float), np.ones(counts.shape[0])
    own, projection = None, 0 * ones
    if vectors.centre is not None or vectors.unit:
        squares, along, centre = lengths = squared_lengths(counts, vectors)
        own, projection = squares - 2 * along + centre, 2 * along - centre
        if scale is not None:
            own *= scale**2
        elif vectors.unit:
            scale = unit_scales(lengths)
            own = np.sign(scale)
    adjustments = Adjustments(
        ones if scale is None else scale,
        projection if scale is None else scale * projection,
        ones if vectors.scales is None else np.array(vectors.scales, float),
        is_centred=vectors.centre is not None,
        is_relative=vectors.relative,
        has_factors=vectors.scales is not None,
        can_recompute=vectors.own is None,
    )
    scaled = values if scale is None else values * scale[counts.rows]
    return Placement(scaled, own if vectors.own is None else vectors.own, adjustments)
