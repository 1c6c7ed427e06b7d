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
    values = np.ascontiguousarray(source.values)
    size = int(source.lengths.astype(np.int32)[rows].sum(dtype=np.int64))
    taken = np.empty((size, *values.shape[1:]), values.dtype)
    offsets = source.offsets * int(np.prod(values.shape[1:]))
    arguments = values.ravel(), offsets, rows.astype(np.int32, copy=False), taken.ravel()
    _copy(*arguments, work=taken.size)
    return taken


@partial(compiled, allocates=False)
def _copy(values: np.ndarray, offsets: np.ndarray, rows: np.ndarray, taken: np.ndarray) -> None:
    at = 0
    for row in rows:
        for place in range(offsets[row], offsets[row + 1]):
            taken[np.uint64(at)] = values[np.uint64(place)]
            at += 1
