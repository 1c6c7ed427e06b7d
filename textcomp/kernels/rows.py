"""Copies rows of ragged arrays, without the index of every value that numpy would need."""

from functools import partial

import numpy as np

from textcomp.kernels.jit import compiled
from textcomp.ragged import Ragged

FEW_ROWS = 200_000  # numpy copies these sooner than a kernel loads


def rows_end_to_end(source: Ragged, rows: np.ndarray) -> np.ndarray:
    """The same as `source.take(rows).values`, for millions of short rows."""
    if len(rows) < FEW_ROWS:
        return source.take(rows).values
    values, width = np.ascontiguousarray(source.values), source.values[:1].size
    starts, ends = (width * source.offsets[rows + side] for side in (0, 1))
    return spans_end_to_end(values.ravel(), starts, ends).reshape(-1, *values.shape[1:])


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
