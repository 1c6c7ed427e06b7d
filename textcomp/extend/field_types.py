"""Holds the fields of a plugin's records to the types that their classes declare."""

import dataclasses
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

Test = Callable[[Any], bool]
NAMES = {str: "a string", NoneType: "None", Iterator: "an iterator"}


def misfit(record: Any) -> str | None:
    """The first field of a dataclass that has another type, as in "text as a string, not 5"."""
    for name, default, fits, wanted in _fields(record.__class__):
        if (value := getattr(record, name)) is not default and not fits(value):
            return f"{name} as {wanted}, not {value!r:.60}"
    return None


@cache
def _fields(kind: Any) -> list[tuple[str, Any, Test, str]]:
    return [(each.name, each.default, *_rule(each.type)) for each in dataclasses.fields(kind)]


def _rule(hint: Any) -> tuple[Test, str]:
    """A type's test and its name. Any list will do for another, and numbers are not tested."""
    kind, inner = get_origin(hint) or hint, get_args(hint)
    if kind is Literal:
        return inner.__contains__, " or ".join(map(repr, inner))
    if kind in (Union, UnionType):
        tests, names = zip(*map(_rule, inner), strict=True)
        return lambda value: any(fits(value) for fits in tests), " or ".join(names)
    if kind is dict:
        fits, name = _rule(inner[1])
        return lambda v: isinstance(v, dict) and all(map(fits, v.values())), f"a dict, each {name}"
    if kind in (list, tuple, Sequence) and inner:
        fits, name = _rule(inner[0])
        return lambda v: _is_list(v) and all(map(fits, v)), f"a list, each {name}"
    if kind in NAMES or getattr(kind, "__module__", "").startswith("textcomp"):
        return lambda value: isinstance(value, kind), NAMES.get(kind, f"a {kind.__name__}")
    return lambda value: True, "a value"


def _is_list(value: Any) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str)
