"""`remove` leaves no trace of a text and all of the user's own, and `--store` knows its tables."""

import io
import os
import signal
import subprocess
import sys
import zipfile

import duckdb
import pytest

import textcomp

SECRETS = ("hunter2", "Hunter2", "diaryfolder", "secretfile", "mrxyzzy")
OWN = """
CREATE SCHEMA mine; CREATE TYPE mood AS ENUM ('glad'); CREATE SEQUENCE numbers;
CREATE TABLE people (id INT PRIMARY KEY DEFAULT nextval('numbers'), mood mood, twice AS (id * 2));
CREATE TABLE calls (person INT REFERENCES people (id)); CREATE TABLE mine.log (n INT);
INSERT INTO people (mood) VALUES ('glad'), ('glad'); INSERT INTO calls VALUES (2);
CREATE INDEX by_n ON mine.log (n);
COMMENT ON TABLE people IS 'mine'; COMMENT ON COLUMN people.id IS 'key';
CREATE TRIGGER logged AFTER INSERT ON calls FOR EACH STATEMENT INSERT INTO mine.log VALUES (1);
CREATE VIEW long AS FROM documents WHERE tokens > 2; CREATE MACRO twice(x) AS x * 2
"""
# Kills itself just before or after the new file takes the old one's name.
KILL = """
import os, pathlib, signal
replace = pathlib.Path.replace

def replacing(self, target):
    if {after}:
        replace(self, target)
    os.kill(os.getpid(), signal.SIGKILL)

pathlib.Path.replace = replacing
"""


@pytest.fixture
def folder(write):
    return write(
        {
            "diaryfolder/secretfile.csv": "id,text,author\nnote,My password is Hunter2.,mrxyzzy\n",
            "open/a.txt": "My cat is here. It is a password cat.",
            "open/b.txt": "The dog is there.",
        }
    )


@pytest.fixture
def database(folder, tmp_path):
    textcomp.add(tmp_path / "t.duckdb", folder, tag=True, features=["char-7", "lemma"])
    return tmp_path / "t.duckdb"


def traces(database):
    held = b"".join(p.read_bytes() for p in database.parent.rglob("*.duckdb*") if p.is_file())
    return [secret for secret in SECRETS if secret.encode() in held]


def rows(database, query):
    with duckdb.connect(database, read_only=True) as client:
        return client.sql(query).fetchall()


def tables(database):
    return {name for (name,) in rows(database, "SELECT table_name FROM duckdb_tables()")}


@pytest.mark.parametrize("way", ["terminal", "python"])
def test_nothing_of_a_removed_text_is_left(way, database, folder, tmp_path, cli):
    words = ["sql", database, "FROM sentences JOIN documents ON name = document"]
    assert cli(*words, "--store", database).status == 0
    assert set(traces(database)) >= {"hunter2", "secretfile"}
    if way == "terminal":
        assert "sql_rows" in cli("remove", database, "note").out
    else:
        assert "sql_rows" in textcomp.remove(database, "note").notes[0]
    assert traces(database) == []
    (folder / "diaryfolder/secretfile.csv").unlink()
    textcomp.add(fresh := tmp_path / "fresh.db", folder, tag=True, features=["char-7", "lemma"])
    for query in ("FROM tokens", "FROM ngrams", "FROM documents"):
        assert rows(database, f"{query} ORDER BY ALL") == rows(fresh, f"{query} ORDER BY ALL")
    assert set(rows(database, "SELECT text FROM store.terms")) <= set(
        rows(fresh, "SELECT text FROM store.terms")
    )
    # The order of the terms would give away that of the removed words.
    first = rows(database, "SELECT text FROM store.terms ORDER BY id LIMIT 4")
    assert first == [("my",), ("cat",), ("is",), ("here",)]


def test_a_removed_group_takes_its_files_paths_along(write, tmp_path):
    files = {"secretfile.csv": "speaker,text\nmrxyzzy,hunter2", "b.csv": "speaker,text\nann,hello"}
    folder, database = write(files), tmp_path / "t.duckdb"
    textcomp.add(database, sorted(folder.iterdir()), group_by="speaker")
    textcomp.remove(database, "mrxyzzy")
    assert (traces(database), rows(database, "SELECT word FROM tokens")) == ([], [("hello",)])


def test_the_users_own_objects_stay(database):
    textcomp.sql(database, OWN, write=True)
    kinds = ("tables", "views", "indexes", "triggers")
    listings = [f"SELECT sql, comment FROM duckdb_{kind}() ORDER BY ALL" for kind in kinds]
    listings += ["FROM people", "FROM calls", "FROM mine.log", "SELECT twice(2)"]
    listings += ["SELECT comment FROM duckdb_columns() WHERE comment IS NOT NULL"]
    before = [rows(database, query) for query in listings]
    assert "calls, people" in textcomp.remove(database, "note").notes[0]
    assert [rows(database, query) for query in listings] == before
    assert len(rows(database, "FROM long")) == 2
    inserted = "INSERT INTO people (mood) VALUES ('glad') RETURNING id"
    assert textcomp.sql(database, inserted, write=True).first.rows() == [{"id": 3}]


def test_another_hard_link_is_never_written(cli, database):
    os.link(database, other := database.with_name("backup"))
    before = other.read_bytes()
    run = cli("remove", database, "note")
    assert "hard links keep the old" in " ".join((run.out + run.err).split())
    assert (other.read_bytes(), traces(database)) == (before, [])


