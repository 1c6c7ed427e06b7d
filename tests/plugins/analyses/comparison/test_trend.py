from datetime import date, timedelta

import numpy as np
import pytest

import textcomp


def drifting(count=40, turn=25):
    """Texts in which `up` rises, `down` falls, `burst` is one text's, and the topic turns once."""
    random = np.random.default_rng(0)
    for n in range(count):
        words = [f"w{word + 20 * (n >= turn and word > 5)}" for word in random.zipf(1.4, 400) % 90]
        words += ["up"] * random.poisson(1 + n / 4) + ["down"] * random.poisson(11 - n / 4)
        yield " ".join(words + ["burst"] * (300 if n == count - 1 else n % 9 == 0))


DAYS = [(date(2020, 2, 20) + timedelta(n)).isoformat() for n in range(40)]


@pytest.mark.parametrize(
    ("name", "value", "by", "turn"),
    [
        ("t{n}", lambda n: 1900 + n, "when", 1925),
        ("t{n}", lambda n: str(n / 2), "When", 12.5),
        ("t{n}", DAYS.__getitem__, "when", "2020-03-16"),
        ("t{n}", lambda n: f"{DAYS[n]}T12:30:00Z", None, "2020-03-16"),
        ("speech_{value}_x", lambda n: 1900 + n, "year", 1925),
        ("{value}", DAYS.__getitem__, "date", "2020-03-16"),
        ("chapter{n}", lambda n: "x", "name", 25),
    ],
)
def test_planted_trends_and_a_turn(name, value, by, turn):
    texts = [
        {"id": name.format(n=n, value=value(n)), "when": value(n), "text": text}
        for n, text in enumerate(drifting())
    ]
    result = textcomp.trend(texts, by=by)
    rows = {row["ngram"]: row for row in result["trends"]}
    assert rows["up"]["change"] > 0 > rows["down"]["change"]
    assert max(rows["up"]["q"], rows["down"]["q"]) < 0.01
    assert rows["burst"]["q"] > 0.2
    assert result["breaks"]["at"][0] == turn
    assert result.charts[0].table == "curves"


def test_windows_do_not_multiply_the_evidence():
    texts = {str(1900 + n): text for n, text in enumerate(drifting(8))}
    assert textcomp.trend(texts, window=50).first["texts"].max() == 8


def test_a_text_without_a_value_is_named():
    texts = {str(1900 + n): text for n, text in enumerate(drifting(8))} | {"undated": "a"}
    assert textcomp.trend(texts).notes == ["No year, so left out: undated."]


@pytest.mark.parametrize(
    ("values", "by", "message"),
    [
        (["03/04/2020"] * 4, "when", "2020-04-03 or 2020-03-04"),
        ([5] * 4, "when", "every text has the when 5"),
        ([1, 2, 3], "when", "at least 4 texts"),
        ([1, 2, 3, 4], "whn", "Did you mean 'when'"),
        (list("abcd"), None, "hold no year"),
    ],
)
def test_slips_are_named(values, by, message):
    texts = [{"id": "abcd"[n], "when": value, "text": "x y"} for n, value in enumerate(values)]
    with pytest.raises(textcomp.TextcompError, match=message):
        textcomp.trend(texts, by=by)


def test_the_train_replaces_the_coach(examples):
    found = textcomp.trend(examples / "letters").first
    assert found["ngram"][found["q"] < 0.05].tolist() == ["train", "coach"]
