"""Compiles the pair loops on a spare core, while the first large job is still reading its texts."""

import subprocess
import sys
import threading

from textcomp.kernels.threads import thread_count

_SMALL_JOB = """
import numpy as np
from textcomp.kernels import counts, jit, measure, space

jit.INTERPRET_BELOW = 0
rows, columns = np.array([[0, 0, 1], [0, 1, 1]], np.int32)
table = counts.Counts((2, 2), rows, columns, np.ones(3, np.int32), list)
space.Space(table, measure.Measure("euclidean", "")).condensed()
"""


def compile_pair_loops() -> None:
    """Numba compiles one function at a time, so another process fills its cache."""
    if thread_count() > 1:
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        command = [sys.executable, "-P", "-c", _SMALL_JOB]
        threading.Thread(target=subprocess.run, args=[command], kwargs=quiet, daemon=True).start()
