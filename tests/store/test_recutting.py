"""formats/1-words.duckdb.gz is TEXTS as version 0.1.0 stored it, by formats/make_words.py."""

import gzip
import runpy
from pathlib import Path

import pytest

import textcomp

FORMATS = Path(__file__).with_name("formats")
build = runpy.run_path(FORMATS / "make_words.py")["build"]


@pytest.fixture(scope="module")
def databases(tmp_path_factory):
    old, new = (tmp_path_factory.mktemp(name) / "t.duckdb" for name in ("old", "new"))
    old.write_bytes(gzip.decompress((FORMATS / "1-words.duckdb.gz").read_bytes()))
    build(new)
    return old, new


def rows(database, query):
    return list(textcomp.sql(database, f"{query} ORDER BY ALL").first)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT corpus, name, language, sentences, tokens FROM documents",
        "SELECT corpus, document, sentence, text FROM sentences",
        "FROM tokens",
        "FROM ngrams",
    ],
)
def test_old_texts_are_cut_like_new_ones(databases, query):
    old, new = (rows(each, f"{query} WHERE corpus = 'raw'") for each in databases)
    assert old == new
    assert len(old) >= 6


def test_a_plugin_that_is_not_loaded_loses_nothing(databases):
    found = rows(databases[0], "SELECT position, word, pos FROM tokens WHERE corpus = 'plugin'")
    assert [(row["word"], row["pos"]) for row in found] == [("x-ray", "X"), ("3.5", "X")]
    counted = rows(databases[0], "SELECT ngram FROM frequencies('initial', texts := 'plugin')")
    assert [row["ngram"] for row in counted] == ["3", "x"]


def test_windows_stay_documents(databases):
    found = rows(databases[0], "SELECT name, tokens FROM documents WHERE corpus = 'windows'")
    assert [(row["name"], row["tokens"]) for row in found] == [("w#001", 4), ("w#002", 5)]
