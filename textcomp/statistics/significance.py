"""What the tests on texts' rates share."""

import numpy as np

SIGNIFICANT = 0.05  # for a p or q value that a headline may call a finding


def two_sided_p(t: np.ndarray, freedom: np.ndarray | float) -> np.ndarray:
    """The two-sided p value of Student's t with so many degrees of freedom."""
    from scipy.special import stdtr

    return 2 * stdtr(freedom, -np.abs(t))


def sampled(size: int, most: int, seed: int) -> np.ndarray:
    """All the numbers below `size`, or `most` of them at random; in order."""
    if size <= most:
        return np.arange(size)
    return np.sort(np.random.default_rng(seed).choice(size, most, replace=False))
