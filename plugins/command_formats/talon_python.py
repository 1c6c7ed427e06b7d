"""Talon's context headers, and the captures and lists that its Python files declare."""

import ast
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path

from textcomp.vocabularies.expansions import Origin

from .documents import Text

# Keys that have one value at a time. Any other, such as tag or title, may match many.
_EXCLUSIVE = re.compile(
    r"os|mode|app(\.(name|bundle|exe))?|(code\.)?language|hostname|browser\.host"
)

Captures = list[tuple[str, Text]]  # the name and rule of each
Table = list[tuple[ast.Constant, str | None]]  # what is said, and its value if that is known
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
    captures, entries, literals = [], list[tuple](), _Literals()
    for node in statements:
        literals.follow(node)
        if isinstance(node, ast.FunctionDef):
            for call in node.decorator_list:
                if isinstance(call, ast.Call) and ast.unparse(call.func).endswith(".capture"):
                    name = next((_string(each) for each in call.args), None) or node.name
                    captures += [(name, k.value) for k in call.keywords if _string(k.value)]
    for target, table in literals.tables.items():
        if found := re.fullmatch(r"(\w+)\.lists\['([\w.]+)'\]", target):
            conditions = conditions_of(literals.strings.get(f"{found[1]}.matches", "").split("\n"))
            entries += (
                (found[2], said, meant or said.value, conditions)
                for said, meant in table
                if re.search(r"\w", str(said.value))
            )
    return captures, entries


class _Literals:
    """The strings, lists and dictionaries that a module puts together from literals."""

    def __init__(self) -> None:
        self.strings: dict[str, str] = {}
        self.tables: dict[str, Table] = {}

    def follow(self, statement: ast.stmt) -> None:
        """What an `if` adds, such as one platform's keys, is taken to be there."""
        match statement:
            case ast.If(body=body):
                for each in body:
                    self.follow(each)
            case ast.Assign([ast.Subscript(ast.Name(name), ast.Constant(str()) as key)], value):
                self._add(name, [(key, _string(value))])
            case ast.Assign([target, *_], value) | ast.AnnAssign(target, _, ast.expr() as value):
                self.tables[ast.unparse(target)] = self._table(value)
                self.strings[ast.unparse(target)] = _string(value) or ""
            case ast.Expr(ast.Call(ast.Attribute(owner, "update" | "extend"), [value])):
                self._add(ast.unparse(owner), self._table(value))

    def _add(self, name: str, more: Table) -> None:
        both = [*self.tables.get(name, ()), *more]
        self.tables[name] = list({said.value: (said, meant) for said, meant in both}.values())

    def _table(self, node: ast.expr) -> Table:
        """Of a comprehension, only one whose keys are its items is understood."""
        match node:
            case ast.Name(name):
                return self.tables.get(name, [])
            case ast.Constant(str()):
                return [(node, None)]
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                parts = (each.value if isinstance(each, ast.Starred) else each for each in items)
                return [entry for part in parts for entry in self._table(part)]
            case ast.Dict(keys, values):
                return [
                    (said, _string(value) if key else meant)
                    for key, value in zip(keys, values, strict=True)
                    for said, meant in self._table(key or value)
                ]
            case ast.Call(ast.Attribute(text, "split"), [] | [ast.Constant(" ")]):
                strings = (said for said, _ in self._table(text))
                words = (
                    (word, said.lineno) for said in strings for word in str(said.value).split()
                )
                return [(ast.Constant(word, lineno=line), None) for word, line in words]
            case ast.Call(ast.Name("dict"), [ast.Call(ast.Name("zip"), [keys, values])]):
                spoken, meant = self._table(keys), [str(v.value) for v, _ in self._table(values)]
                return [(said, v) for (said, _), v in zip_longest(spoken, meant[: len(spoken)])]
            case ast.DictComp(ast.Name(key), _, [ast.comprehension(ast.Name(item), items, [])]):
                return [(said, None) for said, _ in self._table(items) if key == item]
        return []


def _string(node: ast.expr | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None
