from collections import Counter

import numpy as np
import pytest
from scipy import stats

import textcomp
from textcomp import Document


def euclidean(a, b):
    p, q = (Counter(" ".join(text).split()) for text in (a, b))
    return np.linalg.norm([p[w] / p.total() - q[w] / q.total() for w in p | q])


def labelled(sets):
    return [
        Document(f"{label}{number}", "\n".join(text), label=label, layout="lines")
        for label, texts in sets.items()
        for number, text in enumerate(texts)
    ]


def test_distances_are_means_over_each_sets_texts(talk):
    targets = {"x": talk("air", 9, 100), "y": talk("bank", 5, 100)}
    sets = {topic: [talk(topic, 5 + n, n) for n in range(3)] for topic in ("air", "bank")}
    rows = textcomp.rank(targets, labelled(sets), metrics="word").first.rows()
    targets["concatenated"] = targets["x"] + targets["y"]
    assert len(rows) == 6
    for row in rows:
        each = [euclidean(targets[row["target"]], text) for text in sets[row["set"]]]
        assert row["distance"] == pytest.approx(np.mean(each))
    best = {row["target"]: row["set"] for row in rows if row["rank"] == 1}
    assert (best["x"], best["y"]) == ("air", "bank")


@pytest.mark.parametrize("texts", [8, 600])
def test_the_interval_is_close_to_students(talk, texts):
    target, own = talk("air", 30, 999), [talk("air", 3, n) for n in range(texts)]
    [row] = textcomp.rank({"t": target}, labelled({"air": own}), metrics="word").first
    low, high = stats.ttest_1samp([euclidean(target, t) for t in own], 0).confidence_interval()
    assert (row["low"], row["high"]) == pytest.approx((low, high), abs=0.12 * (high - low))


def test_the_default_is_the_perplexity_that_lm_gives_over_one_vocabulary(talk):
    targets = {"x": talk("air", 30, 9), "y": talk("bank", 5, 9)}
    sets = {topic: talk(topic, 80) for topic in ("air", "bank")}
    words = {"v": [line for text in (*targets.values(), *sets.values()) for line in text]}
    rows = textcomp.rank(targets, sets).first.rows()
    targets["concatenated"] = targets["x"] + targets["y"]
    assert len(rows) == 6
    for row in rows:
        model, test = {"s": sets[row["set"]]}, {"t": targets[row["target"]]}
        [scores] = textcomp.lm(model, test=test, vocabulary=words).first
        assert (row["metric"], row["distance"]) == (
            "perplexity",
            pytest.approx(scores["perplexity"]),
        )


@pytest.mark.parametrize("sentences", [60, 2000])
def test_the_perplexitys_interval_is_scipys_bootstrap_of_the_target(talk, sentences):
    target, own = talk("air", sentences, 9), {"air": talk("air", 200)}
    [row] = textcomp.rank({"t": target}, own).first
    scored = textcomp.lm(own, test={"t": target}, vocabulary={"v": target + own["air"]})
    pairs = scored["sentences"]["log10_probability"], [len(line.split()) + 1 for line in target]
    low, high = stats.bootstrap(
        pairs, lambda a, n, axis: 10 ** -(a.sum(axis) / n.sum(axis)), paired=True, rng=0
    ).confidence_interval
    assert (row["low"], row["high"]) == pytest.approx((low, high), abs=0.12 * (high - low))


@pytest.mark.parametrize("metric", ["perplexity", "word:profile"])
def test_random_halves_of_one_set_are_hardly_ever_clear(talk, metric):
    texts, session = [talk("air", 20, n) for n in range(20)], textcomp.Session()
    target, clear = session.open({"t": talk("air", 1500, 99)}), 0
    for seed in range(12):
        mixed = [texts[n] for n in np.random.default_rng(seed).permutation(20)]
        halves = labelled({"a": mixed[:10], "b": mixed[10:]})
        clear += "clearly ahead" in session.run("rank", target, halves, metrics=metric).headline
    assert clear <= 1


@pytest.mark.parametrize("metric", ["perplexity", "word:profile"])
def test_a_novel_is_given_to_no_federalist(data, metric):
    [novel] = (data / "fiction").glob("*Emma*")
    result = textcomp.rank(novel, data / "federalist", metrics=metric)
    assert "is unlike the target" in result.headline
    assert {row["closest"] for row in result.first} == {None}


def test_each_metric_has_its_own_panel(training):
    result = textcomp.rank(
        training / "target.txt", training / "pool", metrics=["perplexity", "word"]
    )
    assert result.charts[0].facet == "metric"


def test_narrowing_needs_a_distance(training):
    texts = training / "target.txt", training / "pool"
    assert set(textcomp.rank(*texts, top=20).first["metric"]) == {"word:profile"}
    with pytest.raises(textcomp.UsageError, match="uses every word"):
        textcomp.rank(*texts, top=20, metrics="perplexity")


@pytest.mark.parametrize("metric", ["perplexity", "word:profile"])
def test_only_a_real_lead_is_clear(talk, metric):
    target, own = {"t": talk("air", 30, 99)}, [talk("air", 20, n) for n in range(12)]
    other = [talk("bank", 20, n) for n in range(6)]
    sets = labelled({"a": own, "b": other})
    assert "clearly ahead" in textcomp.rank(target, sets, metrics=metric).headline
    halves = labelled({"a": own[:6], "b": own[6:]})
    assert "not clearly" in textcomp.rank(target, halves, metrics=metric).headline


def test_sets_are_subfolders_paths_or_corpora(cli, training, tmp_path):
    folders, database = sorted((training / "pool").iterdir()), tmp_path / "d.duckdb"
    for folder in folders:
        cli("add", database, folder, "--corpus", folder.name)
    first, *others = (
        cli("rank", training / "target.txt", *source, "-m", "word", "--format", "json").json
        for source in ([training / "pool"], folders, [database])
    )
    assert first["ranking"][0]["set"] == "travel"
    for other in others:
        assert other["ranking"] == [pytest.approx(row) for row in first["ranking"]]


@pytest.mark.parametrize("metric", ["perplexity", "word"])
def test_single_texts_tie_and_have_no_interval_and_empty_ones_no_rank(metric):
    result = textcomp.rank({"t": "a b"}, {"x": "a c", "y": "a d", "z": "!"}, metrics=metric)
    assert [(r["rank"], r["low"], r["closest"]) for r in result.first] == [
        (1, None, None),
        (1, None, None),
        (None, None, None),
    ]


def test_texts_too_short_for_the_metric_have_no_distance():
    result = textcomp.rank({"t": "a b c", "u": "a"}, {"x": "a c", "y": "a"}, metrics="trigram")
    assert {(row["distance"], row["rank"]) for row in result.first} == {(None, None)}


def test_an_empty_target_is_an_error():
    with pytest.raises(textcomp.TextcompError, match="target is empty"):
        textcomp.rank({"t": "..."}, {"x": "a"})
