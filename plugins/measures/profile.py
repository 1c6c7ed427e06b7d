"""The measure of commands that choose. docs/methods.md has the formula and figures."""

from typing import TYPE_CHECKING

import numpy as np

import textcomp
from textcomp import Counts
from textcomp.kernels import in_threads
from textcomp.statistics.duplicates import originals
from textcomp.statistics.sparse import products

from .geometric import half

if TYPE_CHECKING:
    from scipy.sparse import csr_array

FREQUENCY_POWER, SPREAD_POWER, LONE_DISCOUNT, SATURATION = 0.4, -0.35, 0.75, 3
TILT, TILTS, HUB_SLOPE = 0.3, (0.15, 0.45), 4
LANDMARKS = 128  # the texts against which hubs are found
BLOCK = 8192  # texts compared with them at a time


def _weights(counts: Counts, votes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each feature's share of the corpus, and its weight. Copies share one text's vote."""
    frequency, texts = counts.per_column(counts.counts), counts.texts_with.clip(1).astype(float)
    if (votes < 1).any():
        surplus = 1 - votes[counts.rows]
        frequency -= counts.per_column(surplus * counts.counts)
        texts = (texts - counts.per_column(surplus)).clip(1)
    share = frequency / frequency.sum()
    return share, share**FREQUENCY_POWER * texts**SPREAD_POWER * (1 - LONE_DISCOUNT / texts)


def _expected_usage(length: float, share: np.ndarray) -> np.ndarray:
    """About the mean of ln(1 + p / 3q) in texts of this length, drawn from the corpus at random."""
    presence = -np.expm1(-length * share).clip(max=-1e-300)
    return presence * np.log1p(1 / (SATURATION * presence))


def _hubness(
    usage: "csr_array", removed: np.ndarray, across: np.ndarray, original: np.ndarray
) -> np.ndarray:
    """Each text's root mean square cosine with other texts, less what `removed` adds to them."""
    filled = np.unique(original[np.diff(usage.indptr) > 0])
    chosen = filled[np.linspace(0, len(filled) - 1, min(LANDMARKS, len(filled)), dtype=int)]
    landmarks, step = usage[chosen], min(BLOCK, len(original) // 4 + 1)

    def block(start: int) -> np.ndarray:
        rows = slice(start, start + step)
        shared = products(usage[rows], landmarks) - removed[:, rows].T @ removed[:, chosen]
        cosines = shared / np.outer(across[rows], across[chosen])
        # Without its copies, even short ones, so that they stay at distance 0.
        others = (cosines < 1 - 1e-6) & (original[rows, None] != chosen)
        return np.sqrt(np.sum(cosines**2, axis=1, where=others) / others.sum(axis=1).clip(1))

    return np.concatenate(list(in_threads(block, range(0, len(original), step))))


def _vectors(counts: Counts) -> textcomp.Vectors:
    """Usage, less most of its parts along the common direction and the direction of length."""
    if not counts.filled:
        return textcomp.Vectors(counts.shares)
    original = originals(counts)
    votes = 1 / np.bincount(original)[original]
    share, weight = _weights(counts, votes)
    votes *= counts.totals > 0
    usage = np.log1p(counts.shares / (SATURATION * share[counts.columns])) * weight[counts.columns]
    usage /= np.sqrt(counts.per_row(usage**2))[counts.rows]
    matrix = counts.to_scipy(usage)
    common = votes @ matrix
    common /= np.linalg.norm(common)
    usual = np.exp(np.average(np.log(counts.totals.clip(1)), weights=votes))
    length = weight * (_expected_usage(usual * np.e, share) - _expected_usage(usual / np.e, share))
    length -= (length @ common) * common
    length /= size if (size := np.linalg.norm(length)) > 1e-9 else np.inf
    along, by_length = matrix @ common, matrix @ length
    spared = min(2 / votes.sum(), 1)  # the average of a tiny corpus says little
    removed = np.array([along, by_length * np.sqrt(1 - spared**2)])
    across = np.sqrt((1 - np.sum(removed**2, axis=0)).clip(1e-12))
    hubness = _hubness(matrix, removed, across, original)
    tilt = np.clip(TILT + HUB_SLOPE * (np.average(hubness, weights=votes) - hubness), *TILTS)
    kept = np.maximum(tilt * across, along * 2 / votes.sum())
    loadings = np.array([along - kept, by_length * (1 - spared)])
    return textcomp.Vectors(usage, np.array([common, length]), unit=True, loadings=loadings)


@textcomp.hookimpl
def register_measures(register: textcomp.Register) -> None:
    summary = "How alike two texts depart from the average text"
    register(textcomp.Measure("profile", summary, vectors=_vectors, finish=half))
