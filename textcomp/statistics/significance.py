"""What the tests on texts' rates share."""

import numpy as np

SIGNIFICANT = 0.05  # for a p or q value that a headline may call a finding


def two_sided_p(t: np.ndarray, freedom: np.ndarray | float) -> np.ndarray:
    """The two-sided p value of Student's t with so many degrees of freedom."""
    from scipy.special import stdtr

    return 2 * stdtr(freedom, -np.abs(t))


def false_discovery_rates(p: np.ndarray, tests: int | None = None) -> np.ndarray:
    """Benjamini and Hochberg's q. With `tests`, the p values that are not given count as 1."""
    order = np.argsort(p)
    scaled = p[order] * (tests or len(p)) / np.arange(1, len(p) + 1)
    q = np.empty(len(p))
    q[order] = np.fmin.accumulate(scaled[::-1])[::-1].clip(max=1)
    return q


def mid_ranks(values: np.ndarray) -> np.ndarray:
    """Ranks from 1, where ties share their mean."""
    _, places, ties = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(ties) - (ties - 1) / 2)[places]


def sampled(size: int, most: int, seed: int) -> np.ndarray:
    """All the numbers below `size`, or `most` of them at random; in order."""
    if size <= most:
        return np.arange(size)
    return np.sort(np.random.default_rng(seed).choice(size, most, replace=False))
