"""Checked against scikit-learn's silhouettes and its agglomerative clustering."""

import numpy as np
import pytest
from skbio import TreeNode
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score, silhouette_samples

import textcomp
from textcomp.statistics.support import consensus, newick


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


@pytest.mark.parametrize("metric", ["word:profile", "word:hellinger", "word:manhattan"])
def test_the_topics_have_support(examples, metric):
    result = textcomp.cluster(examples / "texts", metric=metric, resamples=30)
    merges = result["merges"]
    assert np.all(merges["support"][merges["texts"] == 3] > 0.8)
    assert np.nanmin(merges["support"]) < 0.8
    assert set(result.charts[0].groups) == {"cooking", "travel", "weather"}


def test_the_consensus_tree_keeps_what_most_trees_have(examples):
    result = textcomp.cluster(examples / "texts", consensus=True, metric="word:cosine-delta")
    tree = TreeNode.read([result["tree"]["newick"][0]])
    branches = {frozenset(tip.name for tip in node.tips()): node.name for node in tree.non_tips()}
    assert branches[frozenset(f"travel/{name}" for name in ("flight", "hotel", "train"))] == "100"
    assert all(int(support) > 50 for support in branches.values())
    assert tree.count(tips=True) == 9


def test_branches_in_half_of_the_trees_are_dissolved():
    shares = {frozenset({0, 1}): 0.9, frozenset({2, 3}): 0.5, frozenset(range(4)): 1}
    tree, support = consensus(shares, 4)
    assert newick(tree, "abcd", support, lengths=False) == "(('b','a')90,'d','c');"


def test_faint_groups_are_found_among_many_texts():
    random = np.random.default_rng(0)
    laws = np.exp(0.5 * random.normal(size=(3, 500))) / np.arange(1, 501)
    drawn = (random.choice(500, 300, p=law / law.sum()) for law in laws.repeat(110, axis=0))
    texts = {f"t{n:03}": " ".join(f"w{word}" for word in own) for n, own in enumerate(drawn)}
    result = textcomp.cluster(texts)
    assert result.first["silhouette"].mean() < 0.25
    assert result["groups"]["texts"] == pytest.approx([110] * 3, abs=3)
    topics = [int(name[1:]) // 110 for name in result.first["document"]]
    assert adjusted_rand_score(topics, result.first["cluster"]) > 0.8
