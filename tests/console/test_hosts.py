"""Signals, read-only installs and limits on virtual memory, in real processes."""

import os
import signal
import subprocess
import sys
import time

import pytest

import textcomp
from textcomp.console.progress import time_left
from textcomp.kernels.threads import thread_count

COMMAND = [sys.executable, "-m", "textcomp"]
ENDLESS = """
import textcomp

QUERY = "SELECT corpus, document, sum(n) ngram FROM tokens, range(1e13::INT8) r(n) GROUP BY ALL"

@textcomp.hookimpl
def register_features(register):
    register(textcomp.Features("endless", "", sql=QUERY))
"""


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def started(words, folder, **more):
    def default_signals():
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)

    settings = {"stderr": subprocess.PIPE, "text": True, "preexec_fn": default_signals}
    return subprocess.Popen([*COMMAND, *words.split()], cwd=folder, **settings, **more)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_during_add_leaves_nothing_behind(write, tmp_path, number):
    folder = write({"endless.py": ENDLESS, "secret.txt": "my password"})
    (scratch := tmp_path / "tmp").mkdir()
    textcomp.add(folder / "d.duckdb", {"a": "x"})
    with (folder / "secret.txt").open() as secret:
        words = "add d.duckdb - --features endless --plugin endless.py --threads 1"
        process = started(words, folder, stdin=secret, env=os.environ | {"TMPDIR": str(scratch)})
    wait_for(lambda: any(path.is_file() for path in scratch.rglob("*")))
    time.sleep(1.5)  # wherever it has got to, the outcome is the same
    process.send_signal(number)
    assert (process.communicate()[1], process.returncode) == (
        "textcomp: interrupted.\n",
        128 + number,
    )
    assert not list(scratch.iterdir())
    assert textcomp.sql(folder / "d.duckdb", "FROM documents").first["name"].tolist() == ["a"]


def test_ctrl_c_during_start_up(write):
    folder = write({"slow.py": "import time\nopen('started', 'w')\ntime.sleep(60)"})
    process = started("plugins --plugin slow.py", folder)
    wait_for((folder / "started").exists)
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == ("textcomp: interrupted.\n", 130)


def test_a_kernel_runs_where_it_cannot_be_cached():
    """Numba finds no folder for code without a file, as for a read-only install."""
    names = {}
    exec("def double(x):\n    return 2 * x", names)
    assert textcomp.kernels.compiled(names["double"])(21, work=1e9) == 42


def test_charts_under_a_limit_on_virtual_memory(write):
    folder = write({"texts/a.txt": "x y", "texts/b.txt": "x z", "texts/c.txt": "y z"})

    def limited(*words):
        shell = ["bash", "-c", 'ulimit -v 8000000; "$@"', "-", *COMMAND, "distances", "texts"]
        return subprocess.run([*shell, *words], cwd=folder, capture_output=True, text=True)

    plot, report = limited("--plot", "a.png"), limited("-o", "a.html")
    assert (plot.returncode, plot.stderr.count("\n"), "ulimit -v" in plot.stderr) == (1, 1, True)
    assert (report.returncode, report.stderr, "only tables" in report.stdout) == (0, "", True)
    assert sorted(path.name for path in folder.iterdir()) == ["a.html", "texts"]


def test_saving_keeps_the_thread_limit(tmp_path):
    textcomp.distances({"a": "x", "b": "y"}, threads=7).save(tmp_path / "a.csv")
    assert thread_count() == 7
    textcomp.Session()


def test_a_long_step_says_how_long():
    assert [time_left(1, total, 1) for total in (None, 11, 601)] == [
        "",
        "about 10 s left",
        "about 10 minutes left",
    ]
