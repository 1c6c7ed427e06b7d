import numpy as np
import pytest

from textcomp.kernels import numbering


def assert_numbered_exactly(keys):
    numbers, width = numbering.number_keys(keys)
    distinct, expected = np.unique(keys, axis=1, return_inverse=True)
    assert width == distinct.shape[1] == len(set(numbers.tolist()))
    assert len(set(zip(numbers.tolist(), expected.ravel().tolist(), strict=True))) == width


@pytest.mark.parametrize("order", [1, 2, 3, 7, 12])
@pytest.mark.parametrize("largest", [0, 5, 2**21 + 9, 2**31 - 1])
def test_keys_never_collide_or_overflow(order, largest, either_mode, monkeypatch):
    monkeypatch.setattr(numbering, "RANGE_ENTRIES", 50)
    monkeypatch.setattr(numbering, "BLOCK_ENTRIES", 150)
    largest = min(largest, 2**22) if order == 1 else largest
    ids = np.array([0, largest // 2, largest], np.int32)
    assert_numbered_exactly(np.random.default_rng(order).choice(ids, (order, 400)))


def test_many_keys():
    assert_numbered_exactly(
        np.random.default_rng(1).integers(60, size=(3, 100_000), dtype=np.int32)
    )


def test_no_keys():
    numbers, width = numbering.number_keys(np.empty((3, 0), np.int32))
    assert (len(numbers), width) == (0, 0)
