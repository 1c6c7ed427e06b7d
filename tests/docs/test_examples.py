"""Runs each page's `bash` and `python` blocks in order, in a folder with a copy of examples/.

A Python block that starts with `# NAME.py` is saved under that name. The page's other Python
blocks are one program. `sql` blocks run on examples/texts, as the corpus `examples`.
A `text` block straight after a `bash` block is a part of what that prints.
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
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SHOWN_OUTPUT = r"^```bash\n(?:[^`].*\n)+```\n\n```text\n([^`]*)^```"
WORD = r"-?\w+(?:[.,]\d+)*%?"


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
    printed = []
    for command in shell, [sys.executable, "-c", "\n".join(program)]:
        done = subprocess.run(
            command,
            cwd=tmp_path,
            env=os.environ | {"PATH": path, "COLUMNS": "300"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr[-2000:]
        assert not re.search(r"^(Traceback|textcomp: )", done.stderr, re.M) or "||" in command[-1]
        printed += done.stdout.splitlines()
    for shown in re.findall(SHOWN_OUTPUT, page.read_text("utf-8"), re.M):
        for line in shown.splitlines():
            assert any(is_part_of(line, each) for each in printed), line


def is_part_of(shown, printed):
    """Whether a line has these words in order, since a page leaves out some columns."""
    words = iter(re.findall(WORD, printed))
    return all(word in words for word in re.findall(WORD, shown))


def test_the_queries_give_rows(tmp_path):
    database = tmp_path / "texts.duckdb"
    textcomp.add(database, ROOT / "examples/texts", corpus="examples", tag=True)
    queries = blocks(ROOT / "docs/sql.md", "sql")
    assert queries
    for query in filter(str.strip, ";".join(queries).split(";")):
        assert len(textcomp.sql(database, query).first), query


def without_code_blocks(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)


def anchors(page):
    titles = re.findall(r"^#+ (.*)", without_code_blocks(page), re.M)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", without_code_blocks(page))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_pages_that_the_code_names_exist():
    for folder in "textcomp", "plugins", "sql", "benchmarks":
        for file in *(ROOT / folder).rglob("*.py"), *(ROOT / folder).rglob("*.sql"):
            for page in re.findall(r"docs/[\w/-]+\.md", file.read_text("utf-8")):
                assert (ROOT / page).exists(), f"{file} names {page}"
