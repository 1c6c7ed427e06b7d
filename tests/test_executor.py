"""Processes, and a real Dask scheduler with two workers on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

import textcomp

# Its reader kills the first worker that meets `fatal.shout`.
PLUGIN = """
import os, pathlib, signal, textcomp

def read(source):
    flag = pathlib.Path(__file__).with_name("killed")
    if source.name == "fatal" and not flag.exists():
        flag.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    yield textcomp.Document(source.name, source.text().replace("!", " loud "))

@textcomp.hookimpl
def register_readers(register):
    register(textcomp.Reader("shout", "", read=read, extensions=[".shout"]))

@textcomp.hookimpl
def register_measures(register):
    register(textcomp.Measure("cubic", "", term=lambda p, q: abs(p - q) ** 3))
"""


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    pytest.importorskip("distributed")
    folder = tmp_path_factory.mktemp("dask")
    dask, file = Path(sys.executable).with_name("dask"), folder / "scheduler.json"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common += ["--scheduler-file", file]
    worker = [dask, "worker", *common, "--nthreads", "1", "--no-nanny"]
    processes = [
        subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
        for command in ([dask, "scheduler", *common, "--port", "0"], worker, worker)
    ]
    try:
        deadline = time.monotonic() + 120
        while not (file.exists() and file.read_text().strip().endswith("}")):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        address = json.loads(file.read_text())["address"]
        with sys.modules["distributed"].Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture
def plugin(tmp_path):
    (tmp_path / "plugin.py").write_text(PLUGIN)
    return tmp_path / "plugin.py"


def test_neighbours_on_workers_equal_local_ones(scheduler, plugin, examples):
    options = {"metric": "bigram:cubic", "plugins": [plugin], "k": 3}
    there = textcomp.nearest(examples / "texts", scheduler=scheduler, **options).first
    here = textcomp.nearest(examples / "texts", **options).first
    assert there["neighbour"].tolist() == here["neighbour"].tolist()
    assert there["distance"] == pytest.approx(here["distance"])


def test_a_workers_error_reaches_the_user(scheduler, write, cli, tmp_path):
    folder = write({"bad.jsonl": '{"text": "x"}\n{broken'})
    run = cli("add", tmp_path / "t.duckdb", folder, "--scheduler", scheduler)
    assert (run.status, "bad.jsonl:2" in run.err) == (1, True)
    assert not list(tmp_path.glob("*.duckdb")) + list(tmp_path.glob(".textcomp*"))


def test_a_killed_worker_loses_nothing_and_counts_nothing_twice(
    scheduler, plugin, write, zipf_texts, tmp_path
):
    texts = {f"g/{name}.txt": text for name, text in zipf_texts(9).items()}
    tables = {f"{name}.csv": f"id,text,year\n1,The {name} ran.,1990\n" for name in ("cat", "zoo")}
    folder = write(
        texts | tables | {"fatal.shout": "stop! now", "tree.ptb": "(S (NP (NN it)) (VP (VBZ is)))"}
    )
    seen = []
    for name, address in (("cluster", scheduler), ("local", None)):
        database = tmp_path / f"{name}.duckdb"
        textcomp.add(database, {"earlier": "zebra w1 w2"})
        more = {"tag": True, "features": ["pos-bigram", "char-2", "rule"], "plugins": [plugin]}
        textcomp.add(database, folder, scheduler=address, **more)
        assert (tmp_path / "killed").exists()
        views = ("documents", "sentences", "tokens", "ngrams")
        seen.append([textcomp.sql(database, f"FROM {v} ORDER BY ALL").first.rows() for v in views])
    assert seen[0] == seen[1]
    assert len(seen[0][0]) == 14


def test_a_missing_scheduler_is_a_clear_error(cli, examples, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("textcomp.executor.CONNECT_TIMEOUT", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        run = cli("list", examples / "texts", "--scheduler", f"127.0.0.1:{unused.getsockname()[1]}")
    assert (run.status, "no Dask scheduler" in run.err) == (1, True)


def test_long_work_that_holds_the_gil_moves_to_processes(monkeypatch):
    monkeypatch.setattr("textcomp.executor.PROCESSES_AFTER", 0)
    found = list(
        textcomp.Session(threads=2).runtime.map(lambda n: (n * n, os.getpid()), range(6), True)
    )
    assert [square for square, _ in found] == [0, 1, 4, 9, 16, 25]
    assert found[0][1] == os.getpid() != found[-1][1]
