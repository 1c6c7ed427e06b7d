"""The pages and stubs that derive from the code are up to date."""

import ast
import re
import runpy
from pathlib import Path

import pytest

from textcomp.extend.signature import documentation, parameters
from textcomp.session import Session

ROOT = Path(__file__).resolve().parents[2]
generate = runpy.run_path(str(ROOT / "docs/generate.py"))
STALE = "run: python docs/generate.py"


def test_every_public_name_is_described():
    page = (ROOT / "docs/api.md").read_text("utf-8")
    assert "\n- `Corpus`: " in page
    assert not re.findall(r"^- `(\w+)`: (?:\1\(.*)?$", page, re.M)


def test_the_commands_page_matches_the_help():
    assert (ROOT / "docs/commands.md").read_text("utf-8") == generate["commands_page"](), STALE


@pytest.mark.parametrize("analysis", generate["built_in"](), ids=lambda analysis: analysis.name)
def test_the_commands_page_has_every_option(analysis):
    page = (ROOT / "docs/commands.md").read_text("utf-8")
    section = page.partition(f"\n## {analysis.name}\n")[2].partition("\n## ")[0]
    for action in generate["command_parser"](analysis).sections.get("", []):
        for flag in action.option_strings[-1:]:
            is_narrower = flag not in ("--corpus", "--where") and flag.endswith(
                ("-corpus", "-where")
            )
            assert is_narrower or re.search(rf"{flag}[ `]", section), flag


def test_the_stub_matches_the_signatures():
    kept = ast.parse((ROOT / "textcomp/__init__.pyi").read_text("utf-8"))
    assert ast.unparse(kept) == ast.unparse(ast.parse(generate["stub"]())), STALE


@pytest.mark.parametrize("analysis", generate["built_in"](), ids=lambda analysis: analysis.name)
def test_every_command_has_an_example_and_help_for_each_argument(analysis):
    assert f"textcomp {analysis.name}" in documentation(analysis.function).example
    for parameter in parameters(analysis.function):
        for each in parameters(parameter.kind) if parameter.is_group else [parameter]:
            assert each.help or each.kind is Session, each.name
