"""Talon's context headers, and the captures and lists that its Python files declare."""

import ast
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from textcomp.vocabularies.expansions import Origin

from .documents import Text

# Keys that have one value at a time. Any other, such as tag or title, may match many.
_EXCLUSIVE = re.compile(
    r"os|mode|app(\.(name|bundle|exe))?|(code\.)?language|hostname|browser\.host"
)

Captures = list[tuple[str, Text]]  # the name and rule of each
Entries = list[tuple[str, Text, str, list[str]]]  # the list, what is said, the value, conditions


def conditions_of(header: Iterable[str]) -> list[str]:
    """What holds whenever a header matches.

    Lines that `and` joins form a group. Groups that share a key are alternatives.
    """
    groups: list[list[tuple[str, str, str]]] = []
    for line in header:
        if found := re.fullmatch(r"\s*(and +)?(not +)?([\w.]+) *: *(.+)", line):
            joins, negates, key, value = found.groups()
            is_exclusive = _EXCLUSIVE.fullmatch(key) and value[0] != "/"
            if key == "mode":  # a user's own modes, and those that `and` joins, go together
                is_joined = joins and groups and any(other == key for other, _, _ in groups[-1])
                is_exclusive = None if value.startswith("user.") or is_joined else is_exclusive
            if key != "list" and (key, value) != ("mode", "all"):
                groups += [[]] * (not joins or not groups)
                groups[-1].append(
                    (key, "!" if negates else "=" if is_exclusive else "~", value.lower())
                )
    alternatives: list[list[list[tuple[str, str, str]]]] = []
    for group in groups:
        keys = {key for key, _, _ in group}
        sharing = [each for each in alternatives if any(k in keys for g in each for k, _, _ in g)]
        alternatives = [each for each in alternatives if each not in sharing]
        alternatives.append([*(other for each in sharing for other in each), group])
    conditions = set()
    for each in alternatives:
        for key, kind, value in each[0]:
            values = [[v for k, c, v in group if (k, c) == (key, kind)] for group in each]
            if all(value in own for own in values):
                conditions.add(f"{key}{kind}{value}")
            elif all(values) and kind != "!":
                conditions.add(f"{key}{kind}{'|'.join(sorted({own[0] for own in values}))}")
    return sorted(conditions)


def declarations(path: Path, text: str) -> tuple[Captures, Entries]:
    """The captures whose rule is a literal, and the entries of the lists that are."""
    captures, entries = _parsed(text) if "capture(" in text or ".lists[" in text else ([], [])

    def placed(node: ast.Constant) -> Text:
        return Text.at(str(node.value), Origin(path, node.lineno))

    return (
        [(name, placed(rule)) for name, rule in captures],
        [(name, placed(said), value, conditions) for name, said, value, conditions in entries],
    )


@lru_cache(1000)  # a baseline has mostly the same files
def _parsed(text: str) -> tuple[list, list]:
    try:
        statements = ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError):
        return [], []
    captures, entries, values = [], [], dict[str, ast.expr]()
    for node in statements:
        if isinstance(node, ast.Assign):
            values[ast.unparse(node.targets[0])] = node.value
        elif isinstance(node, ast.FunctionDef):
            for call in node.decorator_list:
                if isinstance(call, ast.Call) and ast.unparse(call.func).endswith(".capture"):
                    name = next((_string(each) for each in call.args), None) or node.name
                    captures += [(name, k.value) for k in call.keywords if _string(k.value)]
    for target, value in values.items():
        if found := re.fullmatch(r"(\w+)\.lists\['([\w.]+)'\]", target):
            header = _string(values.get(f"{found[1]}.matches")) or ""
            conditions = conditions_of(header.split("\n"))
            value = values.get(value.id, value) if isinstance(value, ast.Name) else value
            spoken = getattr(value, "keys", None) or getattr(value, "elts", [])
            for said, meant in zip(spoken, getattr(value, "values", spoken), strict=False):
                if re.search(r"\w", _string(said) or ""):
                    entries.append((found[2], said, _string(meant) or said.value, conditions))
    return captures, entries


def _string(node: ast.expr | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None
