import pytest

import textcomp


def test_register_selectors(plugins):
    pool = {"p": ["pay my bill", "book a hotel", "a flight"]}
    options = {"tokens": 5, "method": "known", "plugins": plugins}
    chosen = textcomp.select({"t": "book a flight"}, pool, **options).first
    assert chosen["text"].tolist() == ["a flight", "book a hotel"]
    assert chosen["score"] == pytest.approx([0, 1 / 3])
