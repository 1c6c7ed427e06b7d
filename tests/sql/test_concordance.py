"""Queries through a plain DuckDB client: they are cut like the text, and shown as written."""

import gzip

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import textcomp
from textcomp.runtime import Runtime
from textcomp.text import TextOptions, split_phrases

RAW = {
    "en": "The well-being of the U.S. rose [noise] by 3.5, at 7:30. “Ships,” he said, “are saved.” "
    "She saw the saw.",
    "fr": "L'arbre est là. Il parle d’arbre et d'un arbre aujourd'hui.",
    "tr": "İki ışık yandı. Işık iki gün yandı.",
    "ja": "私は図書館で、本を読みます。",
    "hi": "यह हिन्दी भाषा है।",
}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    path = tmp_path_factory.mktemp("concordance") / "t.duckdb"
    textcomp.add(path, {"tagged": RAW["en"]}, corpus="tagged", tag=True)
    textcomp.add(path, RAW, corpus="raw")
    textcomp.add(path, {"w": "an x-ray at 7 a.m. today"}, corpus="spaced", tokenizer="whitespace")
    textcomp.add(path, {"p": "Oh, No, no."}, corpus="kept", keep_case=True, keep_punctuation=True)
    words = ["the", "U.S.", "well", "being", "de", "le"]
    tree = textcomp.Document("t", sentences=[textcomp.Sentence(words, "The U.S. well-being du")])
    textcomp.add(path, [tree], corpus="trees", language="en")
    with duckdb.connect(path, read_only=True) as plain:
        yield plain


@pytest.mark.parametrize(
    ("call", "lines"),
    [
        ("'Well-Being', texts := 'en'", ["The|well-being|of"]),
        ("'U.S.', texts := 'en'", ["the|U.S|. rose"]),
        ("'3.5', texts := 'en'", ["by|3.5|, at"]),
        ("'rose by', texts := 'en'", ["S.|rose [noise] by|3.5"]),
        ("'he', texts := 'en'", ["“Ships,”|he|said"]),
        ("'arbre'", ["L'|arbre|est", "d’|arbre|et", "un|arbre|aujourd'hui."]),
        ("'l’arbre'", ["|L'arbre|est"]),
        ("'d'''", ["parle|d’|arbre", "et|d'|un"]),
        ("'hui'", []),
        ("'IŞIK'", ["İki|ışık|yandı.", "|Işık|iki"]),
        ("'図書館'", ["は|図書館|で"]),
        ("'図書 館'", ["は|図書館|で"]),
        ("'हिन्दी'", ["यह|हिन्दी|भाषा"]),
        ("'x-ray'", ["an|x-ray|at"]),
        ("'a.m.'", ["7|a.m.|today"]),
        ("', no', texts := 'kept'", ["Oh|, No|,", "No|, no|."]),
        ("'U.S.', texts := 'trees'", ["the|u.s.|well"]),
        ("'well-being', texts := 'trees'", ["u.s.|well being|de"]),
        ("'be save', features := 'lemma', texts := 'tagged'", ["said, “|are saved|.”"]),
        ("'saw', tags := 'verb', texts := 'tagged'", ["She|saw|the"]),
        ("'VERB DET NOUN', features := 'pos', texts := 'tagged'", ["She|saw the saw|."]),
        ("'* saw', tags := 'DET', texts := 'tagged'", ["saw|the saw|."]),
        (r"'\d\D\d+', regex := true, texts := 'en'", ["by|3.5|, at", "at|7:30|."]),
        (
            "'s?he sa(w|id)', regex := true, texts := 'en'",
            ["“Ships,”|he said|, “are", "|She saw|the"],
        ),
    ],
)
def test_lines(client, call, lines):
    found = client.sql(f"SELECT before, hit, after FROM concordance({call}, span := 1)").fetchall()
    assert list(map("|".join, found)) == lines


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("features := 'lemma'", "add --tag"),
        ("tags := 'X'", "add --tag"),
        ("features := 'x'", "must be"),
    ],
)
def test_missing_tags_are_an_error(client, call, message):
    with pytest.raises(duckdb.Error, match=message):
        client.sql(f"FROM concordance('zzz', {call})").fetchall()


PIECES = [
    *"alLIİıßéΣж019.,:/-_'’´·\" <>[]{}+(צ״猫ｱ３ﬁह्ि😀\u0301\u00ad\u200d\u202f",
    "qu'",
    "unk",
    "000",
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=12).map("".join),
    st.sampled_from(["en", "fr", "it", "ca", "tr"]),
    st.booleans(),
)
@settings(max_examples=250)
def test_a_query_is_cut_like_a_text(client, text, language, punctuation):
    options = TextOptions(keep_punctuation=punctuation, language=language)
    [words] = split_phrases(Runtime().registry, [text], options)
    query = "SELECT store.query_words(?, ?, ?)"
    [found] = client.execute(query, [text, language, punctuation]).fetchone()
    assert found == [word.replace("ς", "σ") for word in words]


def test_the_addresses(data, tmp_path):
    files = sorted((data / "sotu").glob("*.gz"))[-60:]
    text = " ".join(gzip.decompress(file.read_bytes()).decode() for file in files)
    textcomp.add(tmp_path / "t.duckdb", files)
    with duckdb.connect(tmp_path / "t.duckdb", read_only=True) as plain:
        for query, hit in ("well-being", "well-being"), ("U.S.", "U.S"):
            hits = plain.execute("SELECT hit FROM concordance(?)", [query]).fetchall()
            assert hits.count((hit,)) == text.count(hit) > 20
        assert plain.sql("FROM frequencies() WHERE ngram = '000' AND count > 3").fetchall() == []
