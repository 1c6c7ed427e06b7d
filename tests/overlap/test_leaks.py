import pickle

import numpy as np
import pytest
from rapidfuzz.distance.Levenshtein import distance

from textcomp.overlap import TestSet
from textcomp.ragged import Words

LONG = " ".join(f"n{n}" for n in range(60))
TESTS = ["yes", "what is my balance", "please book a table for two at eight tonight", LONG, "yes"]


def words(texts):
    return Words.of(text.split() for text in texts)


@pytest.mark.parametrize(
    ("text", "like"),
    [
        ("yes", 0),
        ("yes please", -1),
        ("question what is my balance please", 1),
        ("what is my current balance", 1),
        ("what is your balance", -1),
        ("tell me what is my balance in dollars", -1),
        ("he said please book a table for six at eight tonight and he left", 2),
        ("please book a room for six at eight tonight", -1),
        (" ".join(LONG.split()[20:33]) + " and more", 3),
        (" ".join(LONG.split()[20:32]) + " and more", -1),
        ("", -1),
    ],
)
def test_what_counts_as_a_leak(text, like):
    found = pickle.loads(pickle.dumps(TestSet(words(TESTS)))).find(words(["other words", text]))
    assert found.like.tolist() == [-1, like]
    assert found.leaked.tolist() == [like >= 0 and each == TESTS[like] for each in TESTS]


def test_boilerplate_of_the_test_set_is_no_leak(writer):
    prompt = writer.text(30)
    tests = [prompt + writer.text(20) for _ in range(30)]
    pool = [prompt + writer.text(20), tests[7][25:]]
    assert TestSet(Words.of(tests)).find(Words.of(pool)).like.tolist() == [-1, 7]


def test_a_stock_phrase_deep_in_a_long_text_is_no_leak(writer):
    phrase, rest = ["i", "do", "not", "know"], writer.text(100)
    pool = [rest + phrase, ["question", *phrase, *rest], rest[:30] + phrase]
    assert TestSet(Words.of([phrase]), 4).find(Words.of(pool)).like.tolist() == [-1, 0, 0]


def test_empty_sets():
    assert TestSet(words([])).find(words(["a"])).like.tolist() == [-1]
    assert TestSet(words(["a b c"])).find(words([])).leaked.tolist() == [False]


def test_quotations_agree_with_a_search_of_every_stretch(writer):
    tests = [writer.text(length) for length in writer.rng.integers(8, 13, 200)]
    pool = [writer.text(4) + writer.edited(test, 0.15) + writer.text(4) for test in tests]
    least = [
        min(distance(text[a:b], test) for a in range(9) for b in range(a, len(text) + 1))
        for text, test in zip(pool, tests, strict=True)
    ]
    found = TestSet(Words.of(tests)).find(Words.of(pool))
    assert 50 < found.leaked.sum() < 150
    assert np.array_equal(found.leaked, np.array(least) <= 1)
