import subprocess
import sys

import pytest

PLUGIN = """
import textcomp

def tag(words, sentences):
    from rules import inner

@textcomp.hookimpl
def register_taggers(register):
    register(textcomp.Tagger("mine", "", tag=tag))
"""
PRINT = "import textcomp; print(textcomp.Session(['plugin.py']).registry.version('tagger', 'mine'))"


@pytest.mark.parametrize("edited", ["plugin.py", "rules/inner.py", "rules/deep.py", "unused.py"])
def test_a_version_follows_what_a_plugin_imports(write, edited):
    files = {"plugin.py": PLUGIN, "rules/__init__.py": "", "rules/inner.py": "from . import deep\n"}
    folder = write(files | {"rules/deep.py": "import numpy\n", "unused.py": ""})

    def version():
        return subprocess.check_output([sys.executable, "-c", PRINT], cwd=folder)

    before = version()
    with (folder / edited).open("a") as file:
        file.write("CHANGED = 1\n")
    assert (version() != before) == (edited != "unused.py")
