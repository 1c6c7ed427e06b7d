import random

import pytest

from textcomp.tables.cells import distinctly_shortened, formatter, printable


@pytest.mark.parametrize(
    ("values", "percent", "shown"),
    [
        ([0.012345, 0.02, None], False, ["0.0123", "0.0200", "-"]),
        ([0.5, 0.7, 1e-9], False, ["0.500", "0.700", "1e-09"]),
        ([1790, 2021], False, ["1790", "2021"]),
        ([1861.0, 1861.5], False, ["1861", "1861.5"]),
        ([12, 1234567], False, ["12", "1,234,567"]),
        ([0.125, 1], True, ["12.5%", "100.0%"]),
        ([-0.0, float("inf")], False, ["0.000", "inf"]),
        ([True, "a\n b"], False, ["yes", "a b"]),
    ],
)
def test_a_column_is_shown_at_one_precision(values, percent, shown):
    assert list(map(formatter(values, percent), values)) == shown


def test_what_could_steer_a_terminal_is_spelt_out():
    assert printable("é\x1b\x9b\r\u202e\udcff") == r"é\x1b\x9b\r\u202e\udcff"


@pytest.mark.parametrize("most", [8, 22, 48])
def test_shortened_labels_stay_distinct(most):
    draw = random.Random(0)
    names = {
        "".join(draw.choices("ab", weights=(30, 1), k=draw.randint(1, 90))) for _ in range(300)
    }
    short = distinctly_shortened(names, most)
    assert (len(set(short)), max(map(len, short))) == (len(names), most)


@pytest.mark.parametrize("options", [[], ["--table", "rows"]])
@pytest.mark.parametrize("rows", [1, 3])
def test_a_very_long_cell_is_shortened_for_people(options, rows, cli, examples):
    query = f"SELECT repeat('word ', 2000000) AS text FROM range({rows})"
    printed = cli("sql", examples / "texts/travel", query, *options).out
    assert len(printed) < 10_000
    assert "more characters" in " ".join(printed.split())
