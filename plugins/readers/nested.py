"""Finds the records that hold text in nested data."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import textcomp
from textcomp import Document, Input
from textcomp.errors import some
from textcomp.reading import (
    MAX_NESTING,
    MissingColumnError,
    find_column,
    record_documents,
    text_columns,
)

Record = dict[str, Any]
PATIENCE = 10_000  # items without a text key before a file is taken to have none
_role = lru_cache(maxsize=1024)(find_column)


class Records:
    """Walks each item of a file down to the objects that have a text key.

    An object inherits the plain values of those around it. With no id of its own it is a part
    of the nearest one that has, or else of the item.
    """

    def __init__(self, source: Input) -> None:
        self._source = source
        self._text = text_columns(source.options)
        self._name = source.options.name_column or "id"
        self._label = source.options.label_column or "label"
        self._keys: dict[str, None] = {}
        self._line: int | None = None

    def documents(self, items: Iterable[tuple[int | None, Any]]) -> Iterator[Document]:
        """The documents in some items, each given with its line if that is known."""
        return record_documents(self._source, self._records(items))

    def _records(self, items: Iterable[tuple[int | None, Any]]) -> Iterator[tuple[Any, Record]]:
        """An object without the text key is an empty text, provided that others have one."""
        waiting: list[tuple[int | None, Record]] = []
        is_found = False
        for number, (self._line, item) in enumerate(items, 1):
            found = self._walk({self._text[0]: item} if isinstance(item, str) else item, {}, 1)
            is_found = is_found or bool(found)
            if not found and isinstance(item, dict):
                found = [self._flat(item, 1) | {self._text[0]: None}]
            for record in found:
                if self._key(record, self._name) is None and not self._source.options.name_column:
                    record["id"] = f"{self._source.name}/{number}"
                waiting.append((self._line, record))
            if is_found:
                yield from waiting
                waiting.clear()
            elif len(waiting) > PATIENCE:
                break
        if waiting and self._keys:
            raise MissingColumnError(
                f"no key '{self._text[0]}' among {some(self._keys, 16)}. "
                "Name the right one with --text-column.",
                file=self._source.file,
            )

    def _walk(self, value: Any, around: Record, depth: int) -> list[Record]:
        self._check(depth)
        if isinstance(value, dict):
            own = self._flat(value, depth)
            if (text := self._key(own, *self._text)) is not None:
                return [around | self._kept(own, text) if depth > 1 else own]
            self._keys.update(dict.fromkeys(own if len(self._keys) < 100 else ()))
            around, value = around | own, value.values()
        elif not isinstance(value, list):
            return []
        return [record for item in value for record in self._walk(item, around, depth + 1)]

    def _kept(self, own: Record, text: str) -> Record:
        """A mere part says nothing about its whole document, unless parts are regrouped."""
        if self._source.options.group_by or self._key(own, self._name) is not None:
            return own
        return {key: own[key] for key in (text, self._key(own, self._label)) if key is not None}

    def _flat(self, value: Record, depth: int) -> Record:
        """The plain values and lists of them. `{"a": {"b": 1}}` gives the key `a.b`."""
        self._check(depth)
        flat: Record = {}
        for key, item in value.items():
            if type(item) is dict:
                flat |= {f"{key}.{k}": v for k, v in self._flat(item, depth + 1).items()}
            elif type(item) is not list or not any(isinstance(v, list | dict) for v in item):
                flat[key] = item
        return flat

    def _key(self, record: Record, *names: str) -> str | None:
        if names[0] in record:
            return names[0]
        place = _role(keys := tuple(record), *names)
        return None if place is None else keys[place]

    def _check(self, depth: int) -> None:
        if depth > MAX_NESTING:
            raise too_deep(self._source, self._line)


def too_deep(source: Input, line: int | None) -> textcomp.TextcompError:
    cause = f"the data is over {MAX_NESTING} levels deep, the limit"
    return source.error(f"{cause}. Flatten it.", line)
