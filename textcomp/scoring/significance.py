"""How sure an error rate is. Errors come in bursts, so the units are utterances or speakers."""

import numpy as np

from textcomp.kernels.permutations import permutation_p

CONFIDENCE = 0.95
PERMUTATIONS = 9_999


def rate_interval(errors: np.ndarray, words: np.ndarray) -> tuple[float, float]:
    """The 95% interval of an error rate, given the errors and words of independent units.

    It is the score interval of a Poisson count, widened by the dispersion among the units.
    """
    from scipy.special import stdtrit

    units, total = len(words), int(errors.sum())
    if units < 2 or not words.any():
        return np.nan, np.nan
    variance = np.square(errors - words * total / words.sum()).sum() * units / (units - 1)
    spread = stdtrit(units - 1, (1 + CONFIDENCE) / 2) ** 2 * max(variance / max(total, 1), 1)
    middle, half = total + spread / 2, np.sqrt(spread * total + spread**2 / 4)
    highest = max(1, total / words.sum(), (errors / np.maximum(words, 1)).max())
    return max(middle - half, 0) / words.sum(), min((middle + half) / words.sum(), highest)


def paired_test(differences: np.ndarray, seed: int = 0) -> float:
    """The two-sided p of two systems' difference in errors, by swapping them within units."""
    sizes, counts = np.unique(np.abs(differences[differences != 0]), return_counts=True)
    kept = np.random.default_rng(seed).binomial(counts, 0.5, (PERMUTATIONS, len(counts)))
    totals = (2 * kept - counts) @ sizes
    return permutation_p(abs(differences.sum()), [abs(totals)]).p
