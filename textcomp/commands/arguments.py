"""Derives each command's arguments and help from its analysis."""

import argparse
import math
import sys
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from textcomp.errors import UsageError, blame
from textcomp.export.options import OutputOptions
from textcomp.extend.registry import BUILTIN, Registry
from textcomp.extend.signature import REQUIRED, Analysis, Parameter, documentation, parameters
from textcomp.options import option_path
from textcomp.reading.options import ReadOptions
from textcomp.resources import Resources
from textcomp.session import SOURCE_KINDS, Session, main_source, narrowers
from textcomp.text.options import TextOptions

DESCRIPTION = """\
Compare texts, choose training text and predict how hard a vocabulary is to
recognise. Start with `textcomp compare FOLDER` or `textcomp vocab WORDS.txt`.
`textcomp COMMAND --help` has each command's options and an example."""
HELP_WIDTH = 79
METAVARS = {int: "N", float: "X", Path: "FILE", **dict.fromkeys(SOURCE_KINDS, "SOURCE")}


class Parser(argparse.ArgumentParser):
    """A parser that lists its arguments by section. The command's own have the title ""."""

    def __init__(self, **settings: Any) -> None:
        look = argparse.RawDescriptionHelpFormatter
        super().__init__(formatter_class=look, allow_abbrev=False, **settings)
        self.sections: dict[str, list[argparse.Action]] = {}
        self.places: list[argparse.Action] = []
        self.flags: dict[str, argparse.Action] = {}
        self.list_ends: dict[str, Callable[..., int]] = {}  # by flag
        self._groups: dict[str, Any] = {"": self}

    def add(self, section: str, *names: str, **settings: Any) -> None:
        if section not in self._groups:
            self._groups[section] = self.add_argument_group(section)
        action = self._groups[section].add_argument(*names, **settings)
        self.sections.setdefault(section, []).append(action)
        self.flags |= dict.fromkeys(action.option_strings, action)
        if not action.option_strings:
            self.places.append(action)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. See `{self.prog} --help`.")


def top_parser(registry: Registry, *, in_full: bool = False) -> Parser:
    """The list of commands; `in_full`, with all their options, as shell completion needs."""
    description = f"{DESCRIPTION}\n\n{_command_list(registry)}"
    parser = Parser(prog="textcomp", usage="textcomp COMMAND [options]", description=description)
    parser.add_argument("--version", action="store_true", help="Print the version.")
    parser.add_argument(
        "--completion", choices=["bash", "zsh", "tcsh"], help="Print a shell's completion script."
    )
    _add_plugin_option(parser)
    commands = parser.add_subparsers(prog="textcomp", help=None if in_full else argparse.SUPPRESS)
    for analysis in registry.all("analysis") if in_full else ():
        parents, summary = [command_parser(analysis)], _literal(analysis.summary)
        commands.add_parser(analysis.name, help=summary, parents=parents, add_help=False)
    return parser


def _command_list(registry: Registry) -> str:
    """Built-in commands stand under the question that their package's docstring asks."""
    topics: dict[str, list[str]] = {}
    for analysis in sorted(
        registry.all("analysis"), key=lambda each: (_topic(registry, each), each.name)
    ):
        indents: Any = {"initial_indent": f"  {analysis.name:<11} ", "subsequent_indent": " " * 14}
        lines = topics.setdefault(_topic(registry, analysis)[1], [])
        lines.append(textwrap.fill(analysis.summary, HELP_WIDTH, **indents))
    return "\n\n".join("\n".join([topic, *lines]) for topic, lines in topics.items())


def _topic(registry: Registry, analysis: Analysis) -> tuple[float, str]:
    if registry.origin("analysis", analysis.name) != BUILTIN:
        return math.inf, "From plugins"
    package = sys.modules[analysis.function.__module__.rpartition(".")[0]]
    return package.HELP_ORDER, (package.__doc__ or "").rstrip(".")


