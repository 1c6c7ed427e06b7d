"""Counts by SQL, against counts by hand and by nltk 3.9."""

from collections import Counter

import nltk
import numpy as np
import pytest

import textcomp
from textcomp import Document, Sentence
from textcomp.store.counts.counting import tags_needed

TAGGED = Document(
    "tagged",
    sentences=[
        Sentence(
            ["The", "cats", "ate", "old", "fish", "."],
            lemmas=["the", "cat", "eat", "old", "fish", "."],
            pos=["DET", "NOUN", "VERB", "ADJ", "NOUN", "PUNCT"],
            rules=["S -> NP VP", "NP -> DT NNS"],
        ),
        Sentence(["Cats", "!"], lemmas=["cat", "!"], pos=["NOUN", "PUNCT"], rules=["S -> NP"]),
    ],
)


def counted(source, features, **options):
    with textcomp.Session().open(source) as corpus:
        counts = corpus.counts(features, **options)
        return dict(zip(counts.spell(counts.columns), counts.counts.tolist(), strict=True))


@pytest.mark.parametrize(
    ("features", "expected"),
    [
        ("lemma", {"the": 1, "cat": 2, "eat": 1, "old": 1, "fish": 1}),
        ("noun", {"cat": 2, "fish": 1}),
        ("content", {"cat": 2, "eat": 1, "old": 1, "fish": 1}),
        ("content-3", {"cat eat old": 1, "eat old fish": 1}),
        ("lemma-5", {"the cat eat old fish": 1}),
        ("pos", {"DET": 1, "NOUN": 3, "VERB": 1, "ADJ": 1}),
        ("pos-bigram", {"DET NOUN": 1, "NOUN VERB": 1, "VERB ADJ": 1, "ADJ NOUN": 1}),
        ("pos-trigram", {"DET NOUN VERB": 1, "NOUN VERB ADJ": 1, "VERB ADJ NOUN": 1}),
        ("pos-6", {}),
        ("rule", {"S -> NP VP": 1, "NP -> DT NNS": 1, "S -> NP": 1}),
    ],
)
def test_tagged_features(features, expected):
    assert counted([TAGGED], features) == expected


@pytest.mark.parametrize("order", [1, 2, 3, 5, 8])
def test_runs_stay_within_sentences(order, zipf_texts):
    text = zipf_texts(1, longest=900)["t0000"]
    runs = (run for part in text.split(".") for run in nltk.ngrams(part.split(), order))
    assert counted({"t": text}, f"word-{order}") == Counter(map(" ".join, runs))


def test_characters():
    assert counted({"t": "Ab, é. Ab"}, "char-2") == {"ab": 2, "b ": 1, " é": 1}
    assert counted({"t": "猫が好き。"}, "char-3") == {"猫が好": 1, "が好き": 1}


def test_top_and_stop_words(write):
    text = {"t": "b a c c d. The d"}
    assert counted(text, "word", top=3) == {"c": 2, "d": 2, "a": 1}
    assert counted(text, "word", top=5000) == counted(text, "word")
    stop = write({"stop.txt": "THE\r\nC\r\n"}) / "stop.txt"
    assert counted(text, "bigram", stop_words=stop) == {"b a": 1}


def test_features_that_the_texts_cannot_have():
    with pytest.raises(textcomp.TextcompError, match="needs trees"):
        counted({"t": "plain text"}, "rule")
    with pytest.raises(textcomp.TextcompError, match=r"language .fr., as in t.*fr_core_news_sm"):
        counted({"t": "le chat est dans les arbres et il dort"}, "pos")
    with pytest.raises(textcomp.TextcompError, match="from 1 to 12"):
        counted({"t": "plain text"}, "word-1000000")
    vague = Sentence(["x"], lemmas=["x"], pos=["4"], upos=["CONTENT"])
    assert counted([Document("d", sentences=[vague])], "content") == {"x": 1}
    with pytest.raises(textcomp.TextcompError, match="not which are nouns"):
        counted([Document("d", sentences=[vague])], "noun")


def spelt_counts(texts, features, **narrowing):
    with textcomp.Session().open(texts) as corpus:
        counts = corpus.counts(features, **narrowing)
        return dict(zip(counts.spell(counts.columns), counts.counts.tolist(), strict=True))


def test_stop_words_leave_out_the_tags_and_characters_of_those_words():
    text, stops = {"a": "The old dog sleeps in the garden."}, {"stop_words": ["The", "in"]}
    assert spelt_counts(text, "pos-bigram", **stops) == {"ADJ NOUN": 1, "NOUN VERB": 1}
    assert spelt_counts({"a": "the ox"}, "char-2", **stops) == {"ox": 1}


def test_a_stop_list_is_cut_like_the_text():
    text = {"a": "A well-known sum of 1,250 dollars."}
    assert spelt_counts(text, "word", stop_words=["well-known", "a", "of", "1,250"]) == {
        "sum": 1,
        "dollars": 1,
    }


@pytest.mark.parametrize("length", [99, 100, 101, 102, 350])
def test_characters_of_a_long_sentence(length):
    line = "".join(np.random.default_rng(length).choice(list("abé"), length))
    assert spelt_counts({"a": line}, "char-3") == Counter(
        line[n : n + 3] for n in range(length - 2)
    )


@pytest.mark.parametrize(
    ("query", "needed"),
    [("SELECT t.POS FROM tokens t", {"pos"}), ("SELECT 'lemma' -- pos\nFROM tokens", set())],
)
def test_only_columns_that_a_query_reads_need_tags(query, needed):
    assert tags_needed(textcomp.Features("mine", "", sql=query)) == needed
