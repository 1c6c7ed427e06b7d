import os
import subprocess
import sys

from textcomp.kernels import ahead

COUNT_MISSES = """
import textcomp
from textcomp.kernels import jit, pairs

jit.INTERPRET_BELOW = 0
textcomp.distances({"a": "x y", "b": "x z"}, threads=1)
print(len(pairs.fill_matrix.native().stats.cache_misses))
"""


def test_what_is_compiled_ahead_serves_a_real_job(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", ahead._SMALL_JOB], env=environment, check=True)
    assert subprocess.check_output([sys.executable, "-c", COUNT_MISSES], env=environment) == b"0\n"
