"""Channels, lexicons and command lists in a database."""

import gzip
from pathlib import Path

import duckdb
import pytest

import textcomp

FORMAT_1 = Path(__file__).parents[1] / "store/formats/1.duckdb.gz"
SAVES = {
    "shortlist": lambda place: textcomp.shortlist(["go", "no", "cancel"], count=2, save=place),
    "synonyms": lambda place: textcomp.synonyms([["go", "proceed"], ["no"]], save=place),
    "pronounce": lambda place: textcomp.pronounce(["go", "no"], save=place),
}


def format_1(path, sql):
    path.write_bytes(gzip.decompress(FORMAT_1.read_bytes()))
    with duckdb.connect(path) as connection:
        connection.execute(sql)
    return path


def values(path, query):
    return [tuple(row.values()) for row in textcomp.sql(path, query).first]


@pytest.mark.parametrize("command", SAVES)
@pytest.mark.parametrize(("name", "suffix"), [("d.duckdb", ""), ("d.db", ""), ("d.db", ":mine")])
def test_saving_adds_to_a_database(tmp_path, command, name, suffix):
    path = format_1(tmp_path / name, "SELECT 1")
    for _ in range(2):
        SAVES[command](f"{path}{suffix}")
    kind = "lexicon" if command == "pronounce" else "command_list"
    assert values(path, f"SELECT {kind} FROM {kind}s") == [(suffix[1:] or "default",)] * 2
    assert values(path, "FROM mine") == [(42,)]
    assert [file.name for file in tmp_path.iterdir()] == [name]


def test_a_stored_list_is_read_again(tmp_path):
    place = f"{tmp_path}/d.duckdb:home"
    textcomp.synonyms([["go", "= 3"], ["no"]], save=place)
    for run in (textcomp.vocab, textcomp.phrases):
        assert run(place).first.rows() == run({"go": 3, "no": 1}).first.rows()


def test_a_format_1_file_keeps_its_lexicons(tmp_path):
    path = format_1(
        tmp_path / "d.duckdb",
        "CREATE TABLE lexicons (lexicon TEXT, word TEXT, phones TEXT, probability DOUBLE);"
        "INSERT INTO lexicons VALUES ('old', 'zorb', 'Z AO R B', 1)",
    )
    assert textcomp.pronounce(lexicon=path).first["phones"].tolist() == ["Z AO R B"]
    textcomp.pronounce(["go"], save=f"{path}:new")
    assert values(path, "SELECT lexicon FROM lexicons ORDER BY 1") == [("new",), ("old",)]
    assert values(path, "SELECT count(*) FROM channels") == [(0,)]


@pytest.mark.parametrize("kind", ["TABLE", "VIEW"])
def test_a_users_own_table_of_the_same_name_stays(tmp_path, kind):
    path = format_1(tmp_path / "d.duckdb", f"CREATE {kind} command_lists AS SELECT 'x' AS note")
    with pytest.raises(textcomp.TextcompError, match="'command_lists' is your own"):
        SAVES["shortlist"](path)
    SAVES["pronounce"](path)
    assert values(path, "FROM command_lists") == [("x",)]
