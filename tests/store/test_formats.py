"""Databases of every format open whole. The samples were made by the scripts in formats/."""

import gzip
import shutil
from pathlib import Path

import duckdb
import pytest

import textcomp
from textcomp.store.formats import files

FORMATS = Path(__file__).parent / "formats"


def unpacked(sample, folder):
    path = folder / f"{sample}.duckdb"
    path.write_bytes(gzip.decompress((FORMATS / f"{sample}.duckdb.gz").read_bytes()))
    return path


def rows(database, query):
    return textcomp.sql(database, query).first.rows()


def everything(database):
    views = ("documents", "sentences", "tokens", "ngrams")
    return [rows(database, f"FROM {view} ORDER BY ALL") for view in views]


@pytest.fixture
def database(tmp_path):
    textcomp.add(tmp_path / "t.duckdb", {"a": "a b a c.", "b": "a b b d."}, corpus="first")
    return tmp_path / "t.duckdb"


def test_a_newer_format_is_refused(database, cli):
    cli("sql", database, "UPDATE store.format SET version = 99", "--write")
    assert "format 99" in cli("list", database).err


@pytest.mark.parametrize("version", range(1, files.FORMAT_VERSION + 1))
def test_every_format_still_opens_whole(version, tmp_path):
    path = unpacked(version, tmp_path)
    found = textcomp.distances(path, corpus="raw", metrics=["word", "bigram"]).first["distance"]
    assert found == pytest.approx([0.5, 2 / 3])
    textcomp.add(path, {"c": "a b"}, corpus="raw")
    documents, sentences, tokens, ngrams = everything(path)
    assert [len(rows) for rows in (documents, sentences, tokens)] == [4, 4, 12]
    assert {row["features"] for row in ngrams} == {"word", "bigram", "trigram", "char-2", "rule"}
    assert (documents[-1]["metadata"], sentences[-1]["tree"]) == (
        '{"year": 1992}',
        "(S (NP Cats) (VP nap))",
    )
    assert (tokens[-2]["lemma"], tokens[-2]["pos"]) == ("cat", "NOUN")
    assert textcomp.sql(path, "FROM mine").first.rows() == [{"answer": 42}]


def test_a_migration_runs_on_a_copy_to_read_and_in_place_to_write(database, monkeypatch):
    script, before = files.script, database.read_bytes()
    steps = {f"migrations/{files.FORMAT_VERSION + 1}": "UPDATE store.documents SET label = 'new'"}
    monkeypatch.setattr(files, "script", lambda name: steps.get(name) or script(name))
    monkeypatch.setattr(files, "FORMAT_VERSION", files.FORMAT_VERSION + 1)
    assert {row["label"] for row in everything(database)[0]} == {"new"}
    assert database.read_bytes() == before
    textcomp.add(database, {"c": "x"}, corpus="first")
    with duckdb.connect(database, read_only=True) as client:
        assert client.sql("SELECT version FROM store.format").fetchall() == [
            (files.FORMAT_VERSION,)
        ]
        assert client.sql("SELECT count(label) FROM documents").fetchall() == [(2,)]


@pytest.mark.parametrize("version", range(1, files.FORMAT_VERSION + 1))
def test_a_migrated_file_has_the_schema_of_a_new_one(version, database, tmp_path):
    """This also fails if the schema changes without a new format."""
    textcomp.sql(old := unpacked(version, tmp_path), "DROP TABLE mine", write=True)
    query = (
        "SELECT schema_name, table_name, column_name, data_type FROM duckdb_columns() "
        "WHERE database_name = 'db' AND table_name NOT LIKE 'counts%' "
        "ORDER BY schema_name, table_name, column_index"
    )
    assert rows(old, query) == rows(database, query)


def test_format_1_keeps_its_channels_lexicons_and_results(tmp_path, cli):
    database = unpacked("1-results", tmp_path)
    kept = ("channels", "lexicons", "vocab_words", "my_distances")
    with duckdb.connect(database, read_only=True) as client:
        before = [client.sql(f"FROM {table} ORDER BY ALL").fetchall() for table in kept]
    saved = ["--lexicon", f"{database}:home", "--channel", f"{database}:quiet"]
    assert cli("vocab", *saved, "--format", "json").json["summary"][0]["words"] == 3
    assert cli("distances", database, "-m", "bigram", "--store", database).status == 0
    assert {row["metric"] for row in rows(database, "FROM distances")} == {"bigram"}
    dropped, own = textcomp.remove(database, "a").notes
    assert dropped.endswith(": distances, explain_contributions, explain_summary.")
    assert own.endswith(": my_distances.")
    assert b"hunter2" not in database.read_bytes()
    with duckdb.connect(database, read_only=True) as client:
        assert [client.sql(f"FROM {t} ORDER BY ALL").fetchall() for t in kept] == before


