import pytest

from textcomp.tables.cells import formatter, printable


@pytest.mark.parametrize(
    ("values", "percent", "shown"),
    [
        ([0.012345, 0.02, None], False, ["0.0123", "0.0200", "-"]),
        ([0.5, 0.7, 1e-9], False, ["0.500", "0.700", "1e-09"]),
        ([1790, 2021], False, ["1790", "2021"]),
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
