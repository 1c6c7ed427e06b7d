"""A click in a report leads to rates and lines, and `trend --words` draws what it is given."""

import re
from pathlib import Path

import pytest

import textcomp

LETTERS = Path(__file__).parents[4] / "examples" / "letters"


@pytest.mark.parametrize(
    ("command", "arguments", "options", "table", "column"),
    [
        ("compare", [], {}, "groups", "keywords"),
        ("cluster", [], {"k": 3}, "groups", "keywords"),
        ("explain", ["aunt", "cousin"], {}, "keywords", "ngram"),
        ("classify", [], {"unknown": "unsigned"}, "predictions", "evidence"),
        ("trend", [], {}, "trends", "ngram"),
    ],
)
def test_each_listed_word_has_rates_and_lines(command, arguments, options, table, column, tmp_path):
    result = textcomp.run(command, LETTERS, *arguments, **options)
    values = result[table][column][0].split(", ")
    rates, lines = next(each for each in result.details if table in each.columns).find(values)
    assert set(rates["ngram"]) == set(lines["ngram"]) == set(values)
    assert rates["per_million"].max() > 0
    result.save(tmp_path / "report.html")
    assert "Some lines, drawn at random" in (tmp_path / "report.html").read_text()


def test_trend_draws_the_named_words():
    result = textcomp.trend(LETTERS, by="year", words=["Train,coach*", "the train"])
    assert result["trends"]["ngram"].tolist() == ["Train", "coach*", "the train"]
    everything = {row["ngram"]: row for row in textcomp.trend(LETTERS, by="year")["trends"]}
    for column in ("change", "late", "p"):
        assert result["trends"][column][0] == pytest.approx(everything["train"][column])
    last = (LETTERS / "cousin" / "1873.txt").read_text().lower()
    expected = 1e6 * last.count("the train") / len(re.findall(r"\w+(?:'\w+)*", last))
    assert result["curves"]["per_million"][-1] == pytest.approx(expected)
    with pytest.raises(textcomp.TextcompError, match="no text has zeppelin"):
        textcomp.trend(LETTERS, words=["train", "zeppelin"])
