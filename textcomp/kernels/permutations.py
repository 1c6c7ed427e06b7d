"""The p value of a permutation test, whatever is permuted."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

ROUNDING = 1e-10  # a statistic this close to the observed one ties with it


class PValue(NamedTuple):
    """A p value, and how many permutations it rests on."""

    p: float
    permutations: int


def permutation_p(
    observed: float,
    permuted: Iterable[np.ndarray],
    is_settled: Callable[[int, int], bool] | None = None,
) -> PValue:
    """(hits + 1) / (permutations + 1), where a hit is a statistic at least as large as observed.

    `permuted` gives the statistics in batches, until `is_settled(hits, permutations)` is true.
    """
    hits = done = 0
    for batch in permuted:
        hits += int(np.sum(batch >= observed - ROUNDING * max(abs(observed), 1)))
        done += np.size(batch)
        if is_settled and is_settled(hits, done):
            break
    return PValue((hits + 1) / (done + 1), done)
