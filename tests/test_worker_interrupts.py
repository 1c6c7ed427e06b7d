"""Ctrl-C reaches worker processes too, even while Python is still starting in them."""

import os
import subprocess
import sys

PROGRAM = """
from textcomp import Session, executor

executor.PROCESSES_AFTER, executor.thread_count = -1, lambda: 2
print(*executor.map_locally(abs, [-1, -2], lambda item: True, Session().runtime.registry))
"""
INTERRUPT_AT_START = """
import os, signal, sys

if any(word.startswith("LokyProcess") for word in sys.orig_argv):
    os.kill(os.getpid(), signal.SIGINT)
"""


def test_a_starting_worker_prints_no_traceback(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(INTERRUPT_AT_START)
    places = os.pathsep.join([str(tmp_path), *sys.path])
    run = subprocess.run(
        [sys.executable, "-c", PROGRAM],
        env=os.environ | {"PYTHONPATH": places},
        capture_output=True,
        text=True,
        check=False,
    )
    assert (run.stdout, run.stderr) == ("1 2\n", "")
