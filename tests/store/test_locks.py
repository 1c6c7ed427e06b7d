"""A second use of a database in one process never drops the locks of the first."""

import subprocess
import sys
from contextlib import suppress

import duckdb
import pytest

import textcomp
from textcomp.store.formats import files


@pytest.fixture
def database(write):
    path = write({"a.txt": "a b a c.", "b.txt": "a b b d."}) / "t.duckdb"
    textcomp.add(path, path.parent)
    return path


def is_locked(database):
    """Whether a writer in another process is turned away."""
    program = f"import duckdb; duckdb.connect({str(database)!r})"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=False)
    return b"lock" in done.stderr


def use_in_every_way(database):
    link = database.parent.with_name("link.duckdb")
    link.hardlink_to(database)
    for path in (database, link):
        for use in (
            textcomp.distances,
            lambda path: textcomp.sql(path, f"SELECT count(*) FROM read_blob('{path}')"),
            lambda path: textcomp.distances([path, path.parent], window=2),
        ):
            with suppress(textcomp.TextcompError):
                use(path)
        with pytest.raises(textcomp.TextcompError, match="using this database"):
            textcomp.add(path, {"c": "e"})
        with pytest.raises(textcomp.TextcompError, match="using this database"):
            textcomp.remove(path, "a")
    textcomp.distances(database.parent)


@pytest.mark.parametrize("read_only", [False, True])
def test_a_users_own_connection_keeps_its_lock(read_only, database):
    with duckdb.connect(database, read_only=read_only):
        use_in_every_way(database)
        assert is_locked(database)
    assert not is_locked(database)


def test_an_open_corpus_keeps_its_lock(database):
    with textcomp.Session().open(database) as corpus:
        use_in_every_way(database)
        command = [sys.executable, "-m", "textcomp", "remove", database, "a"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert "another program is using this database" in done.stderr
        assert len(corpus.query("FROM tokens")) == 8
    assert not is_locked(database)


def test_a_streamed_result_holds_no_lock(database):
    result = textcomp.sql(database, "FROM range(200000)")
    textcomp.remove(database, "a")
    assert result.first["range"].sum() == 199_999 * 100_000


def test_a_busy_file_on_windows_is_not_called_damaged(database):
    class Refusing:
        def execute(self, sql):
            raise duckdb.IOException(
                'IO Error: Cannot open file "t.duckdb": The process cannot access the file because '
                "it is being used by another process.\n\nFile is already open in python.exe (PID 1)"
            )

    with pytest.raises(textcomp.TextcompError, match="another program is using"):
        files.attach(Refusing(), database)
