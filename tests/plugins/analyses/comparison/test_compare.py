import sys

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from textcomp_plugins.analyses.comparison import agreement, compare

import textcomp
from textcomp.statistics import CHOOSING_METRIC


def coordinates(result):
    return result["coordinates"].to_numpy("axis1", "axis2", "axis3")


def test_compare_agrees_with_the_single_commands(examples):
    texts = examples / "texts"
    result = textcomp.compare(texts)
    assert result.first.names[:4] == ["name", "label", "sentences", "tokens"]
    assert result["correlations"]["r"] == pytest.approx(textcomp.correlate(texts).first["r"])
    all_pairs = np.sort(textcomp.distances(texts, metrics=CHOOSING_METRIC).first["distance"])
    assert result["closest"]["distance"] == pytest.approx(all_pairs[:5])
    assert result["farthest"]["distance"] == pytest.approx(all_pairs[::-1][:5])
    on_its_own = textcomp.qiv(texts, metric=CHOOSING_METRIC)
    np.testing.assert_allclose(coordinates(result), coordinates(on_its_own))


@pytest.mark.parametrize(
    "texts",
    [
        {"a": "one two", "b": "three"},
        {"a": "same", "b": "same", "c": "same", "d": ""},
        {"a": "le chat est dans les arbres", "b": "il est dans les rues", "c": "je suis et il est"},
        {"a": "猫が好き。", "b": "犬が好き。", "c": "I like cats."},
    ],
)
def test_compare_copes_with_odd_collections(texts, write, cli):
    folder = write({f"{name}.txt": text for name, text in texts.items()})
    assert len(cli("compare", folder, "--format", "json").json["documents"]) == len(texts)
    assert cli("compare", folder).status == 0


def test_compare_samples_a_large_collection(zipf_texts, monkeypatch):
    monkeypatch.setattr(compare, "SAMPLED", 10)
    result = textcomp.compare(zipf_texts(30))
    assert (len(result["documents"]), set(result["correlations"]["texts"])) == (30, {10})
    assert len(result["coordinates"]) == 30


def test_texts_outside_the_sample_are_placed_among_it(monkeypatch):
    texts = {f"t{n:02}": "x " * n + "y " * (n % 5) + "z " * (n % 3) + "w " * 30 for n in range(30)}
    monkeypatch.setattr(compare, "SAMPLED", 10)
    placed = coordinates(textcomp.compare(texts, metric="word"))
    assert pdist(placed) == pytest.approx(textcomp.distances(texts).first["distance"])


def test_one_metric_serves_the_map_too(examples):
    result = textcomp.compare(examples / "texts", metric="bigram:cosine", top=50)
    expected = textcomp.qiv(examples / "texts", metric="bigram:cosine", top=50)
    np.testing.assert_allclose(coordinates(result), coordinates(expected))
    assert all("bigram:cosine (top 50)" in chart.title for chart in result.charts)


def test_it_leads_with_labels_outliers_and_duplicates(examples):
    files = sorted((examples / "letters").glob("[abc]*/*"))
    texts = [{"id": f.stem, "label": f.parent.name, "text": f.read_text()} for f in files]
    texts += [
        {"id": "copy", "label": "aunt", "text": texts[0]["text"].replace("May", "June")},
        {"id": "odd", "text": "quarks and gluons bind into hadrons"},
    ]
    result = textcomp.compare(texts, metric="word:cosine")
    assert result["test"]["p"][0] < 0.01
    assert result["outliers"]["document"].tolist() == ["odd"]
    assert "Duplicates: copy repeats 1831" in result.headline
    assert "pos-bigram" not in result.headline


def test_a_large_corpus_is_tagged_in_part(examples, monkeypatch):
    monkeypatch.setattr(agreement, "WHOLE_UP_TO", 100)
    monkeypatch.setattr(agreement, "EXCERPT_WORDS", 400)
    result = textcomp.compare(examples / "texts")
    halves = {}
    with textcomp.Session().open(examples / "texts") as corpus:
        for row in corpus.query("FROM sentences WHERE sentence % 2 = 1 ORDER BY sentence"):
            halves[row["document"]] = halves.get(row["document"], "") + row["text"] + "\n"
    assert result["correlations"]["r"] == pytest.approx(textcomp.correlate(halves).first["r"])
    assert "one sentence in 2" in result.notes[0]


@pytest.mark.parametrize(
    ("texts", "keyword"),
    [
        (
            [
                "L'arbre pousse dans le jardin. Les arbres sont hauts, et un arbre est tombé.",
                "Le train arrive dans la gare. Les trains sont longs, et un train est parti.",
                "La mer est calme dans la baie. Les vagues sont basses, et le vent est tombé.",
            ],
            "arbre",
        ),
        (
            [
                "Кошка спит на окне. Я люблю кошку, и мы играем с кошкой каждый день.",
                "Поезд стоит на станции. Я жду поезда, и мы едем поездом каждый день.",
                "Море шумит за окном. Я вижу волны, и мы ходим к морю каждый день.",
            ],
            "кошка",
        ),
    ],
)
def test_without_a_tagger_lemmas_stand_in(texts, keyword, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    result = textcomp.compare(texts)
    assert {"lemma", "lemma-2"} <= set(result["metrics"]["metric"])
    assert result["keywords"]["ngram"][0] == keyword