def test_format_1_keeps_a_users_tables_that_have_our_names(tmp_path, cli):
    database = unpacked("1-own-tables", tmp_path)
    before = database.read_bytes()
    assert cli("channel", "articulatory", "--save", f"{database}:BBC").status == 1
    assert cli("distances", database, "--store", database).status == 1
    assert cli("remove", database, "a", "--table", "nope").status == 1
    assert database.read_bytes() == before
    textcomp.remove(database, "a")
    assert rows(database, "FROM channels, distances") == [{"channel": "BBC", "miles": 42}]


def test_files_of_format_1_that_have_moved_are_stored_once(tmp_path, write):
    database = unpacked("1-results", tmp_path)
    textcomp.add(database, write({"b.txt": "The cat sat.", "d.txt": "New."}))
    assert [row["name"] for row in everything(database)[0]] == ["a", "b", "c", "d"]


@pytest.mark.parametrize("route", ["folder", "files", "moved"])
def test_groups_of_format_1_are_neither_lost_nor_doubled(route, tmp_path, write):
    turns = {"a.csv": "speaker,text\nann,One.\nbob,Two.", "b.csv": "speaker,text\nann,Hunter2."}
    folder, database = write(turns), unpacked("1-groups", tmp_path)
    if route != "moved":
        with duckdb.connect(database) as client:
            client.execute(
                "UPDATE store.inputs SET origin = ?, name = ?", [str(folder), folder.name]
            )
    shutil.copy(database, other := tmp_path / "other.duckdb")
    said = "SELECT list(text ORDER BY document, sentence) AS said FROM sentences"
    textcomp.add(
        other, sorted(folder.iterdir()) if route == "files" else folder, group_by="speaker"
    )
    assert rows(other, said) == [{"said": ["One.", "Hunter2.", "Two."]}]
    (folder / "b.csv").unlink()
    given = folder / "a.csv" if route == "files" else folder
    with pytest.raises(textcomp.TextcompError, match="--replace"):
        textcomp.add(database, given, group_by="speaker")
    assert rows(database, said) == rows(other, said)
    textcomp.add(database, given, group_by="speaker", replace=True)
    assert rows(database, said) == [{"said": ["One.", "Two."]}]
    assert b"hunter2" not in database.read_bytes().lower()


def test_files_of_format_2_are_known_again_and_keep_their_labels(tmp_path, write):
    database = unpacked("2-labels", tmp_path)
    folder = write({"renamed.txt": "The cat sat.", "b.txt": "My password is hunter2."})
    for expected in ("0 new, 2 changed", "2 unchanged"):
        assert expected in textcomp.add(database, folder).headline
    query = "SELECT name, label, metadata ->> 'year' AS year FROM documents ORDER BY 1"
    assert [tuple(row.values()) for row in rows(database, query)] == [
        ("b", "diary", "1950"),
        ("renamed", "pets", "1900"),
    ]
    assert len(rows(database, "FROM two_rows")) == 2
    textcomp.remove(database, "b")
    assert b"hunter2" not in database.read_bytes()


def test_groups_of_format_2_keep_their_labels(tmp_path, write):
    database = unpacked("2-groups", tmp_path)
    inode = database.stat().st_ino
    folder = write({"a.txt": "The cat sat.", "b.txt": "My password is hunter2."})
    textcomp.add(database, folder, group_by="year", corpus="years")
    assert database.stat().st_ino != inode  # that format wiped nothing that a file had lost
    (talk := tmp_path / "talk.csv").write_text("id,text,who\na,The cat sat.,ann\nb,A dog.,bob\n")
    textcomp.add(database, talk, group_by="who", corpus="talk")
    query = "SELECT name, label, metadata ->> 'year' AS year FROM documents ORDER BY 1"
    assert [tuple(row.values()) for row in rows(database, query)] == [
        ("1900", "pets", "1900"),
        ("1950", "diary", "1950"),
        ("ann", "pets", "1900"),
        ("bob", "diary", "1950"),
    ]
