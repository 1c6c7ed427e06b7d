import os

import pytest
import spacy

import textcomp

GERMAN = {"t": "Der Hund und die Katzen schliefen im Garten."}


def tokens(database):
    return list(textcomp.sql(database, "SELECT lemma, pos FROM tokens ORDER BY position").first)


def save_pipeline(folder, pos):
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{"LOWER": "did"}]], {"POS": "AUX", "LEMMA": "do"})
    ruler.add([[{"LOWER": "dogs"}]], {"POS": pos, "LEMMA": "dog"})
    nlp.to_disk(folder)


def test_a_changed_pipeline_tags_again(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTCOMP_SPACY_MODEL", str(tmp_path / "pipeline"))
    for pos in "NOUN", "PROPN":
        save_pipeline(tmp_path / "pipeline", pos)
        texts = {"t": "The dogs didn't bark"}
        textcomp.add(tmp_path / "t.duckdb", texts, tagger="spacy", replace=True)
        found = [tuple(row.values()) for row in tokens(tmp_path / "t.duckdb")]
        assert found == [("the", "X"), ("dog", pos), ("do", "AUX"), ("bark", "X")]


def test_a_missing_pipeline_gives_the_command():
    with pytest.raises(textcomp.TextcompError, match="python -m spacy download de_core_news_sm"):
        textcomp.distances(GERMAN | {"u": GERMAN["t"]}, metric="noun")


def test_a_pipeline_that_is_installed_serves_its_language(tmp_path, monkeypatch):
    if not (folder := os.environ.get("TEXTCOMP_TEST_PIPELINES")):
        pytest.skip("needs de_core_news_sm in the folder TEXTCOMP_TEST_PIPELINES")
    database = tmp_path / "t.duckdb"
    textcomp.add(database, GERMAN, corpus="de", tag=True)
    assert [row["pos"] for row in tokens(database)] == [None] * 8

    with monkeypatch.context() as installed:
        installed.syspath_prepend(folder)
        textcomp.add(database, corpus="de", features="noun")
    nouns = textcomp.sql(database, "SELECT ngram FROM frequencies('noun') ORDER BY 1").first
    assert [row["ngram"] for row in nouns] == ["garten", "hund", "katze"]

    # Where the pipeline is missing, its stored tags stay.
    textcomp.add(database, corpus="de", features="pos")
    assert [row["pos"] for row in tokens(database)][:3] == ["DET", "NOUN", "CCONJ"]
