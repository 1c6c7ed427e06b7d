"""`distances`, `explain` and `nearest`. Expected values are by hand or from scikit-learn 1.9."""

import numpy as np
import pytest
from skbio.stats.distance import DistanceMatrix, permanova
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import pairwise_distances
from sklearn.preprocessing import normalize
from textcomp_plugins.analyses.comparison import distances as module

import textcomp

PAIR = {"a": "a b a c.", "b": "a b b d."}


def table(texts, *metrics, **options):
    rows = textcomp.distances(texts, metrics=metrics or "word", **options)["distances"]
    return {(row["metric"], row["a"], row["b"]): row["distance"] for row in rows}


def oracle(texts):
    counts = CountVectorizer(token_pattern=r"\w+").fit_transform(texts.values())
    return pairwise_distances(normalize(counts, "l1"))


def test_reference_values():
    expected = {("word", "a", "b"): 0.5, ("bigram", "a", "b"): 0.666667}
    assert table(PAIR, "word", "bigram") == pytest.approx(expected, abs=1e-6)


def test_texts_that_share_no_word():
    assert table({"a": "x", "b": "y"}) == {("word", "a", "b"): pytest.approx(2**0.5)}


def test_japanese_is_segmented():
    found = table({"cat": "猫が好き。", "dog": "犬が好き。"})
    assert found == {("word", "cat", "dog"): pytest.approx(2**0.5 / 3)}


def test_an_empty_text_is_named_once_and_changes_nothing():
    texts = PAIR | {"empty": "", "marks": "... !"}
    result = textcomp.distances(texts, metrics=["word", "bigram"])
    assert result.notes == ["No words, so no distances: empty, marks."]
    assert {k: v for k, v in table(texts).items() if v is not None} == table(PAIR)


def test_thousands_of_short_texts():
    texts = {f"t{n:04}": f"a{n % 7} b{n % 11} c{n % 13} d e" for n in range(2000)} | {"z": "a b"}
    rows = textcomp.distances(texts, metrics="trigram")["distances"]
    assert np.array_equal(np.isnan(rows["distance"]), rows["b"] == "z")
    assert len(rows) == 2001 * 1000


def test_held_streamed_and_square_agree(zipf_texts, monkeypatch):
    texts = zipf_texts(30) | {"document": "w1"}
    texts = dict(sorted(texts.items()))
    expected, held = oracle(texts), table(texts)
    assert list(held.values()) == pytest.approx(expected[np.triu_indices(31, 1)])
    square = textcomp.distances(texts, square=True).first
    np.testing.assert_allclose([square[name] for name in texts], expected, atol=1e-12)
    monkeypatch.setattr(module, "HELD_PAIRS", 5)
    assert table(texts) == pytest.approx(held)


def test_too_many_pairs_are_refused_by_size():
    with pytest.raises(textcomp.TextcompError, match="70,000 texts make 2,449,965,000 distances"):
        textcomp.distances(["a b"] * 70_000)
    with pytest.raises(textcomp.TextcompError, match="the matrix of 9,000 texts needs"):
        textcomp.distances(["a b"] * 9_000, square=True, memory_limit="600MB")


def test_explain_splits_the_squared_distance():
    rows = textcomp.explain(PAIR, "a", "b")["contributions"].rows()
    assert [(r["ngram"], r["a"], r["b"], r["share"]) for r in rows] == [
        *[("a", 0.5, 0.25, 0.25), ("b", 0.25, 0.5, 0.25)],
        *[("c", 0.25, 0, 0.25), ("d", 0, 0.25, 0.25)],
    ]


@pytest.mark.parametrize("metric", ["word", "word:profile", "word:jensen-shannon"])
def test_explain_at_distance_zero(metric):
    assert len(textcomp.explain(PAIR | {"c": PAIR["a"]}, "a", "c", metric=metric).first) == 0


def test_explain_joins_the_texts_of_a_label(write):
    folder = write({"x/1.txt": "a b", "x/2.txt": "a c", "y/1.txt": "a b b d", "z/1.txt": "q"})
    assert textcomp.explain(folder, "x", "y")["summary"]["distance"] == pytest.approx([0.5])


