"""The kernel's forms and searches. Expected values come from scipy 1.17."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist, squareform

from textcomp import Measure, Session, Space, Vectors
from textcomp.kernels import dense, sparse

REGISTRY = Session().registry


def random_counts(texts, features, seed):
    rates = 6 / np.arange(1, features + 1)
    matrix = np.random.default_rng(seed).poisson(rates, (texts, features))
    matrix[:, 0] += 1
    return matrix[:, matrix.any(axis=0)]


def shares(matrix):
    return matrix / matrix.sum(axis=1, keepdims=True)


@pytest.mark.parametrize(("name", "oracle"), [("euclidean",) * 2, ("manhattan", "cityblock")])
def test_strips_posting_lists_and_tiles_give_the_dense_result(name, oracle, counts_of, monkeypatch):
    monkeypatch.setattr(sparse, "NEAREST_TILE", 200)
    matrix = random_counts(450, 900, 1)
    expected = squareform(pdist(shares(matrix), oracle))
    space = Space(counts_of(matrix), REGISTRY.get("measure", name))
    np.testing.assert_allclose(space.matrix(), expected, atol=1e-12)
    np.testing.assert_allclose(space.condensed(), squareform(expected), atol=1e-12)
    rows, others = [400, 3, 77], [310, 120, 77, 449]
    np.testing.assert_allclose(
        space.between(rows, others), expected[np.ix_(rows, others)], atol=1e-12
    )
    np.fill_diagonal(expected, np.inf)
    for among in (range(450), range(130, 420)):
        found, distances = space.nearest(4, among=among)
        np.testing.assert_allclose(distances, np.sort(expected[:, among])[:, :4], atol=1e-12)
        np.testing.assert_allclose(np.take_along_axis(expected, found, 1), distances, atol=1e-12)


@pytest.mark.parametrize("name", ["euclidean", "cosine", "manhattan"])
def test_copies_are_at_zero_and_empty_texts_undefined(name, counts_of):
    matrix = random_counts(12, 300, 5)
    matrix[7] = matrix[2]
    expected = squareform(pdist(shares(matrix), name.replace("manhattan", "cityblock")))
    space = Space(counts_of(np.vstack([matrix, 0 * matrix[0]])), REGISTRY.get("measure", name))
    found = space.matrix()
    np.testing.assert_allclose(found[:12, :12], expected, atol=1e-12)
    np.testing.assert_allclose(space.between([9, 12], [0, 9]), found[[9, 12]][:, [0, 9]], 1e-14)
    assert found[2, 7] == 0
    assert np.isnan(found[12]).all()


def test_centred_unit_and_scaled_vectors(counts_of, either_mode):
    matrix = random_counts(12, 40, 2)
    roots, scales = np.sqrt(shares(matrix)), np.linspace(0.5, 2, 12)

    def vectors(counts):
        return Vectors(np.sqrt(counts.shares), roots.mean(axis=0), unit=True, scales=scales)

    expected = (
        2 * squareform(pdist(roots - roots.mean(axis=0), "cosine")) * np.outer(scales, scales)
    )
    space = Space(counts_of(matrix), Measure("m", "", vectors=vectors))
    np.testing.assert_allclose(space.matrix(), expected, atol=1e-12)


def test_between_sees_every_feature(counts_of, monkeypatch):
    monkeypatch.setattr(dense, "DENSE_CELLS", 150)
    matrix = random_counts(9, 60, 3)
    space = Space(
        counts_of(matrix), Measure("m", "", between=lambda p, q: abs(p - q).mean(axis=-1))
    )
    expected = cdist(shares(matrix), shares(matrix), "cityblock") / matrix.shape[1]
    np.testing.assert_allclose(space.matrix(), expected)
    np.testing.assert_allclose(space.nearest(2)[1], np.sort(expected)[:, 1:3])


def test_ties_go_to_the_earlier_row_and_missing_neighbours_are_marked(counts_of, either_mode):
    matrix = np.array([[1, 1, 0], [0, 0, 0], [2, 2, 0], [1, 1, 0], [0, 1, 1]])
    found, distances = Space(counts_of(matrix), REGISTRY.get("measure", "euclidean")).nearest(4)
    assert found.tolist() == [[2, 3, 4, -1], [-1] * 4, [0, 3, 4, -1], [0, 2, 4, -1], [0, 2, 3, -1]]
    assert distances[0, :2].tolist() == [0, 0]
    assert np.isnan(distances[found < 0]).all()


def test_merged_rows_may_overlap(counts_of):
    matrix = random_counts(5, 12, 4)
    merged = counts_of(matrix).merged([[0, 1], [1, 2, 4]]).to_scipy().toarray()
    assert merged.tolist() == [matrix[:2].sum(0).tolist(), matrix[[1, 2, 4]].sum(0).tolist()]
