"""Copying rows of ragged arrays."""

import numpy as np
import pytest

from textcomp.kernels.rows import spans_end_to_end


@pytest.mark.usefixtures("either_mode")
def test_spans_are_copied_as_numpy_slices_them():
    random = np.random.default_rng(0)
    values, starts = random.integers(99, size=50), random.integers(45, size=300)
    ends = starts + random.integers(5, size=300)
    expected = np.concatenate([values[start:end] for start, end in zip(starts, ends, strict=True)])
    assert np.array_equal(spans_end_to_end(values, starts, ends), expected)
