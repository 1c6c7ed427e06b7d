"""No output replaces an input or a database, and a run that fails changes nothing."""

import gzip
import lzma
import shutil
from pathlib import Path

import pytest

import textcomp
from textcomp import TextcompError

PLUGIN = '''
from pathlib import Path
from typing import Annotated
import textcomp

Output = Annotated[Path, textcomp.Option(writes=True)]

def dump(source: textcomp.Corpus, *, save: Output, notes: Path | None = None) -> textcomp.Result:
    """Write the names, as a plugin's author would."""
    cache = Path(__file__).with_suffix(".cache")
    cache.write_text(cache.read_text() + "." if cache.exists() else "")
    save.write_text((notes.read_text() if notes else "") + " ".join(source.names))
    return textcomp.Result({})

@textcomp.hookimpl
def register_analyses(register):
    register(textcomp.Analysis("dump", dump))
'''


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    textcomp.add(database := tmp_path_factory.mktemp("made") / "d.duckdb", {"a": "x y", "b": "x z"})
    return database


@pytest.fixture
def folder(write, made, monkeypatch):
    files = {"t.txt": "The cat sat.\nThe dog sat.\n", "words.txt": "bat\npat\ncat\ndog\n"}
    files |= {"pool/a.txt": "The cat ran.\n", "far.txt": "A dog ran.\n", "dump.py": PLUGIN}
    monkeypatch.chdir(here := write(files | {"stops.csv": "the\n"}))
    for name in ("d.duckdb", "d.db", "d.csv"):
        shutil.copy(made, name)
    Path("pool/link.txt").symlink_to(here / "far.txt")
    Path("hard.txt").hardlink_to("t.txt")
    return here


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("lm t.txt --arpa d.duckdb", "database"),
        ("lm t.txt --arpa d.db", "database"),
        ("lm t.txt --arpa d.duckdb:mine", "database"),
        ("lm t.txt --arpa d.duckdb.wal", "database"),
        ("distances pool -o d.csv", "database"),
        ("dump pool --save d.db --plugin dump.py", "database"),
        ("lm t.txt --arpa t.txt", "inputs"),
        ("lm t.txt --arpa hard.txt", "inputs"),
        ("lm t.txt --arpa pool/../t.txt", "inputs"),
        ("select t.txt pool -o far.txt", "inputs"),
        ("distances pool --stop-words stops.csv -o stops.csv", "inputs"),
        ("dump pool --save far.txt --plugin dump.py", "inputs"),
        ("dump pool --save dump.py --plugin dump.py", "inputs"),
        ("dump pool --notes t.txt --save hard.txt --plugin dump.py", "inputs"),
        ("lm t.txt --arpa new.csv -o new.csv", "same file"),
        ("lm t.txt --arpa new.arpa --table nope", "unknown table"),
        ("lm t.txt --arpa new.arpa -o new.csv --store t.txt", "not a textcomp database"),
        ("add d.duckdb t.txt --table nope", "unknown table"),
        ("add new.duckdb t.txt --plot new.png", "no chart"),
        ("remove d.duckdb a --table nope", "unknown table"),
        ("sql d.duckdb CHECKPOINT --write --table nope", "unknown table"),
    ],
)
def test_a_refused_command_changes_nothing(cli, folder, command, cause):
    before = contents(folder)
    run = cli(*command.split())
    assert run.status and cause in run.err
    assert contents(folder) == before


def test_python_has_the_same_door(folder):
    before, session = contents(folder), textcomp.Session()
    with session.open("pool") as pool:
        attempts = [
            lambda: textcomp.lm("t.txt", arpa="t.txt"),
            lambda: textcomp.lm("t.txt", arpa="d.db"),
            lambda: textcomp.sql("t.txt", "FROM sentences").save("hard.txt"),
            lambda: session.run("lm", pool, arpa="far.txt"),
            lambda: session.run("sql", pool, "FROM sentences").save("far.txt"),
            lambda: textcomp.distances("pool").save("d.csv"),
            lambda: textcomp.run("dump", "t.txt", save="t.txt", plugins=["dump.py"]),
        ]
        for attempt in attempts:
            with pytest.raises(TextcompError, match=r"inputs|database"):
                attempt()
    assert contents(folder) == before


def test_outputs_are_checked_before_anything_is_read(cli, folder):
    assert "database" in cli("lm", "missing.txt", "--arpa", "d.db").err


def test_a_run_may_replace_its_earlier_output(cli, folder):
    for _ in range(2):
        assert cli("dump", "t.txt", "--save", "out", "--plugin", "dump.py").status == 0
        textcomp.lm("t.txt", arpa="m.arpa")
    assert (Path("out").read_text(), Path("dump.cache").read_text()) == ("t", ".")


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("xz", lzma)])
def test_an_extension_compresses(folder, ending, module):
    for name in ("m.arpa", f"m.arpa.{ending}"):
        textcomp.lm("t.txt", arpa=name).save(name.replace("arpa", "csv"))
    for name in ("m.arpa", "m.csv"):
        assert module.decompress(Path(f"{name}.{ending}").read_bytes()) == Path(name).read_bytes()
