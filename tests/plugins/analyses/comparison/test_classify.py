import gzip

import numpy as np
import pytest

import textcomp
from textcomp.statistics import ridge


def author(number, words, seed, bend=0.35):
    """A text from Zipf's law, bent in the author's own way."""
    law = np.exp(bend * np.random.default_rng(number).normal(size=400)) / np.arange(1, 401)
    drawn = np.random.default_rng([number, seed]).choice(400, words, p=law / law.sum())
    return " ".join(f"w{word}" + "." * (n % 12 == 11) for n, word in enumerate(drawn))


def known(authors=3, each=6, words=600, **options):
    return [
        {"id": f"a{a}-{n}", "label": f"a{a}", "text": author(a, words, n, **options)}
        for a in range(authors)
        for n in range(each)
    ]


@pytest.mark.parametrize(
    "method",
    [
        {},
        {"features": "word"},
        {"metric": "word:burrows", "top": 50},
        {"metric": "word:cosine-delta"},
    ],
    ids=str,
)
def test_the_unsigned_letters(examples, method):
    result = textcomp.classify(examples / "letters", unknown="unsigned", **method)
    assert list(result.tables)[:2] == ["predictions", "summary"]
    assert result.first.names[:5] == ["document", "label", "predicted", "probability", "fits"]
    assert result.first["predicted"].tolist() == ["cousin", "aunt"]
    assert all(result.first["evidence"])
    assert result["summary"]["baseline"] == pytest.approx([1 / 3])
    assert result["confusion"]["texts"].sum() == 12


def test_a_database_gives_what_files_give(examples, tmp_path):
    textcomp.add(tmp_path / "t.duckdb", examples / "letters")
    ours, stored = (
        textcomp.classify(source, unknown="unsigned").first
        for source in (examples / "letters", tmp_path / "t.duckdb")
    )
    assert ours["probability"] == pytest.approx(stored["probability"], abs=1e-3)


@pytest.mark.parametrize("exact_up_to", [2000, 0], ids=["exact", "descent"])
def test_probabilities_are_calibrated_on_new_texts(exact_up_to, monkeypatch):
    monkeypatch.setattr(ridge, "EXACT_UP_TO", exact_up_to)
    asked = [{"id": f"q{n % 3}-{n}", "text": author(n % 3, 60, 1000 + n)} for n in range(1800)]
    found = textcomp.classify(known(each=400, words=60) + asked).first
    is_right = np.array([row["document"][1] == row["predicted"][1] for row in found])
    assert 0.6 < is_right.mean() < 0.97
    assert found["probability"].mean() == pytest.approx(is_right.mean(), abs=0.05)
    assert is_right[abs(found["probability"] - 0.9) < 0.05].mean() == pytest.approx(0.9, abs=0.07)
    assert found["fits"].mean() > 0.93


@pytest.mark.parametrize("words", [300, 600, 20_000])
def test_a_stranger_fits_no_label_whatever_its_length(words):
    asked = [
        {"id": "own", "text": author(1, words, 99)},
        {"id": "stranger", "text": author(7, words, 0, bend=1.2)},
        {"id": "void", "text": "..."},
    ]
    found = textcomp.classify(known() + asked).first
    assert found["fits"].tolist() == [True, False, False]
    assert (found["predicted"][0], found["predicted"][2]) == ("a1", None)


def test_texts_of_one_work_are_held_out_together():
    texts = [
        {
            "id": f"{work}-{n}",
            "label": "ab"[work % 2],
            "work": work,
            "text": author(work, 500, n, 0.8),
        }
        for work in range(16)
        for n in range(4)
    ]
    assert textcomp.classify(texts)["summary"]["accuracy"][0] > 0.9
    [held_out] = textcomp.classify(texts, hold_out="work")["summary"]
    assert (held_out["accuracy"] < 0.7, held_out["works"]) == (True, 16)


def test_a_change_of_author_shows_along_a_text(tmp_path):
    mixed = {"id": "mixed", "text": f"{author(0, 1800, 50)} {author(2, 1800, 51)}"}
    textcomp.add(tmp_path / "t.duckdb", [*known(words=1300), mixed], window=600, step=200)
    result = textcomp.classify(tmp_path / "t.duckdb")
    assert result["summary"]["works"].tolist() == [18]
    first, last = result["stretches"]
    assert (first["predicted"], last["predicted"]) == ("a0", "a2")
    assert 1400 < first["to_word"] < last["from_word"] < 2200
    assert result.charts[0].table == "rolling"


