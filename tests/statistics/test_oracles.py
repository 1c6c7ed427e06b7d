"""Checked against scipy 1.17, scikit-learn 1.9 and scikit-bio 0.7.4, or by enumeration."""

from itertools import permutations

import numpy as np
import pytest
from scipy import stats
from scipy.cluster import hierarchy
from scipy.sparse import random_array
from scipy.spatial.distance import pdist, squareform
from scipy.special import softmax
from skbio import DistanceMatrix
from skbio.stats.distance import permanova as their_permanova
from sklearn.linear_model import Ridge
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import LeaveOneGroupOut, PredefinedSplit, cross_val_predict

from textcomp.statistics import ridge
from textcomp.statistics.calibration import calibrate
from textcomp.statistics.permanova import permanova
from textcomp.statistics.permutation import PermutationTest, permutation_variance, standardised
from textcomp.statistics.trees import adjusted_rand, cut, leaf_spans
from textcomp.statistics.trends import slopes


def test_permanova():
    random = np.random.default_rng(0)
    groups = random.integers(3, size=50)
    distances = squareform(pdist(random.random((50, 4)) + 0.08 * groups[:, None], "cityblock"))
    theirs = their_permanova(DistanceMatrix(distances), groups, permutations=4999, seed=0)
    ours = permanova(distances, groups, PermutationTest(4999))
    assert 0.01 < ours.p < 0.9
    assert ours.p == pytest.approx(theirs["p-value"], abs=0.02)
    assert ours.f == pytest.approx(theirs["test statistic"])


def test_the_variance_of_permutations_is_exact():
    x, y = (standardised(side) for side in np.random.default_rng(0).lognormal(size=(2, 15)))
    orders = permutations(range(6))
    products = [squareform(squareform(x)[np.ix_(order, order)]) @ y for order in orders]
    assert permutation_variance(x, y, 6) == pytest.approx(np.var(products))


@pytest.mark.parametrize("method", ["ward", "average", "complete", "single"])
def test_cuts(method):
    distances = pdist(np.random.default_rng(0).random((40, 3)))
    tree = hierarchy.linkage(distances, method)
    groups = cut(tree, leaf_spans(tree), 6)
    assert adjusted_rand_score(groups, hierarchy.fcluster(tree, 6, "maxclust")) == 1


def test_adjusted_rand():
    a, b = np.random.default_rng(0).integers(4, size=(2, 30))
    assert adjusted_rand(a, b) == pytest.approx(adjusted_rand_score(a, b))


@pytest.fixture
def problem():
    random = np.random.default_rng(0)
    x = random_array((60, 200), density=0.06, rng=random, dtype=np.float32).tocsr() / 2
    return x, random.integers(3, size=60), np.arange(60) // 3


def test_ridge_holds_out_works_in_closed_form(problem):
    x, labels, works = problem
    theirs, targets = Ridge(ridge.PENALTY), np.eye(3)[labels]
    expected = cross_val_predict(theirs, x.toarray(), targets, groups=works, cv=LeaveOneGroupOut())
    ours = ridge.fit_ridge(x, labels, works, 0)
    np.testing.assert_allclose(ours.outputs, expected, atol=1e-4)
    np.testing.assert_allclose(ours.duals.T @ x, theirs.fit(x.toarray(), targets).coef_, atol=1e-4)
    asked = ridge.fit_ridge(x, np.where(works < 2, -1, labels), works, 0).outputs[:6]
    np.testing.assert_allclose(
        asked, theirs.fit(x[6:].toarray(), targets[6:]).predict(x[:6].toarray()), atol=1e-4
    )


def test_descent_approaches_the_exact_model(problem, monkeypatch):
    exact = ridge.fit_ridge(*problem, 0)
    monkeypatch.setattr(ridge, "EXACT_UP_TO", 0)
    iterated = ridge.fit_ridge(*problem, 0)
    x, labels, works = problem
    assert np.corrcoef((exact.duals.T @ x).ravel(), (iterated.duals.T @ x).ravel())[0, 1] > 0.98
    folds = PredefinedSplit(ridge._folds(labels, works, 0))
    expected = cross_val_predict(Ridge(ridge.PENALTY), x.toarray(), np.eye(3)[labels], cv=folds)
    assert np.corrcoef(iterated.outputs.ravel(), expected.ravel())[0, 1] > 0.97


def test_calibration_finds_the_true_temperature():
    random = np.random.default_rng(0)
    scores = random.normal(size=(4000, 4))
    labels = random.multinomial(1, softmax(2.5 * scores, axis=1)).argmax(axis=1)
    assert calibrate(scores, labels).factor == pytest.approx(2.5, rel=0.06)


@pytest.fixture(scope="module")
def overdispersed():
    """Counts of 30 words in 16 texts; the last 8 texts use the first five words more."""
    random = np.random.default_rng(0)
    laws = random.gamma(2, size=(16, 30))
    laws[8:, :5] *= 4
    return np.array([random.multinomial(1500, law / law.sum()) for law in laws])


def test_slopes_are_those_of_least_squares_and_no_surer(overdispersed, counts_of):
    found = slopes(counts_of(overdispersed), np.arange(16.0) ** 2)
    theirs = [stats.linregress(np.linspace(0, 1, 16), own / 1500) for own in overdispersed.T]
    assert found.change == pytest.approx([each.slope for each in theirs])
    assert np.all(found.p >= [each.pvalue * (1 - 1e-9) for each in theirs])
    assert np.isclose(found.p, [each.pvalue for each in theirs]).sum() > 10
