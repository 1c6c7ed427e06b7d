"""An analysis, with the parameters and help that its signature and docstring give."""

import dataclasses
import functools
import inspect
import types
import typing
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Union

import docstring_parser

from textcomp.errors import UsageError
from textcomp.findings import Findings
from textcomp.options import Option, option_path

REQUIRED = inspect.Parameter.empty


@dataclasses.dataclass(frozen=True)
class Analysis:
    """A typed function with a docstring, from which its command, options and help derive."""

    name: str
    function: Callable[..., Findings]

    @property
    def summary(self) -> str:
        return (self.function.__doc__ or "").strip().partition("\n")[0]


@dataclasses.dataclass(frozen=True)
class Parameter:
    """One parameter. `kind` is its type, less `Sequence`, `Literal` and `| None`."""

    name: str
    kind: Any
    default: Any
    positional: bool
    many: bool
    choices: tuple[Any, ...] | None
    option: Option
    help: str

    @property
    def is_group(self) -> bool:
        return dataclasses.is_dataclass(self.kind)

    @property
    def is_path_option(self) -> bool:
        """Whether it is an option that takes one path to read, or a name in its place."""
        return self.kind is Path and not (self.positional or self.many or self.option.writes)

    @property
    def stem(self) -> str:
        """The name as the terminal spells it."""
        return (self.option.flag or self.name).strip("-_").replace("_", "-")

    def convert(self, value: Any) -> Any:
        """Accept from Python what the terminal would: a string for a path, one value for a list."""
        if value is None or value is self.default:
            return value
        if self.many:
            values = [value] if isinstance(value, str | Path | int | float) else value
            return [self._convert_one(each) for each in values]
        return self._convert_one(value)

    def _convert_one(self, value: Any) -> Any:
        if self.choices and value not in self.choices:
            listed = ", ".join(map(str, self.choices))
            raise UsageError(f"{self.name} cannot be {value!r}. Choose from {listed}.")
        if self.kind is Path and isinstance(value, str):
            return option_path(value) if self.is_path_option else Path(value)
        return value


@dataclasses.dataclass(frozen=True)
class Documentation:
    """The parts of a docstring."""

    description: str
    arguments: dict[str, str]
    example: str


@functools.cache
def documentation(function: Callable[..., Any]) -> Documentation:
    parsed = docstring_parser.parse(function.__doc__ or "")
    description = "\n\n".join(filter(None, [parsed.short_description, parsed.long_description]))
    arguments = {
        each.arg_name: " ".join((each.description or "").split()) for each in parsed.params
    }
    example = "\n".join(each.description or "" for each in parsed.examples)
    return Documentation(description, arguments, example)


@functools.cache
def parameters(function: Callable[..., Any]) -> list[Parameter]:
    """The parameters of an analysis, or the fields of a dataclass that groups options."""
    helps: dict[str, str] = {}
    for each in function.__mro__[-2::-1] if inspect.isclass(function) else [function]:
        helps |= documentation(each).arguments
    hints = typing.get_type_hints(function, include_extras=True)
    found = []
    for name, declared in inspect.signature(function).parameters.items():
        if name not in hints:
            raise TypeError(f"the parameter '{name}' of {function.__name__} has no type")
        kind, many, choices, option = _unwrap(hints[name])
        positional = declared.kind != declared.KEYWORD_ONLY and not inspect.isclass(function)
        default, help_text = declared.default, helps.get(name, "")
        found.append(Parameter(name, kind, default, positional, many, choices, option, help_text))
    return found


def flattened(declared: Sequence[Parameter]) -> list[Parameter]:
    """The parameters, with each group's fields in its place."""
    return [each for p in declared for each in (parameters(p.kind) if p.is_group else [p])]


def take_group(group: Any, keywords: dict[str, Any]) -> Any:
    """Build a group of options from those keywords that are its fields, and remove them."""
    given = [field for field in parameters(group) if field.name in keywords]
    for field in parameters(group):
        if field.default is REQUIRED and field not in given:
            raise UsageError(f"the option '{field.name}' is required.")
    return group(**{field.name: field.convert(keywords.pop(field.name)) for field in given})


def _unwrap(hint: Any) -> tuple[Any, bool, tuple[Any, ...] | None, Option]:
    many, option = False, Option()
    while origin := typing.get_origin(hint):
        inner = typing.get_args(hint)
        if origin is Literal:
            return type(inner[0]), many, inner, option
        if origin is Annotated:
            option = next((mark for mark in inner if isinstance(mark, Option)), option)
        elif origin in (Sequence, list, tuple):
            many = True
        elif origin not in (Union, types.UnionType):
            raise TypeError(f"an analysis cannot take a {hint}")
        hint = inner[0]
    return hint, many, None, option
