"""The measure of commands that choose. docs/default-metric.md has the formula and figures."""

import numpy as np

import textcomp
from textcomp import Counts
from textcomp.kernels import in_threads

from .geometric import half

LANDMARKS = 128  # the texts against which hubs are found
BLOCK = 8192  # texts compared with them at a time
DENSE_CELLS = 1 << 20  # a smaller matrix is not worth importing scipy for


def _usage(counts: Counts) -> np.ndarray:
    """How much each text uses each feature, as unit vectors."""
    share = counts.per_column(counts.counts) / counts.totals.sum()
    texts = counts.texts_with
    weight = share**0.4 * texts**-0.35 * (1 - 0.75 / texts)
    values = np.log1p(counts.shares / (3 * share[counts.columns])) * weight[counts.columns]
    return values / np.sqrt(counts.per_row(values**2))[counts.rows]


def _hubness(
    counts: Counts, usage: np.ndarray, along: np.ndarray, across: np.ndarray
) -> np.ndarray:
    """Each text's root mean square cosine with other texts, once the common part is gone."""
    if counts.shape[0] * counts.shape[1] <= DENSE_CELLS:
        matrix = np.zeros(counts.shape)
        matrix[counts.rows, counts.columns] = usage
    else:
        matrix = counts.to_scipy(usage)
    filled = np.flatnonzero(counts.totals)
    chosen = filled[np.linspace(0, len(filled) - 1, min(LANDMARKS, len(filled)), dtype=int)]
    landmarks = matrix[chosen].T
    if not isinstance(landmarks, np.ndarray):
        landmarks = landmarks.tocsr()

    step = min(BLOCK, counts.shape[0] // 4 + 1)

    def block(start: int) -> np.ndarray:
        rows = slice(start, start + step)
        products = matrix[rows] @ landmarks - np.outer(along[rows], along[chosen])
        cosines = products / np.outer(across[rows], across[chosen])
        others = cosines < 1 - 1e-6  # without its copies too, so that they stay at distance 0
        return np.sqrt(np.sum(cosines**2, axis=1, where=others) / others.sum(axis=1).clip(1))

    return np.concatenate(list(in_threads(block, range(0, counts.shape[0], step))))


def _vectors(counts: Counts) -> textcomp.Vectors:
    """Usage, with its part along the corpus's common direction cut to a small set length."""
    if not counts.filled:
        return textcomp.Vectors(counts.shares)
    usage = _usage(counts)
    common = counts.per_column(usage)
    common /= np.linalg.norm(common)
    along = counts.per_row(usage * common[counts.columns])
    across = np.sqrt((1 - along**2).clip(1e-12))
    hubness = _hubness(counts, usage, along, across)
    tilt = np.clip(0.3 + 4 * (hubness[counts.totals > 0].mean() - hubness), 0.15, 0.45)
    kept = np.maximum(tilt * across, along * 2 / counts.filled)
    # The kept part points against `common`, which changes no angle and needs only one centre.
    return textcomp.Vectors(usage / (along + kept)[counts.rows], common, unit=True)


@textcomp.hookimpl
def register_measures(register: textcomp.Register) -> None:
    summary = "How alike two texts depart from the average text"
    register(textcomp.Measure("profile", summary, vectors=_vectors, finish=half))
