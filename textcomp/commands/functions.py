"""Each installed command as a Python function, with all its options in its signature and help."""

import inspect
import shlex
import textwrap
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from textcomp.commands.arguments import command_parser, reads_texts
from textcomp.commands.parsing import parse
from textcomp.errors import TextcompError
from textcomp.extend.registry import is_loading, registry_with
from textcomp.extend.signature import Analysis, Parameter, documentation, parameters
from textcomp.options import Option
from textcomp.resources import Resources
from textcomp.results import Result
from textcomp.session import SETTINGS, Session, keyword_parameters, run

PLUGINS = Parameter("plugins", Path, (), False, True, None, Option(), "Plugin files or modules.")


def installed_commands() -> dict[str, Analysis]:
    """None while plugins load, since a name that they look up must not load them again."""
    return {} if is_loading.get() else {a.name: a for a in registry_with(()).all("analysis")}


def installed_command(name: str) -> Analysis | None:
    if is_loading.get() or not (registry := registry_with(())).has("analysis", name):
        return None
    return registry.get("analysis", name)


def own_parameters(analysis: Analysis) -> list[Parameter]:
    """The arguments, the options, and the keywords that narrow each source."""
    declared = [p for p in parameters(analysis.function) if p.kind is not Session]
    return sorted(keyword_parameters(declared), key=lambda p: not p.positional)


def shared_parameters(analysis: Analysis) -> list[Parameter]:
    groups = SETTINGS if reads_texts(parameters(analysis.function)) else [Resources]
    taken = {parameter.name for parameter in own_parameters(analysis)}
    return [p for group in groups for p in parameters(group) if p.name not in taken] + [PLUGINS]


@cache
def command_function(analysis: Analysis) -> Callable[..., Result]:
    def function(*arguments: Any, **keywords: Any) -> Result:
        return run(analysis.name, *arguments, **keywords)

    listed = own_parameters(analysis) + shared_parameters(analysis)
    signature = inspect.Signature(list(map(_declared, listed)), return_annotation=Result)
    function.__dict__["__signature__"] = signature
    function.__name__ = function.__qualname__ = analysis.name
    function.__module__, function.__doc__ = "textcomp", _help(analysis, listed)
    return function


def _declared(parameter: Parameter) -> inspect.Parameter:
    kinds = inspect.Parameter
    kind = kinds.POSITIONAL_OR_KEYWORD if parameter.positional else kinds.KEYWORD_ONLY
    return inspect.Parameter(parameter.name, kind, default=parameter.default)


def _help(analysis: Analysis, listed: list[Parameter]) -> str:
    text = documentation(analysis.function)
    indents: Any = {"initial_indent": " " * 4, "subsequent_indent": " " * 8}
    arguments = [textwrap.fill(f"{p.name}: {p.help}", 88, **indents) for p in listed]
    lines = [line for line in text.example.splitlines() if line.startswith("textcomp ")]
    calls = [f"    >>> {call}" for line in lines if (call := python_example(analysis, line))]
    example = ["", "Example:", *calls] if calls else []
    return "\n".join([text.description, "", "Args:", *arguments, *example])


def python_example(analysis: Analysis, command: str) -> str | None:
    """A terminal command as the call that does the same."""
    try:
        given = parse(command_parser(analysis), shlex.split(command)[2:], registry_with(()))
    except (TextcompError, ValueError):
        return None
    spelt, has_gap = [], False
    for parameter in own_parameters(analysis) + shared_parameters(analysis):
        if parameter.name in given:
            keyword = "" if parameter.positional and not has_gap else f"{parameter.name}="
            spelt.append(f"{keyword}{_plain(given[parameter.name])!r}")
        has_gap = has_gap or parameter.name not in given
    call = f"textcomp.{analysis.name}({', '.join(spelt)})"
    file = given.get("output") or given.get("plot")
    return f"{call}.save({str(file)!r})" if file else f"{call}.show()"


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return _plain(value[0]) if len(value) == 1 else list(map(_plain, value))
    return value.as_posix() if isinstance(value, Path) else value
