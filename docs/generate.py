"""Writes what derives from the analyses' signatures. Run `python docs/generate.py`."""

import argparse
import ast
import importlib
import inspect
import re
import subprocess
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from types import ModuleType

import textcomp
from textcomp.commands.arguments import command_parser
from textcomp.commands.functions import own_parameters
from textcomp.extend.registry import BUILTIN
from textcomp.extend.signature import REQUIRED, Parameter, documentation, parameters
from textcomp.session import SETTINGS, SOURCE_KINDS

ROOT = Path(__file__).resolve().parent.parent
STUB_FILE = "textcomp/__init__.pyi"
INTRODUCTION = """\
# Commands

`textcomp COMMAND --help` prints the same text. `python docs/generate.py` rewrites this page.

`SOURCE` is a `.duckdb` file, or files and folders of text; `-` is standard input. The exit status
is 0, 1 for bad input or a failed gate, or 2 for bad usage. `textcomp --completion bash` (or `zsh`,
`tcsh`) prints a completion script.

A command line means the same whatever files exist. Where a word could be a path or something else,
it is a path if it has a slash or an extension: write `bigram/` for a folder of that name.
"""
API_INTRODUCTION = """\
# Public modules

Programs and plugins may import these names. Everything else is internal. `help(name)` has the
details, and `python docs/generate.py` rewrites this page. The [commands](commands.md) are also
functions of `textcomp`.
"""
PUBLIC_MODULES = (
    "errors",
    "ragged",
    "runtime",
    "findings",
    "safety",
    "kernels",
    "extend",
    "text",
    "reading",
    "tables",
    "store",
    "statistics",
    "language_models",
    "grammars",
    "selection",
    "phonetics",
    "vocabularies",
    "matching",
    "speech",
    "export",
)
HOMES = textcomp._HOMES
STUB = '''\
"""The names and built-in commands of the top level. Written by `python docs/generate.py`."""

from collections.abc import Sequence
from os import PathLike
from types import ModuleType
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

{names}

_Path: TypeAlias = str | PathLike[str]
_Source: TypeAlias = Any  # paths, an open Corpus, strings by name or a data frame
'''


def built_in() -> list[textcomp.Analysis]:
    registry = textcomp.Session().registry
    found = [a for a in registry.all("analysis") if registry.origin("analysis", a.name) == BUILTIN]
    return sorted(found, key=lambda analysis: analysis.name)


def commands_page() -> str:
    parts = [INTRODUCTION, "| Command | Does |\n| --- | --- |"]
    parts += [f"| [`{a.name}`](#{a.name}) | {_cell(a.summary)} |" for a in built_in()]
    shared: dict[str, list[argparse.Action]] = {}
    for analysis in built_in():
        parser, text = command_parser(analysis), documentation(analysis.function)
        groups = {title: actions for title, actions in parser.sections.items() if title}
        options = [action for action in parser.sections.get("", []) if action.option_strings]
        usage = parser.format_usage().removeprefix("usage: ")
        parts += [f"\n## {analysis.name}\n\n```text\n{usage}```\n\n{text.description}\n"]
        parts += [
            f"```sh\n{text.example}\n```\n",
            *_rows(parser.places + options),
        ]
        links = ", ".join(f"[{title}](#{title.replace(' ', '-')})" for title in groups)
        parts.append(f"\nShared options: {links}.")
        for title, actions in groups.items():
            shared[title] = max(shared.get(title, []), actions, key=len)
    for title, actions in shared.items():
        parts += [f"\n## {title.capitalize()}\n", *_rows(actions)]
    return "\n".join(parts) + "\n"


def _rows(actions: list[argparse.Action]) -> Iterator[str]:
    yield "| Argument | Meaning |\n| --- | --- |"
    for action in actions:
        value = "|".join(map(str, action.choices)) if action.choices else action.metavar or ""
        spelling = (
            f"{', '.join(action.option_strings)} {value}{'...' * (action.nargs in ('+', '*'))}"
        )
        yield f"| `{_cell(spelling.strip())}` | {_cell(str(action.help).replace('%%', '%'))} |"


