"""Sums and matrices of sparse counts, against dense numpy."""

import numpy as np
import pytest

from textcomp.kernels.counts import Counts


@pytest.mark.parametrize("is_shuffled", [False, True])
@pytest.mark.parametrize("density", [0, 0.6])
def test_entries_may_come_in_any_order(is_shuffled, density):
    random = np.random.default_rng(0)
    dense = random.integers(1, 9, (40, 4000)) * (random.random((40, 4000)) < density)
    dense[[0, 17, 39]] = 0
    rows, columns = np.array(np.nonzero(dense), np.int32)
    order = random.permutation(len(rows)) if is_shuffled else np.arange(len(rows))
    rows, columns = rows[order], columns[order]
    counts = Counts(dense.shape, rows, columns, dense[rows, columns], np.ndarray.tolist)
    assert np.array_equal(counts.totals, dense.sum(axis=1))
    assert np.array_equal(counts.per_column(counts.counts), dense.sum(axis=0))
    assert np.array_equal(counts.to_scipy().toarray(), dense)
