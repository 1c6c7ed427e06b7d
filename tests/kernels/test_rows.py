"""Copying rows of ragged arrays."""

import numpy as np
import pytest

from textcomp.kernels.rows import FEW_ROWS, rows_end_to_end
from textcomp.ragged import Ragged, offsets_of


@pytest.mark.parametrize("count", [0, 7, FEW_ROWS])
@pytest.mark.parametrize(("shape", "kind"), [((), np.uint8), ((5,), np.int32)])
def test_rows_are_those_of_slicing(count, shape, kind):
    random = np.random.default_rng(0)
    offsets = offsets_of(random.integers(0, 4, 50))
    source = Ragged(random.integers(0, 200, (offsets[-1], *shape), kind), offsets)
    rows = random.integers(0, 50, count)
    expected = np.concatenate([source.values[:0], *map(source.row, rows)])
    assert np.array_equal(rows_end_to_end(source, rows), expected)