def _cell(text: str) -> str:
    return text.replace("|", "\\|")


def stub() -> str:
    settings = {field.name: _type(field) for group in SETTINGS for field in parameters(group)}
    settings["plugins"] = "Sequence[_Path | ModuleType]"
    names = [f"from {home} import {name} as {name}" for name, home in HOMES.items()]
    parts = [STUB.format(names="\n".join(names)), _typed_dict("_Settings", settings)]
    for analysis in built_in():
        own, rest = own_parameters(analysis), "_Settings"
        keywords = [_declaration(p) for p in own if not p.positional]
        if clashes := settings.keys() & {p.name for p in own}:
            rest = f"_{analysis.name.capitalize()}Settings"
            parts.append(_typed_dict(rest, {n: t for n, t in settings.items() if n not in clashes}))
        listed = [_declaration(p) for p in own if p.positional] + ["*"] * bool(keywords) + keywords
        signature = ", ".join([*listed, f"**settings: Unpack[{rest}]"])
        parts.append(f'def {analysis.name}({signature}) -> Result:\n    """{analysis.summary}"""\n')
    return "\n".join(parts)


def api_page() -> str:
    parts = [API_INTRODUCTION]
    for name in ["textcomp", *(f"textcomp.{module}" for module in PUBLIC_MODULES)]:
        module = importlib.import_module(name)
        parts += [f"## {name}\n\n{_summary(module)}\n", "| Name | Is |\n| --- | --- |"]
        names = sorted(HOMES) if module is textcomp else module.__all__
        parts += [f"| `{each}` | {_cell(_description(module, each))} |" for each in names]
        parts.append("")
    return "\n".join(parts)


def _summary(value: object) -> str:
    """The first line of a docstring."""
    return (value.__doc__ or "").strip().partition("\n")[0]


def _description(module: ModuleType, name: str) -> str:
    """The summary of a class or function, or of the string that follows another name's value."""
    value = inspect.unwrap(getattr(module, name))
    if inspect.isclass(value) or inspect.isroutine(value):
        return _summary(value)
    if module is textcomp:
        return _description(importlib.import_module(HOMES[name]), name)
    for node, following in pairwise([*ast.parse(inspect.getsource(module)).body, None]):
        if isinstance(node, ast.ImportFrom) and name in [alias.name for alias in node.names]:
            return _description(importlib.import_module(node.module), name)
        if re.match(rf"{name}\b", ast.unparse(node)) and isinstance(following, ast.Expr):
            return following.value.value.partition("\n")[0]
    return ""


def _typed_dict(name: str, fields: dict[str, str]) -> str:
    lines = "".join(f"    {field}: {kind}\n" for field, kind in fields.items())
    return f"class {name}(TypedDict, total=False):\n{lines}"


def _declaration(parameter: Parameter) -> str:
    return f"{parameter.name}: {_type(parameter)}{' = ...' * (parameter.default is not REQUIRED)}"


def _type(parameter: Parameter) -> str:
    if parameter.kind in SOURCE_KINDS or (parameter.kind is Path and parameter.many):
        return "_Source"
    kind = "_Path" if parameter.kind is Path else parameter.kind.__name__
    kind = f"Literal{list(parameter.choices)}" if parameter.choices else kind
    return kind + f" | Sequence[{kind}]" * parameter.many + " | None" * (parameter.default is None)


def generated() -> dict[Path, str]:
    pages = {"docs/commands.md": commands_page, "docs/api.md": api_page, STUB_FILE: stub}
    return {ROOT / name: write() for name, write in pages.items()}


if __name__ == "__main__":
    for path, content in generated().items():
        path.write_text(content, "utf-8")
    subprocess.run([sys.executable, "-m", "ruff", "format", "-q", ROOT / STUB_FILE], check=True)
