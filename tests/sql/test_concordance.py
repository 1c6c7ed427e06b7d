"""Queries through a plain DuckDB client: they are cut like the text, and shown as written."""

import gzip
import re

import duckdb
import numpy as np
import pytest
from hypothesis import assume, given, settings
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
    split = [
        textcomp.Sentence(["I", "do", "n't", "give", "in", "to", "it"], "I don’t give in to it."),
        textcomp.Sentence(["We", "can", "not", "go", "into", "it"], "We cannot go into it."),
        textcomp.Sentence(["We", "can", "not", "ca", "n't"]),
        textcomp.Sentence(["Up", "5", "%", "now"], "Up 5% now", pos=["ADV", "NUM", "SYM", "ADV"]),
    ]
    textcomp.add(path, [textcomp.Document("s", sentences=split)], corpus="split", language="en")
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
        ("'U.S.', texts := 'trees'", ["The|U.S.|well"]),
        ("'well-being', texts := 'trees'", ["U.S.|well-being|du"]),
        ("'don''t'", ["I|don’t|give"]),
        ("'can''t'", ["not|ca n't|"]),
        ("'cannot'", ["We|cannot|go"]),
        ("'into'", ["go|into|it."]),
        ("'%', texts := 'split'", ["5|%|now"]),
        ("'5% now'", ["Up|5% now|"]),
        ("'well being', texts := 'en'", ["The|well-being|of"]),
        ("'she-saw'", []),
        ("'said ,', texts := 'en'", ["he|said|, “are"]),
        ("'he ,'", []),
        ("'\"ships', texts := 'en'", ["“|Ships|,” he"]),
        ("'ship?|rose', texts := ['en', 'fr']", ["S.|rose|[noise] by", "“|Ships|,” he"]),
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


@pytest.mark.parametrize(
    ("phrase", "reason"),
    [
        (" ", "empty"),
        ("saw|", "each side"),
        ("a || b", "each side"),
        (". She", "within one sentence"),
        (";", "--keep-punctuation"),
        ('[lemma="be"]', "CQL"),
    ],
)
def test_what_cannot_be_answered_is_refused(client, phrase, reason):
    with pytest.raises(duckdb.Error, match=reason):
        client.execute("FROM concordance(?, texts := 'en')", [phrase]).fetchall()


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
@settings(max_examples=150, deadline=None)
def test_a_text_as_a_query_matches_its_own_words(client, text, language, punctuation):
    options = TextOptions(keep_punctuation=punctuation, language=language)
    [words] = split_phrases(Runtime().registry, [text], options)
    assume(words and not re.search(r"<.+>|\[.+\]|\{.+\}|\+\+", text))  # a mark is no word
    assume(
        not re.search(r"(^|[\W_])[\u094d\u093f\u0301\u200d]", text)
    )  # nor is an accent on no letter
    line = "".join(f"{word}\n" for word in words)
    query = r"SELECT regexp_full_match(store.dotted(?, ?), store.stored_pattern(?, ?, '\n?'))"
    assert client.execute(query, [line, language, text, punctuation]).fetchone() == (True,)


def test_phrases_find_what_a_regular_expression_finds(tmp_path):
    random = np.random.default_rng(0)
    words, signs = ["a", "an", "and", "band", "bend", "it's"], ["", "", "", ",", ";"]
    lines = [
        " ".join(
            map(str.__add__, random.choice(words, 8).tolist(), random.choice(signs, 8).tolist())
        )
        for _ in range(200)
    ]
    textcomp.add(tmp_path / "t.duckdb", {"t": "\n".join(lines)}, lines=True, language="en")
    expressions = {
        "an a*": r"\ban\W+a\w*",
        "b?nd|a * it's": r"\b(b\wnd|a)\W+[\w']+\W+it's",
        ", and ,": r", and,",
        "a, *": r"\ba, \w",
        "* ; band": r"\w; band",
        "a an | and band bend": r"\b(a\W+an|and\W+band\W+bend)\b",
        "*'s a* a* an": r"'s\W+a\w*\W+a\w*\W+an\b",
    }
    with duckdb.connect(tmp_path / "t.duckdb", read_only=True) as plain:
        for phrase, expression in expressions.items():
            expected = [
                n for n, line in enumerate(lines, 1) for _ in re.finditer(f"(?={expression})", line)
            ]
            found = plain.execute("SELECT sentence FROM concordance(?)", [phrase]).fetchall()
            assert [number for (number,) in found] == expected != []


def test_the_addresses(data, tmp_path):
    files = sorted((data / "sotu").glob("*.gz"))[-60:]
    text = " ".join(gzip.decompress(file.read_bytes()).decode() for file in files)
    textcomp.add(tmp_path / "t.duckdb", files)
    with duckdb.connect(tmp_path / "t.duckdb", read_only=True) as plain:
        for query, hit in ("well-being", "well-being"), ("U.S.", "U.S"):
            hits = plain.execute("SELECT hit FROM concordance(?)", [query]).fetchall()
            assert hits.count((hit,)) == text.count(hit) > 20
        assert plain.sql("FROM frequencies() WHERE ngram = '000' AND count > 3").fetchall() == []
