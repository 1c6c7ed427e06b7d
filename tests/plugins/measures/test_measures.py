"""Every built-in measure against scipy 1.17, scikit-learn 1.9 or its formula on dense arrays."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import pdist
from scipy.stats import zscore
from sklearn.feature_extraction.text import TfidfTransformer

import textcomp

REGISTRY = textcomp.Session().registry
BOUNDS = {
    "euclidean": 2**0.5,
    "cosine": 1,
    "manhattan": 2,
    "hellinger": 1,
    "jensen-shannon": 1,
    "chi-square": 1,
    "morisita": 1,
    "tfidf": 1,
    "burrows": np.inf,
    "cosine-delta": 2,
}


def expected(name, counts):
    p = counts / counts.sum(axis=1, keepdims=True)

    def morisita(a, b):
        own = sum((c * (c - 1)).sum() / (c.sum() * (c.sum() - 1)) for c in (a, b))
        return max(0, 1 - 2 * (a / a.sum()) @ (b / b.sum()) / own)

    return {
        "euclidean": lambda: pdist(p),
        "cosine": lambda: pdist(p, "cosine"),
        "manhattan": lambda: pdist(p, "cityblock"),
        "hellinger": lambda: pdist(np.sqrt(p)) / 2**0.5,
        "jensen-shannon": lambda: pdist(p, "jensenshannon") / np.log(2) ** 0.5,
        "chi-square": lambda: pdist(p, lambda a, b: ((a - b) ** 2 / (a + b + 1e-300)).sum() / 2),
        "morisita": lambda: pdist(counts, morisita),
        "tfidf": lambda: pdist(
            TfidfTransformer(sublinear_tf=True).fit_transform(counts).toarray(), "cosine"
        ),
        "burrows": lambda: pdist(zscore(p, ddof=1), "cityblock") / p.shape[1],
        "cosine-delta": lambda: pdist(zscore(p, ddof=1), "cosine"),
    }[name]()


def space(counts, name):
    return textcomp.Space(counts, REGISTRY.get("measure", name))


@pytest.mark.parametrize("name", BOUNDS)
def test_agrees_with_its_oracle_and_ignores_an_empty_text(name, counts_of, either_mode):
    matrix = np.random.default_rng(0).poisson(np.random.default_rng(1).gamma(0.4, 3, (9, 40)))
    matrix = matrix[:, matrix.any(axis=0)]
    found = space(counts_of(np.insert(matrix, 4, 0, axis=0)), name).matrix()
    assert np.isnan(found[4]).all()
    found = np.delete(np.delete(found, 4, 0), 4, 1)
    np.testing.assert_allclose(found[np.triu_indices(9, 1)], expected(name, matrix), atol=1e-12)


@pytest.mark.parametrize("name", [*BOUNDS, "profile"])
def test_identical_texts_are_at_exactly_zero(name, counts_of):
    matrix = np.random.default_rng(2).poisson(1.5, (5, 60_000))
    matrix[3] = matrix[1]
    assert space(counts_of(matrix[:, matrix.any(axis=0)]), name).matrix()[1, 3] == 0


@pytest.mark.parametrize("name", ["euclidean", "cosine", "manhattan", "jensen-shannon"])
def test_one_word_in_a_million_is_small_but_right(name, counts_of):
    matrix = np.array([[600_000, 399_990, 10], [600_000, 399_989, 11]])
    found = space(counts_of(matrix), name).condensed()
    np.testing.assert_allclose(found, expected(name, matrix), rtol=1e-3)
    assert 0 < found[0] < 1e-3


@pytest.mark.parametrize("name", BOUNDS)
@given(matrix=arrays(int, (4, 5), elements=st.integers(0, 9)), order=st.permutations(range(4)))
def test_symmetric_bounded_and_blind_to_order(name, counts_of, matrix, order):
    matrix[:, 0] += 2
    matrix = matrix[:, matrix.any(axis=0)]
    found = space(counts_of(matrix), name).between(range(4), range(4))
    np.testing.assert_allclose(found, found.T, atol=1e-7)
    assert (found >= 0).all()
    assert (found <= BOUNDS[name] + 1e-9).all()
    moved = space(counts_of(matrix[order]), name).matrix()
    np.testing.assert_allclose(moved, found[np.ix_(order, order)], atol=1e-7)


def test_morisita_is_undefined_where_nothing_repeats():
    texts = {"a": "one two", "b": "two three", "c": "two two one"}
    rows = textcomp.distances(texts, metrics="word:morisita")["distances"].rows()
    assert [row["distance"] for row in rows] == [None, 0, 0]


def test_z_scores_need_more_than_two_texts():
    with pytest.raises(textcomp.TextcompError, match="z-scores need at least three texts"):
        textcomp.distances({"a": "x y y", "b": "x z"}, metrics="word:burrows")


def test_delta_keeps_shares_of_all_words_under_top(zipf_texts):
    texts = zipf_texts(6)
    with textcomp.Session().open(texts) as corpus:
        counts = corpus.counts("word").to_scipy().toarray()
    p = (counts / counts.sum(axis=1, keepdims=True))[:, np.argsort(-counts.sum(axis=0))[:3]]
    found = textcomp.distances(texts, metrics="word:burrows", top=3)["distances"]["distance"]
    np.testing.assert_allclose(found, pdist(zscore(p, ddof=1), "cityblock") / 3)


@pytest.mark.parametrize("metric", ["word:burrows", "word:cosine-delta"])
def test_delta_takes_the_500_commonest_features_unless_told_otherwise(metric):
    random = np.random.default_rng(0)
    texts = {f"t{n}": " ".join(f"w{w}" for w in random.zipf(1.2, 2000)) for n in range(4)}
    usual, narrow, wide = (
        textcomp.distances(texts, metrics=metric, top=top) for top in (None, 500, 10**6)
    )
    assert usual.first["distance"] == pytest.approx(narrow.first["distance"])
    assert usual.first["distance"] != pytest.approx(wide.first["distance"])
    assert "500" in usual.notes[0]
    explained = textcomp.explain(texts, "t0", "t1", metric=metric)
    assert explained["summary"]["distance"][0] == pytest.approx(usual.first["distance"][0])
    assert (
        explained.first.rows()
        == textcomp.explain(texts, "t0", "t1", metric=metric, top=500).first.rows()
    )
    assert textcomp.nearest(texts, metric=metric).first["distance"].min() == pytest.approx(
        usual.first["distance"].min()
    )
