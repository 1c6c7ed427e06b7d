"""Database files: locks, kills and full disks."""

import resource
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import duckdb
import pytest

import textcomp

COMMAND = [sys.executable, "-m", "textcomp"]

# Stops for good at the start of a step of `add`, after saying so in a file.
STALL = """
import pathlib, time
from textcomp.store.engine.database import Database
execute = Database.execute

def stalling(self, sql, parameters=None):
    execute(self, sql, parameters)
    if {step!r} in sql:
        pathlib.Path({flag!r}).touch()
        time.sleep(60)

Database.execute = stalling
"""


@pytest.fixture
def database(tmp_path):
    textcomp.add(tmp_path / "t.duckdb", {"a": "a b a c.", "b": "a b b d."}, corpus="first")
    return tmp_path / "t.duckdb"


def everything(database):
    with textcomp.Session().open(database) as corpus:
        views = ("documents", "sentences", "tokens", "ngrams")
        return [corpus.query(f"FROM {view} ORDER BY ALL").rows() for view in views]


def stalled_add(database, folder, step):
    flag, plugin = database.with_name("flag"), database.with_name("stall.py")
    plugin.write_text(STALL.format(step=step, flag=str(flag)))
    command = [*COMMAND, "add", database, folder, "--plugin", plugin]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed)
    while not flag.exists():
        assert process.poll() is None
        time.sleep(0.02)
    return process


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.parametrize("step", ["INSERT INTO store.sentences", "INSERT INTO store.counts_1"])
def test_a_stopped_add_changes_nothing_and_can_be_run_again(stop, step, database, examples):
    before = everything(database)
    process = stalled_add(database, examples / "texts", step)
    process.send_signal(stop)
    assert "Traceback" not in process.communicate()[1]
    assert everything(database) == before
    assert textcomp.add(database, examples / "texts")["corpora"]["documents"].tolist() == [2, 9]


def test_a_kill_at_any_moment_leaves_all_or_nothing(database, write, zipf_texts):
    """The kill comes just after the commit. One during it leaves only the start of the log."""
    folder = write({f"{name}.txt": text for name, text in zipf_texts(40).items()})
    before, log = everything(database), Path(f"{database}.wal")
    shutil.copy(database, finished := database.with_name("finished.duckdb"))
    textcomp.add(finished, folder)
    process = stalled_add(database, folder, "COMMIT")
    process.kill()
    process.communicate()
    stored, logged = database.read_bytes(), log.read_bytes()
    assert everything(database) == everything(finished) != before
    for length in (0, 9, len(logged) // 3, len(logged) // 2, len(logged) - 1):
        database.write_bytes(stored)
        log.write_bytes(logged[:length])
        assert everything(database) == before
    textcomp.add(database, folder)
    assert everything(database) == everything(finished)


def test_a_full_disk_changes_nothing(database, write):
    folder = write({"big.txt": " ".join(f"w{n * 7919:x}." for n in range(300_000))})
    before, limit = everything(database), database.stat().st_size + 300_000

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    command = [*COMMAND, "add", database, folder]
    done = subprocess.run(command, preexec_fn=fill_disk, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1
    assert "disk" in done.stderr
    assert everything(database) == before


def test_bad_input_changes_nothing_and_makes_no_file(database, write, cli):
    folder = write({"good.txt": "fine", "z.jsonl": '{"text": "x"}\n{broken'})
    before = everything(database)
    for path in (database, database.with_name("new.duckdb")):
        assert cli("add", path, folder).status == 1
        assert cli("add", path, folder / "good.txt", "--features", "nope").status == 1
    assert everything(database) == before
    assert [path.name for path in database.parent.glob("*.duckdb*")] == ["t.duckdb"]


def test_a_second_writer_is_told(database, examples, cli):
    process = stalled_add(database, examples / "texts", "INSERT INTO store.sentences")
    runs = [cli("add", database, examples / "texts"), cli("list", database)]
    process.kill()
    process.communicate()
    assert all("another program is using this database" in run.err for run in runs)


def test_readers_share_a_read_only_file(database):
    database.chmod(0o444)
    before = database.read_bytes()
    with textcomp.Session().open(database) as corpus:
        done = subprocess.run([*COMMAND, "distances", database, "-m", "pos"], check=False)
        assert (done.returncode, corpus.names) == (0, ["a", "b"])
    assert database.read_bytes() == before


def test_a_database_that_is_not_ours_is_never_altered(tmp_path, cli, examples):
    theirs, text = tmp_path / "theirs.duckdb", tmp_path / "notes.duckdb"
    with duckdb.connect(theirs) as client:
        client.execute("CREATE TABLE documents AS SELECT 1 AS x")
    text.write_text("not a database")
    for path in (theirs, text):
        before = path.read_bytes()
        for words in (
            ["add", path, examples / "texts"],
            ["sql", path, "DROP TABLE documents", "--write"],
        ):
            assert "not a textcomp database" in cli(*words).err
        assert path.read_bytes() == before


def test_a_damaged_file_is_named(database, cli):
    database.write_bytes(database.read_bytes()[:20_000])
    run = cli("list", database)
    assert (run.status, run.err.count("\n")) == (1, 1)
    assert str(database) in run.err
