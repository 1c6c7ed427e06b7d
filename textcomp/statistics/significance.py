"""What the tests on texts' rates share.

scipy.stats has `ranks` and `false_discovery_rates`, but importing it makes `trend`, `qiv` and
`compare` half a second slower: over a tenth, on two million words.
"""

import numpy as np

SIGNIFICANT = 0.05  # for a p or q value that a headline may call a finding


def two_sided_p(t: np.ndarray, freedom: np.ndarray | float) -> np.ndarray:
    """The two-sided p value of Student's t with so many degrees of freedom."""
    from scipy.special import stdtr

    return 2 * stdtr(freedom, -np.abs(t))


def ranks(values: np.ndarray) -> np.ndarray:
    """Each value's rank from 1, where ties share their mean."""
    _, kinds, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[kinds]


def false_discovery_rates(p: np.ndarray, tests: int | None = None) -> np.ndarray:
    """Benjamini and Hochberg's q. A NaN counts as p = 1, as do any `tests` beyond those given."""
    q, small = np.ones(len(p)), np.flatnonzero(p < 1)
    order = small[np.argsort(-p[small])]
    scaled = p[order] * (tests or len(p)) / np.arange(len(order), 0, -1)
    q[order] = np.minimum.accumulate(scaled).clip(max=1)
    return q


def sampled(size: int, most: int, seed: int) -> np.ndarray:
    """All the numbers below `size`, or `most` of them at random; in order."""
    if size <= most:
        return np.arange(size)
    return np.sort(np.random.default_rng(seed).choice(size, most, replace=False))
