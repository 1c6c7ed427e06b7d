import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import textcomp

WORDS = "SELECT document, list(word ORDER BY sentence, position) FROM tokens GROUP BY 1 ORDER BY 1"


@settings(max_examples=12)
@given(st.lists(st.integers(1, 9), min_size=8, max_size=12), st.integers(1, 7), st.integers(1, 9))
def test_windows_are_slices_of_the_words(lengths, size, step):
    sentences = [[f"w{s}x{n}" for n in range(length)] for s, length in enumerate(lengths)]
    words, text = sum(sentences, []), "\n".join(map(" ".join, sentences))  # noqa: RUF017
    found = textcomp.sql({"a": text}, WORDS, window=size, step=step, lines=True).first
    expected = [words[n : n + size] for n in range(0, len(words) - size + 1, step)]
    assert [list(row.values())[1] for row in found] == expected


def test_stored_windows_know_their_text(tmp_path):
    texts = [{"id": "a", "text": "one two three four five six", "year": 1900}]
    textcomp.add(tmp_path / "t.duckdb", texts, window=3, step=2)
    rows = textcomp.sql(tmp_path / "t.duckdb", "SELECT name, metadata::VARCHAR AS m FROM documents")
    known = {"year": 1900, "window_of": "a", "unlabelled": True}
    assert {row["name"]: json.loads(row["m"]) for row in rows.first} == {
        "a#001": known | {"window_start": 1},
        "a#002": known | {"window_start": 3},
    }


def test_windows_that_cannot_fit_are_refused():
    with pytest.raises(textcomp.TextcompError, match="longer --step"):
        textcomp.distances({"a": "word " * 40_000}, window=20_000, step=1, memory_limit="1GB")
