"""The macros through a plain DuckDB client, against counts by hand and scipy's G-test."""

import math

import duckdb
import pytest
from scipy.stats import chi2_contingency

import textcomp

TEXTS = {
    "sea/a.txt": "The ship sails. The ship and the old ship sink. It's 100 ships.",
    "sea/b.txt": "A ship sails home.",
    "land/c_1.txt": "The cart goes home. The old cart stops.",
}


@pytest.fixture
def rows(write, tmp_path):
    textcomp.add(tmp_path / "a.duckdb", write(TEXTS), corpus="all")
    with duckdb.connect(tmp_path / "a.duckdb", read_only=True) as plain:
        yield lambda query: plain.sql(query).fetchall()


def g2(a, m, b, n):
    table = [[a, m - a], [b, n - b]]
    return chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic


def test_concordance(rows):
    assert rows("FROM concordance('The  SHIP', span := 2)") == [
        ("all", "sea/a", 1, "", "The ship", "sails.", "the ship"),
        ("all", "sea/a", 2, "", "The ship", "and the", "the ship"),
    ]
    assert rows(
        "SELECT before, hit, after FROM concordance('* ship*', span := 1, texts := 'sea/a')"
    ) == [
        ("", "The ship", "sails."),
        ("", "The ship", "and"),
        ("the", "old ship", "sink."),
        ("It's", "100 ships", "."),
    ]
    assert len(rows("FROM concordance('it’s')")) == 1
    for nothing in "sails the", "s_ip", "s%":
        assert rows(f"FROM concordance('{nothing}')") == []


def test_frequencies(rows):
    assert rows("FROM frequencies() LIMIT 2") == [
        (
            "the",
            5,
            2e5,
            2,
            pytest.approx((abs(3 / 5 - 13 / 25) + 4 / 25 + abs(2 / 5 - 8 / 25)) / 2),
        ),
        (
            "ship",
            4,
            16e4,
            2,
            pytest.approx((abs(3 / 4 - 13 / 25) + abs(1 / 4 - 4 / 25) + 8 / 25) / 2),
        ),
    ]
    assert rows("FROM frequencies('bigram', texts := 'sea')")[0][:2] == ("ship sails", 2)


def test_collocations_count_each_token_once(rows):
    # 10 tokens lie within two words of the 4 "ship"s, and 11 tokens lie elsewhere.
    found = {row[0]: row[1:] for row in rows("FROM collocations('ship', span := 2, at_least := 1)")}
    near = {"the": 3, "sails": 2, "and": 1, "old": 1, "sink": 1, "a": 1, "home": 1}
    assert {word: values[0] for word, values in found.items()} == near
    pmi, log_dice = math.log2(3 / 10 / (5 / 21)), 14 + math.log2(2 * 3 / (4 + 5))
    assert found["the"] == pytest.approx((3, 5, pmi, g2(3, 10, 2, 11), log_dice, 3, 0))
    after = "SELECT word FROM collocations('ship', left_span := 0, right_span := 1, at_least := 1)"
    assert rows(after) == [("sails",), ("and",), ("sink",)]


def test_keywords(rows):
    found = rows("FROM keywords('sea', 'land')")
    assert found[0][:5] == pytest.approx(
        ("ship", 4, 0, math.log2(4 / 17 / (0.5 / 8)), g2(4, 17, 0, 8))
    )
    assert (found[-1][0], found[-1][4]) == ("cart", pytest.approx(-g2(0, 17, 2, 8)))
    assert rows("FROM keywords('sea/*')") == rows("FROM keywords('sea', 'all')") == found


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("keywords('see')", "is called see"),
        ("concordance('ship', texts := 'see')", "is called see"),
        ("keywords('all')", "both sides"),
        ("frequencies('lemma')", "not stored"),
    ],
)
def test_a_slip_is_an_error_and_not_an_empty_table(rows, query, message):
    with pytest.raises(duckdb.Error, match=message):
        rows(f"FROM {query}")


@pytest.mark.parametrize("features", ["bigram", "trigram", "word-4", "char-2", "lemma"])
def test_lists_spell_every_stored_ngram(features, write, tmp_path):
    textcomp.add(tmp_path / "a.duckdb", write(TEXTS), features=features)
    with duckdb.connect(tmp_path / "a.duckdb", read_only=True) as plain:
        stored, listed, tested = (
            dict(plain.execute(query, [features]).fetchall())
            for query in (
                "SELECT ngram, sum(count) FROM ngrams WHERE features = ? GROUP BY ngram",
                "SELECT ngram, count FROM frequencies(?)",
                "SELECT ngram, in_target + in_reference FROM keywords('sea', features := ?)",
            )
        )
    assert len(stored) >= 7
    assert listed == tested == stored
