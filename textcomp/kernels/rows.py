"""Copies spans of an array, without the index of every value that numpy would need."""

from functools import partial

import numpy as np

from textcomp.kernels.jit import compiled


def spans_end_to_end(values: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """`values[start:end]` for each span in turn."""
    taken = np.empty(ends.sum() - starts.sum(), values.dtype)
    _copy(values, starts, ends, taken, work=len(taken))
    return taken


@partial(compiled, allocates=False)
def _copy(values: np.ndarray, starts: np.ndarray, ends: np.ndarray, taken: np.ndarray) -> None:
    at = 0
    for span in range(len(starts)):
        start, size = starts[span], ends[span] - starts[span]
        for step in range(size):
            taken[np.uint64(at + step)] = values[np.uint64(start + step)]
        at += size
