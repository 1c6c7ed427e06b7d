"""Writes what derives from the analyses' signatures. Run `python docs/generate.py`."""

import argparse
import ast
import importlib
import inspect
import re
import subprocess
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path
from types import ModuleType

import textcomp
from textcomp.commands.arguments import Parser, command_parser
from textcomp.commands.functions import own_parameters
from textcomp.extend.registry import BUILTIN
from textcomp.extend.signature import REQUIRED, Parameter, documentation, parameters
from textcomp.session import SETTINGS, SOURCE_KINDS

ROOT = Path(__file__).resolve().parent.parent
STUB_FILE = "textcomp/__init__.pyi"
COMMON_FROM = 3  # an argument that so many commands have is described once
INTRODUCTION = """\
# Commands

`textcomp COMMAND --help` prints the same text. `python docs/generate.py` rewrites this page.

`SOURCE` is a `.duckdb` file, or files and folders of text; `-` is standard input. The exit status
is 0, 1 for bad input or a failed gate, or 2 for bad usage. `textcomp --completion bash` (or `zsh`,
`tcsh`) prints a completion script.

Where a word could be a path or something else, it is a path if it has a slash or an extension:
write `bigram/` for a folder of that name.

Every command takes the options for [output](#output) and for
[resources and plugins](#resources-and-plugins). Where a command reads several sources, each has its
own `--corpus` and `--where`, such as `--test-corpus` and `--test-where` for `--test`.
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
    """Each command with its own arguments, and then the options that commands share, once."""
    parsers = {analysis.name: command_parser(analysis) for analysis in built_in()}
    own = {name: _own_arguments(parser) for name, parser in parsers.items()}
    uses = Counter(_entry(action) for actions in own.values() for action in actions)
    common = sorted(entry for entry, count in uses.items() if count >= COMMON_FROM)
    parts = [INTRODUCTION, *(f"- [`{a.name}`](#{a.name}): {a.summary}" for a in built_in())]
    groups = {"common arguments": common}
    for analysis in built_in():
        parser, text = parsers[analysis.name], documentation(analysis.function)
        usage = parser.format_usage().removeprefix("usage: ")
        parts += [f"\n## {analysis.name}\n\n```text\n{usage}```\n\n{text.description}\n"]
        parts.append(f"```sh\n{text.example}\n```\n")
        parts += [entry for entry in map(_entry, own[analysis.name]) if entry not in common]
        shared = [a for a in own[analysis.name] if _entry(a) in common and a.option_strings]
        flags = ", ".join(f"`{action.option_strings[-1]}`" for action in shared)
        links = [f"[{flags}](#common-arguments)"] if shared else []
        for title, actions in parser.sections.items():
            if title:
                groups[title] = max(groups.get(title, []), list(map(_entry, actions)), key=len)
            if title and not all(title in each.sections for each in parsers.values()):
                links.append(f"[{title}](#{title.replace(' ', '-')})")
        parts += [f"\nShared options: {'; '.join(links)}."] if links else []
    for title, entries in groups.items():
        parts += [f"\n## {title.capitalize()}\n", *entries]
    return "\n".join(parts) + "\n"


def _own_arguments(parser: Parser) -> list[argparse.Action]:
    """Without those that narrow a second source, which the introduction explains."""
    options = [action for action in parser.sections.get("", []) if action.option_strings]
    return parser.places + [a for a in options if not a.dest.endswith(("_corpus", "_where"))]


def _entry(action: argparse.Action) -> str:
    value = "|".join(map(str, action.choices)) if action.choices else action.metavar or ""
    spelling = f"{', '.join(action.option_strings)} {value}{'...' * (action.nargs in ('+', '*'))}"
    return f"- `{spelling.strip()}`: {str(action.help).replace('%%', '%')}"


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
        parts += [f"## {name}\n\n{_summary(module)}\n"]
        names = sorted(HOMES) if module is textcomp else module.__all__
        above = [each for each in names if module is not textcomp and _is_top_level(module, each)]
        parts += [
            f"- `{each}`: {_description(module, each)}" for each in names if each not in above
        ]
        parts += [f"- As in `textcomp`: `{'`, `'.join(above)}`."] if above else []
        parts.append("")
    return "\n".join(parts)


def _is_top_level(module: ModuleType, name: str) -> bool:
    return name in HOMES and getattr(textcomp, name) is getattr(module, name)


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
