import io
import sys
from datetime import date

import pytest

import textcomp
from textcomp.export import text
from textcomp.store.engine import queries

HOSTILE = '\'; DROP TABLE x; -- {0} "q"'


@pytest.fixture
def database(tmp_path):
    path = tmp_path / "it's.duckdb"
    textcomp.add(path, {"a": "one two two", HOSTILE: "two three"}, corpus=HOSTILE)
    textcomp.add(path, {"a": "four"}, corpus="other")
    return path


def values(result):
    return [tuple(row.values()) for row in result.first]


def test_names_stay_text(database):
    assert textcomp.distances(database, corpus=HOSTILE, metrics="char-1").first["a"][0] == HOSTILE
    assert values(textcomp.remove(database, HOSTILE, corpus=HOSTILE))[0][:3] == (HOSTILE, 1, 3)


def test_views_are_narrowed(database):
    query = "SELECT sum(count) FROM ngrams WHERE features = 'word'"
    assert values(textcomp.sql(database, query)) == [(6,)]
    assert values(textcomp.sql(database, query, corpus="other")) == [(1,)]
    assert values(textcomp.sql(database, query, where="name = 'a'")) == [(4,)]


def test_a_name_in_two_corpora_is_qualified(database):
    assert "other/a" in textcomp.distances(database).first["b"]
    with pytest.raises(textcomp.TextcompError, match="several corpora have a document 'a'"):
        textcomp.remove(database, "a")


def test_files_have_counts_too():
    query = "SELECT ngram, count FROM ngrams WHERE features = 'bigram'"
    assert values(textcomp.sql({"t": "a a a"}, query)) == [("a a", 2)]


def test_tokens_come_in_text_order():
    words = [f"w{n}" for n in range(50)]
    assert textcomp.sql({"t": " ".join(words)}, "FROM tokens").first["word"].tolist() == words


def test_writing_needs_the_option_and_is_all_or_nothing(database, cli):
    for query in ("CREATE TABLE mine AS SELECT 1", "DELETE FROM db.store.documents"):
        assert "Give --write" in cli("sql", database, query).err
    assert cli("sql", database, "CREATE TABLE mine (x INT); FROM nope", "--write").status == 1
    assert cli("sql", database, "CREATE TABLE mine AS SELECT 1 AS x", "--write").status == 0
    assert values(textcomp.sql(database, "SELECT count(*) FROM mine, documents;")) == [(3,)]


def test_query_from_standard_input_and_with_slashes(database, cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("SELECT 7 // 2 AS x -- a comment"))
    assert cli("sql", database, "--format", "json").json == {"rows": [{"x": 3}]}
    assert cli("sql", database, "SELECT 7 // 2 AS x", "--format", "json").json == {
        "rows": [{"x": 3}]
    }


def test_a_large_result_outlives_the_file(database):
    rows = textcomp.sql(database, "SELECT range AS n FROM range(250000)").first
    textcomp.add(database, {"b": "five"})
    assert rows["n"].tolist() == list(range(250_000))


def test_list_shows_what_is_stored(database):
    textcomp.add(database, corpus="other", tag=True, features="pos")
    row = textcomp.list(database).first.rows()[1]
    assert (row["tagged"], row["features"]) == (True, "word bigram trigram pos")


KINDS_OF_VALUE = """
SELECT range AS n, nullif(range, 1) AS gap, nullif('=w' || range % 3, '=w1') AS word,
       range / 2 AS n, DATE '2020-01-02' AS day, [range] AS items, map{1: 'x'}, INTERVAL 1 DAY
FROM range(7)"""


@pytest.mark.parametrize("kind", ["csv", "json"])
def test_a_streamed_result_is_written_as_a_held_one_is(database, cli, monkeypatch, kind):
    held = cli("sql", database, KINDS_OF_VALUE, "--format", kind).out
    monkeypatch.setattr(queries, "HELD_ROWS", 3)
    monkeypatch.setattr(text, "BULK_CELLS", 1)
    assert cli("sql", database, KINDS_OF_VALUE, "--format", kind).out == held


@pytest.mark.parametrize("held", [3, 100])
def test_dates_and_lists_keep_their_types(database, cli, monkeypatch, tmp_path, held):
    monkeypatch.setattr(queries, "HELD_ROWS", held)
    file = tmp_path / "rows.parquet"
    assert cli("sql", database, KINDS_OF_VALUE, "-o", file, "--store", database).status == 0
    for source in (f"'{file}'", "sql_rows"):
        query = f"SELECT gap, word, day, items FROM {source} WHERE n = 1"
        assert values(textcomp.sql(database, query)) == [(None, None, date(2020, 1, 2), [1])]
