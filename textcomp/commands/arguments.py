"""Derives each command's arguments and help from its analysis."""

import argparse
import difflib
import math
import sys
import textwrap
from itertools import pairwise
from os.path import lexists
from pathlib import Path
from typing import Any, NoReturn

from textcomp.errors import UsageError, blame
from textcomp.export.options import OutputOptions
from textcomp.extend.registry import BUILTIN, Registry
from textcomp.extend.signature import REQUIRED, Parameter, documentation, parameters
from textcomp.extend.specs import Analysis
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
    def __init__(self, **settings: Any) -> None:
        look = argparse.RawDescriptionHelpFormatter
        super().__init__(formatter_class=look, allow_abbrev=False, **settings)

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
        _add_plugin_option(_add_group(parser, "resources and plugins", Resources))
    places = [_place(action) for action in parser._actions if not action.option_strings]
    parser.usage = " ".join(["%(prog)s", *places, "[options]"])
    return parser


def parse(parser: Parser, words: list[str]) -> dict[str, Any]:
    """The arguments that were given, by parameter name."""
    namespace, extra = parser.parse_known_intermixed_args(_ended_lists(parser, words))
    for word in extra:
        close = difflib.get_close_matches(word.partition("=")[0], parser._option_string_actions, 1)
        if word.startswith("-") and close:
            raise UsageError(f"unknown option '{word}'. Did you mean '{close[0]}'?")
        parser.error(f"unexpected '{word}'")
    given = {name: value for name, value in vars(namespace).items() if value not in (None, [])}
    # In `SOURCE... [QUERY]` the list takes every word. The last is the query unless it is a path.
    for paths, text in pairwise(action for action in parser._actions if not action.option_strings):
        listed = given.get(paths.dest, [])
        if paths.nargs == "+" and text.nargs == "?" and listed[1:] and not lexists(listed[-1]):
            last = listed.pop()
            given[text.dest] = next(word for word in words if Path(word) == last)
    return given


def _ended_lists(parser: Parser, words: list[str]) -> list[str]:
    """Let `-m word bigram texts/` work: a path ends an option's list of names."""
    spelt: list[str] = []
    flag, has_path = None, False
    for before, word in pairwise(["", *words]):
        if word.startswith("-") and word != "-":
            action = parser._option_string_actions.get(word)
            flag = word if action and action.nargs == "+" and action.type is str else None
        elif flag and before != flag and _is_path(word, is_first=not has_path):
            # An option takes no more words after a value that is joined to it.
            spelt[-1], flag = f"{flag}={spelt[-1]}", None
            if spelt[-2] in parser._option_string_actions:
                del spelt[-2]
        has_path = has_path or (flag is None and lexists(word))
        spelt.append(word)
    return spelt


def _is_path(word: str, is_first: bool) -> bool:
    """A bare name could be a metric or a folder. It is a path only if none has been given."""
    return word == "-" or (
        lexists(word) and (is_first or not word.replace("-", "_").isidentifier())
    )


def _add(parser: Any, parameter: Parameter, many: bool) -> None:
    kind, default = parameter.kind, parameter.default
    is_quiet = default in (REQUIRED, None, (), "") or kind is bool or "default" in parameter.help
    shown = " ".join(map(str, default)) if isinstance(default, tuple | list) else default
    help_text = parameter.help if is_quiet else f"{parameter.help[:-1]} (default: {shown})."
    settings: dict[str, Any] = {"help": _literal(help_text)}
    if kind is bool:
        settings["action"] = argparse.BooleanOptionalAction if default else "store_true"
    else:
        settings["type"] = Path if kind in SOURCE_KINDS else kind
        settings["choices"] = parameter.choices
        usual = None if parameter.positional else METAVARS.get(kind)
        metavar = parameter.option.metavar or usual or parameter.stem.upper()
        settings["metavar"] = None if parameter.choices else metavar
    if parameter.positional:
        optional = default is not REQUIRED
        nargs = ("*" if optional else "+") if many else ("?" if optional else None)
        parser.add_argument(parameter.name, nargs=nargs, default=None, **settings)
    else:
        if parameter.option.repeats:
            settings.update(action="append")
        elif many or kind in SOURCE_KINDS:
            settings.update(nargs="+", action="extend")
        long = parameter.option.flag or "--" + parameter.stem
        flags = dict.fromkeys(filter(None, [parameter.option.short, long]))
        required = default is REQUIRED
        parser.add_argument(
            *flags, dest=parameter.name, default=None, required=required, **settings
        )


def _add_group(parser: Parser, title: str, options: type) -> Any:
    """Add shared options, except those whose name the analysis uses for its own purpose."""
    group = parser.add_argument_group(title)
    taken = {action.dest for action in parser._actions}
    for field in parameters(options):
        if field.name not in taken and "--" + field.stem not in parser._option_string_actions:
            _add(group, field, field.many)
    return group


def _add_plugin_option(parser: Any) -> None:
    parser.add_argument(
        "--plugin", action="append", metavar="FILE", help="Load this Python file; repeatable."
    )


def _place(action: argparse.Action) -> str:
    shapes = {"+": "{}...", "*": "[{}...]", "?": "[{}]"}
    return shapes.get(str(action.nargs), "{}").format(action.metavar or action.dest.upper())


def _literal(text: str) -> str:
    return text.replace("%", "%%")
