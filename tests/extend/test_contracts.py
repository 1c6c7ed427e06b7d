"""Each hook's check passes a built-in, and a mistake is an error that names the plugin."""

from dataclasses import replace

import numpy as np
import pytest

import textcomp
from textcomp import Coded, Document, Result, Sentence, Table, Tags, Words, testing
from textcomp.extend.hookspecs import HOOKS
from textcomp.phonetics import Likelihoods
from textcomp.reading import DocumentBatch
from textcomp.selection import Ranking
from textcomp.testing.harness import TEXTS, registered


def built_in(kind, name):
    return textcomp.Session().registry.get(kind, name)


def check(kind, item, write):
    grammar = "#JSGF V1.0;\ngrammar g;\npublic <a> = hall | wall;\n"
    folder = write({"a.gram": grammar, "a.txt": "Some words.\n"})
    arguments = {
        "reader": [folder / "a.txt"],
        "command-format": [folder / "a.gram"],
        "pronouncer": [["bat", "pat"], "en"],
        "analysis": [TEXTS],
    }
    getattr(testing, f"check_{kind.replace('-', '_')}")(item, *arguments.get(kind, []))


def model(of_forms):
    return type("Model", (Likelihoods,), {"of_forms": of_forms})


def uneven(source: textcomp.Corpus):
    """Columns of two lengths."""
    return Result({"rows": Table({"a": [1, 2], "b": [1]})})


def bare(source: textcomp.Corpus):
    """A table that is a list."""
    return Result({"rows": [1]})


def miscounted(source: textcomp.Corpus):
    """Charts a column that is not there."""
    return Result({"rows": Table({"a": [1]})}, charts=[textcomp.Bars("", "rows", ["a"], "n")])


def chatty(source: textcomp.Corpus):
    """Prints."""
    print("hello")
    return Result({})


def forgetful(source: textcomp.Corpus):
    """Returns nothing."""


GOOD = {
    "reader": "text",
    "tokenizer": "whitespace",
    "tagger": "english",
    "features": "char-N",
    "measure": "cosine",
    "selector": "moore-lewis",
    "command-format": "jsgf",
    "pronouncer": "english",
    "channel": "articulatory",
    "word-model": "positional",
    "exporter": "csv",
    "analysis": "distances",
}


@pytest.mark.parametrize("kind", HOOKS)
def test_every_hook_has_a_check(kind):
    assert f"check_{kind.replace('-', '_')}" in testing.__all__


@pytest.mark.parametrize("kind", GOOD)
def test_a_built_in_passes(kind, write):
    check(kind, built_in(kind, GOOD[kind]), write)


@pytest.mark.parametrize("name", ["tfidf", "profile", "morisita", "cosine-delta", "burrows"])
def test_a_plugin_with_vectors_measures_as_the_built_in_does(name):
    with registered("measure", built_in("measure", name)) as (session, own):
        found = session.run("distances", TEXTS, metrics=[f"word:{name}", f"word:{own}"]).first
    built, plugged = found["distance"].reshape(2, -1)
    assert plugged == pytest.approx(built)


def same_tags(tag, size=None):
    def tagged(words, sentences):
        return Tags(*[Coded.of([tag] * (size or len(words.tokens)))] * 2)

    return tagged


def by_sentence(task):
    return Ranking.lowest_first(task.pool.words.lengths)


