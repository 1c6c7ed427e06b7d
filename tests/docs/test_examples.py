"""Runs each page's `bash` and `python` blocks in order, in a folder with a copy of examples/.

A Python block that starts with `# NAME.py` is saved under that name. The page's other Python
blocks are one program. `sql` blocks run on examples/texts, as the corpus `examples`.
"""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import textcomp

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(*languages):
    found = [page for page in PAGES if any(blocks(page, language) for language in languages)]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


@pages_with("bash", "python")
def test_the_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    program = []
    for block in blocks(page, "python"):
        if name := re.match(r"# (\w+\.py)\n", block):
            (tmp_path / name[1]).write_text(block, "utf-8")
        else:
            program.append(block)
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    # `head` closes its pipe early, so a pipeline's status is that of its last command.
    shell = ["bash", "-exc", "\n".join(blocks(page, "bash"))]
    for command in shell, [sys.executable, "-c", "\n".join(program)]:
        done = subprocess.run(
            command,
            cwd=tmp_path,
            env=os.environ | {"PATH": path},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr[-2000:]
        assert not re.search(r"^(Traceback|textcomp: )", done.stderr, re.M) or "||" in command[-1]


def test_the_queries_give_rows(tmp_path):
    database = tmp_path / "texts.duckdb"
    textcomp.add(database, ROOT / "examples/texts", corpus="examples", tag=True)
    queries = blocks(ROOT / "docs/sql.md", "sql")
    assert queries
    for query in filter(str.strip, ";".join(queries).split(";")):
        assert len(textcomp.sql(database, query).first), query


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
        assert (page.parent / target).exists(), target