def test_one_work_for_each_label_gives_labels_but_no_confidence():
    texts = {"x": author(0, 3000, 0), "y": author(1, 3000, 0), "q": author(1, 1000, 1)}
    result = textcomp.classify(texts, window=500, unknown="q")
    assert [(row["predicted"], row["probability"]) for row in result.first] == [("y", None)] * 2
    assert result["summary"].rows()[0]["accuracy"] is None


def test_several_folders_are_labels(examples):
    folders = sorted((examples / "letters").iterdir())
    found = textcomp.classify(folders, unknown="unsigned").first
    assert found["predicted"].tolist() == ["cousin", "aunt"]


@pytest.mark.parametrize(
    "texts", [[("a", "x"), ("b", "y"), (None, "z")], [("a", "x")] * 3 + [("b", "x")] * 3], ids=len
)
def test_texts_that_say_next_to_nothing(texts, write, cli):
    folder = write({f"{label or '.'}/{n}.txt": text for n, (label, text) in enumerate(texts)})
    run = cli("classify", folder)
    assert (run.status, run.err) == (0, "")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--unknown", "unsined"], "Did you mean 'unsigned'"),
        (["--hold-out", "book"], "unknown column 'book'"),
        (["--where", "label = 'aunt'"], "two labels"),
    ],
)
def test_slips_are_named(options, message, examples, cli):
    run = cli("classify", examples / "letters", *options)
    assert (run.status, message in run.err) == (1, True)


def test_the_disputed_papers_are_madisons_and_a_novel_is_nobodys(data):
    def body(file):
        return file.read_text(errors="ignore").partition("State of New York")[2]

    texts = [
        textcomp.Document(file.stem, body(file), label=file.parent.name)
        for file in sorted((data / "federalist").glob("*/*"))
    ]
    emma = gzip.decompress((data / "fiction/Austen_Emma.txt.gz").read_bytes()).decode("latin-1")
    *papers, novel = textcomp.classify(
        [*texts, textcomp.Document("Emma", emma)], unknown="disputed"
    ).first
    assert [(row["predicted"], row["fits"]) for row in papers] == [("madison", True)] * 12
    assert novel["fits"] is False


@pytest.mark.parametrize(("words", "least"), [(600, 0.6), (3000, 0.95)])
def test_authors_of_one_work_do_not_lose_to_a_prolific_one(words, least):
    texts = [each for each in known(5, 4, words) if each["label"] == "a0" or "-0" in each["id"]]
    asked = [{"id": f"q{n % 5}-{n}", "text": author(n % 5, words, 99 + n)} for n in range(50)]
    found = textcomp.classify(texts + asked).first
    assert np.mean([row["document"][1] == row["predicted"][1] for row in found]) >= least


def test_authors_of_the_same_kind_are_strangers():
    asked = [{"id": f"q{n:02}", "text": author(n, 3000, 99)} for n in range(40)]
    result = textcomp.classify(known(10, 4, 3000) + asked)
    fits = result.first["fits"]
    assert (fits[:10].mean() >= 0.8, fits[10:].mean() <= 0.15) == (True, True)
    assert f"{np.sum(~fits)} fit no label" in result.headline


def test_a_strangers_stretch_shows_as_such():
    parts = [author(number, 9000, 50) for number in (0, 33, 2)]
    texts = [*known(6, 3, 3000), {"id": "mixed", "text": " ".join(parts)}]
    result = textcomp.classify(texts, window=1500)
    assert result["stretches"]["predicted"].tolist() == ["a0", "no label", "a2"]
    assert "no label" in set(result["rolling"]["label"])


@pytest.mark.parametrize("features", [(), ("word", "lemma")])
def test_evidence_is_words(examples, features):
    result = textcomp.classify(examples / "letters", unknown="unsigned", features=features)
    for evidence in result.first["evidence"]:
        ngrams = evidence.split(", ")
        assert len(set(ngrams)) == len(ngrams)
        assert all(ngram[0] in "+−" and ngram[1].isalnum() for ngram in ngrams)


def test_shortlists_of_labels_lose_little(monkeypatch):
    texts = known(70, 6, 150, bend=0.7)
    monkeypatch.setattr(ridge, "EXACT_UP_TO", 0)
    shortlisted = textcomp.classify(texts)["summary"]["accuracy"][0]
    monkeypatch.setattr(ridge, "ALL_LABELS_UP_TO", 70)
    assert shortlisted > textcomp.classify(texts)["summary"]["accuracy"][0] - 0.04 > 0.3
