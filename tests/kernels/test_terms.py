"""A plugin's term in the compiled loops, which numba keeps on disk."""

import subprocess
import sys

PLUGIN = """
import textcomp

@textcomp.hookimpl
def register_measures(register):
    register(textcomp.Measure("cubic", "", term=lambda p, q: abs(p - q) ** 3))
"""
PROGRAM = """
import sys, textcomp.kernels.jit
textcomp.kernels.jit.INTERPRET_BELOW = 0
texts = {"a": "x x y y", "b": "x x x x"}
found = textcomp.nearest(texts, metric="word:cubic", plugins=sys.argv[1:])
print(found.first["distance"][0])
"""


def test_a_plugin_file_that_has_moved_still_works(tmp_path):
    for name in ("here.py", "there.py"):
        (plugin := tmp_path / name).write_text(PLUGIN)
        printed = subprocess.check_output([sys.executable, "-c", PROGRAM, plugin], text=True)
        assert float(printed) == 2 * 0.5**3
        plugin.unlink()
