"""How far a mean could move with another sample of the same kind."""

import numpy as np

RESAMPLES = 1_000
CONFIDENCE = 0.95
NORMAL_FROM = 500  # items; the resampled mean of so many is normal, and is drawn as such
TIE = 1e-12


def mean_shifts(deviations: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Rows × resamples, from each item's deviation from its row's mean.

    Below `NORMAL_FROM` items, all rows are resampled alike, so that they can be compared in pairs.
    """
    items = deviations.shape[1]
    if items < NORMAL_FROM:
        shifts = deviations @ random.multinomial(items, [1 / items] * items, RESAMPLES).T / items
    else:
        shifts = np.outer(deviations.std(axis=1), random.normal(0, items**-0.5, RESAMPLES))
    # A few items understate their own spread; this widens it as Student's t does.
    return shifts * np.sqrt(items / random.chisquare(items - 1, RESAMPLES))


def interval(draws: np.ndarray) -> np.ndarray:
    """The low and the high end, over the last axis."""
    return np.quantile(draws, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2], axis=-1)


def share_lowest(draws: np.ndarray) -> np.ndarray:
    """How often each set is the lowest, from … × sets × resamples. Ties are shared."""
    is_lowest = draws <= np.fmin.reduce(draws, axis=-2, keepdims=True) + TIE
    return (is_lowest / np.maximum(is_lowest.sum(axis=-2, keepdims=True), 1)).mean(axis=-1)