@pytest.mark.parametrize(
    ("kind", "fields", "complaint"),
    [
        ("reader", {"read": lambda source: [Document("a", 5)]}, "text as a string"),
        ("reader", {"read": lambda s: [Document("a", sentences=[Sentence("ab")])]}, "a list"),
        ("reader", {"read": lambda s: [Document("a", "b", layout="line")]}, "layout as 'lines'"),
        ("reader", {"read": lambda s: [DocumentBatch(["a"], [5], [None])]}, "texts as a list"),
        ("reader", {"read": lambda s: [DocumentBatch(["a"], [], [None])]}, "as many texts"),
        ("reader", {"extensions": ["txt"]}, "with the dot"),
        ("features", {"column": "lemmas"}, "column as 'word' or"),
        ("features", {"sql": None, "keep": ["VB"]}, "to keep: 'VB'"),
        ("exporter", {"holds": "all"}, "holds as 'table' or"),
        ("analysis", {"function": miscounted}, "charts 'n', which 'rows' lacks"),
        ("tokenizer", {"split": lambda texts: [t.split() for t in texts]}, "a Words, not a list"),
        ("tokenizer", {"split": lambda texts: Words.of([["a"]])}, "sentences into 1 lists"),
        ("tokenizer", {"languages": "vi"}, "languages as a list"),
        ("tagger", {"tag": lambda words, texts: Tags(["X"], ["x"])}, "as a Coded"),
        ("tagger", {"tag": same_tags("NOUN", 1)}, "gave 1 lemmas for"),
        ("tagger", {"tag": same_tags("NN")}, "universal"),
        ("features", {"sql": "SELECT word FROM tokens"}, "failed"),
        ("selector", {"scorer": lambda t, b: [1.0]}, "must return a function"),
        ("selector", {"scorer": lambda t, b: lambda s: [1.0]}, "scores of shape"),
        ("selector", {"scorer": lambda t, b: lambda s: [np.nan] * len(s)}, "not a number"),
        ("selector", {"rank": lambda task: Ranking([0] * 5, [0] * 5)}, "more than once"),
        ("selector", {"rank": lambda task: Ranking([-1], [0])}, "outside"),
        ("selector", {"rank": by_sentence}, "--unit document"),
        ("command-format", {"read": lambda files: ["hall"]}, "a Grammar, not a list"),
        ("pronouncer", {"pronounce": lambda word, code: ["B AE T"]}, "list of strings"),
        ("pronouncer", {"pronounce": lambda word, code: None}, "list of pronunciations"),
        ("channel", {"build": lambda argument, phones: np.eye(3)}, "a Channel"),
        ("word-model", {"likelihoods": model(lambda self, at: np.ones(len(at)))}, "of shape"),
        ("word-model", {"likelihoods": model(lambda s, at: -np.ones((5, len(at))))}, "negative"),
        ("word-model", {"likelihoods": model(lambda s, at: np.ones((5, len(at))))}, "chance"),
        ("exporter", {"write": lambda result, path, context: "text"}, "wrote nothing"),
        ("analysis", {"function": forgetful}, "a Result, not a NoneType"),
        ("analysis", {"function": bare}, "tables as a dict, each a Table"),
        ("analysis", {"function": uneven}, "same length"),
        ("analysis", {"function": chatty}, "print nothing"),
    ],
)
def test_a_mistake_is_caught(kind, fields, complaint, write):
    with pytest.raises(AssertionError, match=complaint):
        check(kind, replace(built_in(kind, GOOD[kind]), **fields), write)


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"between": lambda p, q: (p - q).min(axis=-1)}, "negative distance"),
        ({"between": lambda p, q: abs(p - q).max()}, "distances of shape"),
        ({"finish": lambda sums: sums.sum()}, "distances of shape"),
        ({"finish": lambda sums: 1 - sums}, "must rise"),
        ({"between": lambda p, q: np.sum(p * np.log(p / q), axis=-1)}, "undefined distance"),
        ({"term": lambda p, q: p * np.log(p / q)}, "must be finite"),
        ({"term": lambda p, q: 1 + abs(p - q)}, "must give 0"),
        ({"vectors": lambda counts: counts.shares}, "a Vectors"),
    ],
)
def test_an_ordinary_run_names_the_plugin(fields, complaint):
    with (
        pytest.raises(AssertionError, match=f"plugin 'mine' failed.*{complaint}"),
        registered("measure", textcomp.Measure("mine", "", **fields)) as (session, name),
    ):
        session.run("distances", TEXTS, metrics=f"word:{name}").first.rows()
