import numpy as np
import pytest
from scipy import stats

from textcomp.scoring.significance import paired_test, rate_interval


def test_the_paired_test_is_scipys_permutation_test():
    differences = np.array([3, -1, 2, 0, 2, 1, -2, 4, 1, 1])
    exact = stats.permutation_test([differences], np.sum, permutation_type="samples").pvalue
    assert paired_test(differences) == pytest.approx(exact, abs=0.01)


@pytest.mark.parametrize(("units", "rate"), [(8, 0.2), (30, 0.02), (300, 0.3)])
def test_the_interval_covers_the_true_rate_of_bursty_errors(units, rate):
    random, covered = np.random.default_rng(0), 0
    for _ in range(1000):
        words = random.integers(5, 60, units)
        errors = random.poisson(words * random.gamma(2, rate / 2, units))
        low, high = rate_interval(errors, words)
        covered += low <= rate <= high
    assert 925 <= covered <= 985


def test_no_errors_still_leave_room_for_some():
    assert rate_interval(np.zeros(100), np.full(100, 10)) == pytest.approx((0, 0.0039), abs=1e-4)
