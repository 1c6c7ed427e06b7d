"""The YAML and JSON of command sets, loaded so that every value knows its line."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from textcomp.vocabularies.expansions import Origin

_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[^\s"{}\[\],:]+|\{|\n')


class Text(str):
    """A scalar as it is written, so that `on` and `no` are words."""

    origin: Origin

    @classmethod
    def at(cls, text: str, origin: Origin) -> "Text":
        found = cls(text)
        found.origin = origin
        return found

    def edited(self, text: str) -> "Text":
        """Another text from the same line."""
        return Text.at(text, self.origin)


class Record(dict[Text, Any]):
    """A mapping whose methods check what kind of value a key has, and name the line if it is wrong.

    A key that is absent or blank has no items, and one item may stand in place of a list.
    """

    def __init__(self, origin: Origin, *pairs: Any) -> None:
        super().__init__(*pairs)
        self.origin = origin

    def record(self, key: str) -> "Record":
        return self._checked(key, self._value(key) or Record(self.origin), Record)

    def records(self, key: str) -> list["Record"]:
        return [self._checked(key, item, Record) for item in self.listed(key)]

    def text(self, key: str) -> Text:
        return self._checked(key, self.needing(key)._value(key), Text)

    def texts(self, key: str) -> list[Text]:
        return [self._checked(key, item, Text) for item in self.listed(key)]

    def listed(self, key: str) -> list["Text | Record"]:
        value = self._value(key)
        items = value if isinstance(value, list) else [value] if value else []
        return [i if isinstance(i, Record) else self._checked(key, i, Text) for i in items]

    def number(self, key: str, default: float | None = None) -> float:
        if default is not None and not self._value(key):
            return default
        if not re.fullmatch(r"[-+]?(\d{1,15}\.?\d*|\.\d+)", text := self.text(key)):
            raise text.origin.error(f"'{key}' is '{text[:40]}', which is no number. Correct it.")
        return float(text)

    def needing(self, key: str) -> "Record":
        if key not in self:
            raise self.origin.error(f"the key '{key}' is missing here. Add it.")
        return self

    def _value(self, key: Any) -> Any:
        return self.get(key)

    def _checked(self, key: str, value: Any, kind: type) -> Any:
        if isinstance(value, kind):
            return value
        names: dict[type, str] = {Text: "text", Record: "keys with values", list: "a list"}
        origin = getattr(value, "origin", None) or next(k for k in self if k == key).origin
        hint = "Put quotes around a sentence." if kind is Text else "Check the indentation."
        raise origin.error(
            f"expected {names[kind]} under '{key}', not {names[type(value)]}. {hint}"
        )


def load(path: Path, text: str) -> Record:
    """A file's keys. A file that is a list has the one key `items`."""
    try:
        is_json = re.match(r'\s*(\{|\[\s*["\]])', text)
        found = _of_json(path, text) if is_json else _of_yaml(path, text)
    except RecursionError as error:
        raise Origin(path).error("its values nest too deeply. Flatten them.") from error
    start = Origin(path, 1)
    return found if isinstance(found, Record) else Record(start, {Text.at("items", start): found})


def _of_json(path: Path, text: str) -> Any:
    def tokens() -> Iterator[Text]:
        line = 1
        for token in _JSON_TOKEN.findall(text):
            if token == "\n":
                line += 1
            else:
                written = json.loads(token) if token[0] == '"' else token * (token != "null")
                yield Text.at(written, Origin(path, line))

    def placed(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(placed, value))
        first = next(in_order)
        if isinstance(value, tuple):
            return Record(first.origin, [(next(in_order), placed(item)) for _, item in value])
        return first

    in_order = tokens()
    try:
        return placed(json.loads(text, object_pairs_hook=tuple))
    except json.JSONDecodeError as error:
        message = f"the JSON is broken: {error.msg}. Correct it."
        raise Origin(path, error.lineno).error(message) from error


def _of_yaml(path: Path, text: str) -> Any:
    import yaml

    anchored: dict[int, Any] = {}

    def placed(node: Any) -> Any:
        if node.id == "scalar":  # a block of lines starts below its `|`
            return Text.at(node.value, Origin(path, node.start_mark.line + 1 + (node.style == "|")))
        if id(node) not in anchored:
            anchored[id(node)] = (
                list(map(placed, node.value)) if node.id == "sequence" else keyed(node)
            )
        return anchored[id(node)]

    def keyed(node: Any) -> Record:
        record = Record(Origin(path, node.start_mark.line + 1))
        if any(key.id != "scalar" for key, _ in node.value):
            raise record.origin.error("a key is no plain text. Put quotes around a sentence.")
        record.update((placed(key), placed(value)) for key, value in node.value)
        for merged in record.records("<<"):
            record.update((key, value) for key, value in merged.items() if key not in record)
        record.pop(Text("<<"), None)
        return record

    try:
        root = yaml.compose(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        message = f"the YAML is broken: {getattr(error, 'problem', error)}. Correct it."
        raise Origin(path, mark and mark.line + 1).error(message) from error
    return placed(root) if root else []


def declared_language(text: str) -> str | None:
    """The key `language` of some YAML, found without loading it."""
    found = re.search(r"""(?m)^language: *["']?([\w-]+)""", text)
    return found[1] if found else None


def lines_of(path: Path, text: str, comments: str | tuple[str, ...] = "#") -> Iterator[Text]:
    """The lines of a plain file that are neither blank nor comments."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.lstrip().startswith(comments):
            yield Text.at(line.rstrip(), Origin(path, number))
