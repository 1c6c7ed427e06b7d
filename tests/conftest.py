"""Fixtures for the whole suite."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parent.parent
NO_CORPORA = "needs ../shared"
SKIPPED = "textcomp/skipped"


def pytest_addoption(parser):
    about = "Run the tests that the last run skipped for lack of an oracle. None may skip again."
    parser.addoption("--oracles", action="store_true", help=about)


def lacks_oracle(report):
    return report.skipped and NO_CORPORA not in str(report.longrepr)


def pytest_terminal_summary(terminalreporter, config):
    if hasattr(config, "cache") and not config.option.oracles:
        reports = filter(lacks_oracle, terminalreporter.stats.get("skipped", []))
        config.cache.set(SKIPPED, [report.nodeid for report in reports])


def pytest_collection_modifyitems(config, items):
    if config.option.oracles:
        skipped = set(config.cache.get(SKIPPED, []))
        items[:] = [item for item in items if {item.nodeid, item.location[0]} & skipped]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if item.config.option.oracles and lacks_oracle(report):
        report.outcome = "failed"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if collector.config.option.oracles and lacks_oracle(report):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora and cases beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip(NO_CORPORA)
    return folder


@pytest.fixture(scope="session")
def data(shared):
    return shared / "data"


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture(scope="session")
def cli():
    """Run a command in this process: `cli("distances", folder, "--format", "json").json`."""
    from textcomp.console.main import main

    def run(*arguments):
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            status = main([str(argument) for argument in arguments])
        return Run(status, out.getvalue(), err.getvalue())

    return run


@pytest.fixture
def write(tmp_path):
    """Write files into a fresh folder, `write({"a.txt": "text"})`, and return the folder."""

    def write_files(files, folder="texts"):
        for name, content in files.items():
            path = tmp_path / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / folder

    return write_files


@pytest.fixture(params=["interpreted", "compiled"])
def either_mode(request, monkeypatch):
    """Run a test twice: with every kernel as plain Python, and with every kernel compiled."""
    from textcomp.kernels.jit import Kernel

    def call(kernel, *arguments, work):
        if request.param == "compiled":
            return kernel.native()(*arguments)
        with np.errstate(all="ignore"):
            return kernel.function(*arguments)

    monkeypatch.setattr(Kernel, "__call__", call)


@pytest.fixture(scope="session")
def counts_of():
    """Turn a dense matrix into `Counts`, with its entries shuffled."""
    from textcomp import Counts

    def convert(matrix):
        entries = np.random.default_rng(0).permutation(np.argwhere(matrix)).astype(np.int32)
        rows, columns = entries.T.copy()
        values = matrix[rows, columns].astype(np.int32)
        return Counts(matrix.shape, rows, columns, values, lambda c: [f"w{n}" for n in c])

    return convert


@pytest.fixture(scope="session")
def zipf_texts():
    """Seeded texts of uneven length, as a dictionary from name to text."""

    def make(count, seed=0, longest=120):
        random = np.random.default_rng(seed)

        def text(topic):
            ranks = random.zipf(1.5, random.integers(longest // 4, longest)) % 300
            words = [f"w{rank + topic * (rank > 2)}" for rank in ranks]
            return " ".join(word + "." * (n % 9 == 8) for n, word in enumerate(words))

        return {f"t{n:04}": text(n % 3) for n in range(count)}

    return make
