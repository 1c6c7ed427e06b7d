"""Checked against scikit-learn's silhouettes and its agglomerative clustering."""

import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score, silhouette_samples

import textcomp


def test_it_finds_the_topics(examples):
    result = textcomp.cluster(examples / "texts")
    assert adjusted_rand_score(result.first["label"], result.first["cluster"]) == 1
    assert "3 groups" in result.headline
    assert "labels is 1.00" in result.headline


@pytest.mark.parametrize("method", ["average", "complete", "single"])
def test_groups_and_silhouettes_match_scikit_learn(examples, method):
    matrix = textcomp.distances(examples / "texts", metrics="word", square=True).first.to_numpy()
    found = textcomp.cluster(examples / "texts", k=4, metric="word", method=method).first
    order = np.argsort(found["document"])
    theirs = AgglomerativeClustering(4, metric="precomputed", linkage=method).fit_predict(matrix)
    assert adjusted_rand_score(theirs, found["cluster"][order]) == 1
    expected = silhouette_samples(matrix, theirs, metric="precomputed")
    np.testing.assert_allclose(found["silhouette"][order], expected, atol=1e-12)


def test_keywords_are_what_a_group_uses_more(write):
    texts = write({"a.txt": "x x x y the", "b.txt": "x x y y the", "c.txt": "z z z z the"})
    groups = textcomp.cluster(texts, metric="word")["groups"]
    assert dict(zip(groups["texts"], groups["keywords"], strict=True)) == {
        2: "x (2), y (2)",
        1: "z (1)",
    }


@pytest.mark.parametrize("options", [[], ["-k", 1]])
def test_identical_and_empty_texts(cli, write, options):
    run = cli("cluster", write({"a.txt": "a b", "b.txt": "a b", "c.txt": "..."}), *options)
    assert (run.status, run.err) == (0, "")
    assert "2 texts fall into 1 group" in run.out


def test_too_many_groups_are_refused(cli, examples):
    run = cli("cluster", examples / "texts", "-k", 10)
    assert (run.status, "from 1 to 9" in run.err) == (2, True)