def test_nearest_is_exact_and_blind_to_input_order(zipf_texts):
    texts = zipf_texts(250)
    expected = oracle(texts)
    np.fill_diagonal(expected, np.inf)
    found = textcomp.nearest(texts, k=3, metric="word")["nearest"]
    assert found["distance"] == pytest.approx(np.sort(expected)[:, :3].ravel())
    backwards = textcomp.nearest(dict(reversed(texts.items())), k=3, metric="word")["nearest"]
    assert backwards["neighbour"].tolist() == found["neighbour"].tolist()
    one = textcomp.nearest(texts, k=3, metric="word", documents="t0007")["nearest"]
    assert one["neighbour"].tolist() == found["neighbour"][21:24].tolist()


def test_nearest_scores_and_proposes_labels(examples):
    assert textcomp.nearest(examples / "texts")["summary"]["accuracy"].tolist() == [1]
    asked = {"q": "Stir the flour into the pan.", "r": "Rain will spread from the north."}
    result = textcomp.nearest(asked, among=examples / "texts", k=2)
    assert result["labels"]["proposed"].tolist() == ["cooking", "weather"]


def test_the_disputed_federalist_papers_go_to_madison(data):
    def body(file):
        return file.read_text(errors="ignore").partition("State of New York")[2]

    known = [
        textcomp.Document(file.stem, body(file), label=author)
        for author in ("hamilton", "madison", "jay")
        for file in (data / "federalist" / author).iterdir()
    ]
    asked = {file.stem: body(file) for file in (data / "federalist/disputed").iterdir()}
    proposed = textcomp.nearest(asked, among=known, top=100)["labels"]["proposed"].tolist()
    assert proposed.count("madison") >= 10


def test_explain_gives_rates_of_all_the_words(write):
    folder = write({"x/1.txt": "a a b c d", "x/2.txt": "a b e f g", "y/1.txt": "a b b b h"})
    stop = write({"stop.txt": "c d"}, "lists") / "stop.txt"
    for options in ({"top": 2}, {"stop_words": stop}):
        rows = {row["ngram"]: row for row in textcomp.explain(folder, "x", "y", **options).first}
        assert (rows["b"]["a"], rows["b"]["b"]) == pytest.approx((0.2, 0.6))


def test_explain_tests_two_labels(examples):
    texts, sides = examples / "letters", "label IN ('aunt', 'cousin')"
    square = textcomp.distances(texts, where=sides, square=True).first.to_numpy()
    f = permanova(DistanceMatrix(square), [0] * 4 + [1] * 4, permutations=0)["test statistic"]
    result = textcomp.explain(texts, "aunt", "cousin")
    assert list(result.tables)[1] == "test"
    assert result["test"]["r2"] == pytest.approx([f / (f + 6)])
    assert result["test"]["p"] == pytest.approx([1 / 35], abs=0.015)


def test_two_texts_in_windows_cannot_be_tested(zipf_texts):
    result = textcomp.explain(zipf_texts(2), "t0000", "t0001", window=10)
    assert result["test"].rows()[0]["p"] is None


def test_folders_after_in_are_labels(examples, cli):
    letters = examples / "letters"
    known = ["--in", letters / "aunt", letters / "cousin"]
    found = cli("nearest", letters / "unsigned", *known, "--format", "json").json
    assert [row["proposed"] for row in found["labels"]] == ["cousin", "aunt"]


def test_nearest_finds_what_leaked_from_a_test_set():
    train = ["Turn on the kitchen light.", "What time is it?", "Play some jazz. " * 30]
    test = {"leak": "turn on the kitchen light", "new": "book a table", "long": "play some jazz"}
    found = textcomp.nearest(test, among=train, max_distance=0).first
    assert found["text"].tolist() == ["turn on the kitchen light", "play some jazz"]
    assert found["neighbour_text"].tolist() == [train[0], train[2][:199] + "…"]
    assert len(textcomp.nearest({"a": "x"}, among=train, max_distance=0).first) == 0
