"""The measure of commands that choose. docs/default-metric.md has the formula and figures."""

import numpy as np

import textcomp
from textcomp import Counts
from textcomp.kernels import in_threads
from textcomp.statistics import originals

from .geometric import half

FREQUENCY_POWER, SPREAD_POWER, LONE_DISCOUNT, SATURATION = 0.4, -0.35, 0.75, 3
TILT, TILTS, HUB_SLOPE = 0.3, (0.15, 0.45), 4
LANDMARKS = 128  # the texts against which hubs are found
BLOCK = 8192  # texts compared with them at a time
DENSE_CELLS = 1 << 20  # a smaller matrix is not worth importing scipy for


def _usage(counts: Counts, votes: np.ndarray) -> np.ndarray:
    """How much each text uses each feature, as unit vectors. Copies share one text's vote."""
    frequency, texts = counts.per_column(counts.counts), counts.texts_with.astype(float)
    if (votes < 1).any():
        surplus = 1 - votes[counts.rows]
        frequency -= counts.per_column(surplus * counts.counts)
        texts = (texts - counts.per_column(surplus)).clip(1)
    share = frequency / frequency.sum()
    weight = share**FREQUENCY_POWER * texts**SPREAD_POWER * (1 - LONE_DISCOUNT / texts)
    values = np.log1p(counts.shares / (SATURATION * share[counts.columns])) * weight[counts.columns]
    return values / np.sqrt(counts.per_row(values**2))[counts.rows]


def _hubness(
    counts: Counts, usage: np.ndarray, original: np.ndarray, along: np.ndarray, across: np.ndarray
) -> np.ndarray:
    """Each text's root mean square cosine with other texts, once the common part is gone."""
    if counts.shape[0] * counts.shape[1] <= DENSE_CELLS:
        matrix = np.zeros(counts.shape)
        matrix[counts.rows, counts.columns] = usage
    else:
        matrix = counts.to_scipy(usage)
    filled = np.unique(original[counts.totals > 0])
    chosen = filled[np.linspace(0, len(filled) - 1, min(LANDMARKS, len(filled)), dtype=int)]
    landmarks = matrix[chosen].T
    if not isinstance(landmarks, np.ndarray):
        landmarks = landmarks.tocsr()

    step = min(BLOCK, counts.shape[0] // 4 + 1)

    def block(start: int) -> np.ndarray:
        rows = slice(start, start + step)
        products = matrix[rows] @ landmarks - np.outer(along[rows], along[chosen])
        cosines = products / np.outer(across[rows], across[chosen])
        # Without its copies, even short ones, so that they stay at distance 0.
        others = (cosines < 1 - 1e-6) & (original[rows, None] != chosen)
        return np.sqrt(np.sum(cosines**2, axis=1, where=others) / others.sum(axis=1).clip(1))

    return np.concatenate(list(in_threads(block, range(0, counts.shape[0], step))))


def _vectors(counts: Counts) -> textcomp.Vectors:
    """Usage, with its part along the corpus's common direction cut to a small set length."""
    if not counts.filled:
        return textcomp.Vectors(counts.shares)
    original = originals(counts)
    votes = 1 / np.bincount(original)[original]
    usage, own_votes = _usage(counts, votes), votes * (counts.totals > 0)
    common = counts.per_column(usage * votes[counts.rows])
    common /= np.linalg.norm(common)
    along = counts.per_row(usage * common[counts.columns])
    across = np.sqrt((1 - along**2).clip(1e-12))
    hubness = _hubness(counts, usage, original, along, across)
    tilt = np.clip(TILT + HUB_SLOPE * (np.average(hubness, weights=own_votes) - hubness), *TILTS)
    kept = np.maximum(tilt * across, along * 2 / own_votes.sum())
    # The kept part points against `common`, which changes no angle and needs only one centre.
    return textcomp.Vectors(usage / (along + kept)[counts.rows], common, unit=True)


@textcomp.hookimpl
def register_measures(register: textcomp.Register) -> None:
    summary = "How alike two texts depart from the average text"
    register(textcomp.Measure("profile", summary, vectors=_vectors, finish=half))