def reads_texts(declared: list[Parameter]) -> bool:
    return any(
        p.kind in SOURCE_KINDS or (p.kind is Path and p.many and p.positional) for p in declared
    )


def command_parser(analysis: Analysis) -> Parser:
    with blame(analysis.name):
        text = documentation(analysis.function)
    example = textwrap.indent(text.example, "  ")
    description = text.description + (f"\n\nexample:\n{example}" if example else "")
    parser = Parser(prog=f"textcomp {analysis.name}", description=description)
    with blame(analysis.name):
        declared = [p for p in parameters(analysis.function) if p.kind is not Session]
        for parameter in declared:
            for each in parameters(parameter.kind) if parameter.is_group else [parameter]:
                _add(parser, each, each.many or each is main_source(declared))
            if parameter.kind in SOURCE_KINDS:
                for each in narrowers(parameter, declared):
                    _add(parser, each, each.many)
        _add_group(parser, "output", OutputOptions)
        if reads_texts(declared):
            _add_group(parser, "reading", ReadOptions)
            _add_group(parser, "words and sentences", TextOptions)
        _add_group(parser, "resources and plugins", Resources)
        _add_plugin_option(parser, "resources and plugins")
    parser.usage = " ".join(["%(prog)s", *map(_place, parser.places), "[options]"])
    return parser


def _add(parser: Parser, parameter: Parameter, many: bool, section: str = "") -> None:
    kind, default = parameter.kind, parameter.default
    is_quiet = default in (REQUIRED, None, (), "") or kind is bool or "default" in parameter.help
    shown = " ".join(map(str, default)) if isinstance(default, tuple | list) else default
    help_text = parameter.help if is_quiet else f"{parameter.help[:-1]} (default: {shown})."
    settings: dict[str, Any] = {"help": _literal(help_text)}
    if kind is bool:
        settings["action"] = argparse.BooleanOptionalAction if default else "store_true"
    else:
        settings["type"] = Path if kind in SOURCE_KINDS else kind
        if parameter.is_path_option:
            settings["type"] = option_path
        settings["choices"] = parameter.choices
        usual = None if parameter.positional else METAVARS.get(kind)
        metavar = parameter.option.metavar or usual or parameter.stem.upper()
        settings["metavar"] = None if parameter.choices else metavar
    if parameter.positional:
        optional = default is not REQUIRED
        nargs = ("*" if optional else "+") if many else ("?" if optional else None)
        parser.add(section, parameter.name, nargs=nargs, default=None, **settings)
    else:
        long = parameter.option.flag or "--" + parameter.stem
        flags = dict.fromkeys(filter(None, [parameter.option.short, long]))
        if parameter.option.repeats:
            settings.update(action="append")
        elif many or kind in SOURCE_KINDS:
            settings.update(nargs="+", action="extend")
            parser.list_ends |= dict.fromkeys(flags if kind is str else (), parameter.option.ends)
        required = default is REQUIRED
        parser.add(
            section, *flags, dest=parameter.name, default=None, required=required, **settings
        )


def _add_group(parser: Parser, title: str, options: type) -> None:
    """Add shared options, except those whose name the analysis uses for its own purpose."""
    taken = {action.dest for actions in parser.sections.values() for action in actions}
    for field in parameters(options):
        if field.name not in taken and "--" + field.stem not in parser.flags:
            _add(parser, field, field.many, title)


def _add_plugin_option(parser: Parser, section: str = "") -> None:
    about = "Load this Python file; repeatable."
    parser.add(section, "--plugin", action="append", metavar="FILE", help=about)


def _place(action: argparse.Action) -> str:
    shapes = {"+": "{}...", "*": "[{}...]", "?": "[{}]"}
    return shapes.get(str(action.nargs), "{}").format(action.metavar or action.dest.upper())


def _literal(text: str) -> str:
    return text.replace("%", "%%")