@pytest.mark.parametrize("route", ["copy", "stdin", "archive", "edited since"])
def test_results_from_a_copy_go_too(route, cli, tmp_path, monkeypatch):
    database, text = tmp_path / "t.duckdb", b"my password is hunter2"
    for name, content in {"a": text, "copy": text, "b": b"the cat", "c": b"the dog"}.items():
        (tmp_path / f"{name}.txt").write_bytes(content)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text)))
    with zipfile.ZipFile("z.zip", "w") as archive:
        archive.write("copy.txt")
    textcomp.add(database, ["a.txt", "b.txt"], corpus="c")
    source = {"stdin": "-", "archive": "z.zip"}.get(route, "copy.txt")
    for name, texts in ("leak", source), ("other", "c.txt"):
        command = ["sql", texts, "FROM tokens", "--store", str(database), "--store-as", name]
        assert cli(*command).status == 0
    if route == "edited since":
        (tmp_path / "a.txt").write_bytes(text + b" still")
        textcomp.add(database, ["a.txt", "b.txt"], corpus="c")
    textcomp.remove(database, "a")
    assert b"hunter2" not in database.read_bytes()
    assert len(rows(database, "FROM store.results")) == 1


def test_symbolic_links_and_permissions_stay(database):
    database.chmod(0o640)
    (other := database.with_name("other.duckdb")).symlink_to(database)
    textcomp.remove(other, "note")
    assert (other.samefile(database), other.is_symlink()) == (True, True)
    assert database.stat().st_mode & 0o777 == 0o640
    assert (traces(database), len(rows(database, "FROM documents"))) == ([], 2)
    assert not list(database.parent.glob(".*"))


def test_a_log_left_by_a_killed_writer_is_kept_and_wiped(database):
    program = (
        f"import duckdb, os; client = duckdb.connect({str(database)!r})\n"
        "client.execute('CREATE TABLE mine AS SELECT 1; "
        "CREATE TABLE gone AS FROM sentences; DROP TABLE gone'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
    assert database.with_name("t.duckdb.wal").exists()
    textcomp.remove(database, "note")
    assert (traces(database), rows(database, "FROM mine")) == ([], [(1,)])


@pytest.mark.parametrize("after", [False, True])
def test_a_kill_leaves_a_whole_file(after, database):
    (plugin := database.with_name("kill.py")).write_text(KILL.format(after=after))
    command = [sys.executable, "-m", "textcomp", "remove", database, "note", "--plugin", plugin]
    assert subprocess.run(command, check=False).returncode == -signal.SIGKILL
    assert len(rows(database, "SELECT DISTINCT document FROM tokens")) == 3 - after
    if not after:
        textcomp.remove(database, "note")
    assert traces(database) == []


@pytest.mark.parametrize(
    "words",
    [
        ["--corpus", "texts", "--where", ""],
        ["--corpus", "texts", "--where", " "],
        ["--corpus", "texts", "--where", "-- unset"],
        ["--corpus", ""],
        ["", "--corpus", "texts"],
        ["--where", "tokens"],
        ["--where", "label = 'open'", "--label-pattern", "^.+$"],
        ["note", "--table", "nope"],
        ["note", "--store", "t.duckdb", "--store-as", "corpora", "--plot", "p.png"],
    ],
    ids=" ".join,
)
def test_a_failed_remove_changes_nothing(words, database, cli, monkeypatch):
    monkeypatch.chdir(database.parent)
    before = database.read_bytes()
    assert cli("remove", database, *words).status != 0
    assert (database.read_bytes() == before, list(database.parent.glob(".*"))) == (True, [])


def test_only_results_from_the_removed_text_are_dropped(database, folder, write, cli):
    elsewhere = write({"x.txt": "a b", "y.txt": "b c"}, "elsewhere")
    for prefix, source in {
        "all": [database],
        "files": [folder],
        "windows": [database, "--window", "2"],
        "others": [database, "--where", "label = 'open'"],
        "other_files": [folder / "open"],
        "unrelated": [elsewhere],
        "edited": [database],
    }.items():
        assert cli("distances", *source, "--store", database, "--store-as", prefix).status == 0
    textcomp.sql(database, "UPDATE edited_distances SET distance = 0", write=True)
    (folder / "diaryfolder").rename(folder / "moved")
    textcomp.add(database, folder)
    dropped, kept = textcomp.remove(database, "note").notes
    assert dropped.endswith(": all_distances, files_distances, windows_distances.")
    assert kept.endswith(": edited_distances.")
    left = {name.removesuffix("_distances") for name in tables(database) if "_distances" in name}
    assert left == {"others", "other_files", "unrelated", "edited"}


@pytest.mark.parametrize(
    "change",
    [
        "CREATE OR REPLACE TABLE distances AS SELECT 1 AS mine",
        "DROP TABLE distances; CREATE VIEW DISTANCES AS SELECT 1 AS mine",
        "ALTER TABLE distances ADD COLUMN remark TEXT",
        "DELETE FROM distances WHERE a = 'note'",
    ],
)
def test_store_replaces_only_what_it_made(change, database, cli):
    words = ["distances", database, "--store", database]
    assert [cli(*words).status for _ in range(2)] == [0, 0]
    textcomp.sql(database, change, write=True)
    before = rows(database, "FROM distances")
    run = cli(*words)
    assert (run.status, "--store-as" in run.err) == (1, True)
    assert rows(database, "FROM distances") == before
