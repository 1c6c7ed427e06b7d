"""Finds the records that hold text in nested data."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import count
from operator import itemgetter
from typing import Any, NamedTuple

from textcomp.errors import TextcompError, some
from textcomp.reading.batches import DocumentBatch, as_json
from textcomp.reading.columns import (
    Columns,
    MissingColumnError,
    find_key,
    missing_column,
    text_columns,
)
from textcomp.reading.inputs import Input
from textcomp.reading.limits import MAX_NESTING
from textcomp.reading.roles import ROLE_COLUMNS
from textcomp.records import Document

Record = dict[str, Any]
Route = tuple[str, ...]  # the keys that lead to an object
PATIENCE = 10_000  # items without a text key before a file is taken to have none
KEYS_SHOWN = 100


class Items(NamedTuple):
    """Consecutive values that are documents or hold them.

    JSON Lines also gives the number and the text of each one's line. `key` names the list that
    they are in, where a file has several. A table's rows are given by column.
    """

    values: Any
    numbers: Sequence[int] = ()
    lines: Sequence[str] = ()
    key: str = ""


class Records:
    """The records of one input: the objects in its items, at any depth, that have a text key.

    An object inherits the plain values of those around it. With no id of its own it is a part
    of the nearest one that has, or else of the item. An item with no text key is an empty text,
    unless it has words under a key that the others lack.
    """

    def __init__(self, source: Input) -> None:
        self._source = source
        self._columns = lru_cache(maxsize=1000)(self._columns_of)
        self._unseen = set(source.options.text_fields)
        self._headers: dict[str, None] = {}
        self._text = text_columns(source.options)
        self._name = source.options.name_column or "id"
        self._label = source.options.label_column or "label"
        self._count = source.rows.start if source.rows else 0
        self._line: int | None = None
        self._keys: dict[str, None] = {}
        self._usual_keys: dict[Route, set[str]] = defaultdict(set)
        self._odd_keys: dict[tuple[Route, str], tuple[int | None, int]] = {}
        self._waiting: list[tuple[Record, int, str]] = []

    def documents(self, blocks: Iterable[Items]) -> Iterator[Document | DocumentBatch]:
        """The documents in some items: in batches where all have the same shape."""
        for items in blocks:
            columns = (_flattened if isinstance(items.values, dict) else _columns)(items.values, 1)
            if columns and not self._waiting and find_key(columns, *self._text) is not None:
                yield from self._many(columns, items)
            else:
                yield from self._each(items)
            if len(self._waiting) > PATIENCE:
                break
        self._check_keys()

    def rows(self, blocks: Iterable[Any]) -> Iterator[Document | DocumentBatch]:
        """The documents in blocks of columns or of records that have the text at their top."""
        for block in blocks:
            if isinstance(block, dict):
                yield from self._many(block, Items(block))
            else:
                yield from map(self._one, block, count(self._count + 1))
                self._count += len(block)
        self._check_keys()

    def _one(self, record: Record, number: int) -> Document:
        return self._columns(tuple(record)).document(tuple(record.values()), number)

    def _columns_of(self, keys: tuple[Any, ...]) -> Columns:
        self._unseen = {
            name for name in self._unseen if find_key(dict.fromkeys(keys), name) is None
        }
        self._headers.update(dict.fromkeys(keys if self._unseen else ()))
        return Columns(self._source, keys)

    def _many(self, columns: dict[str, Any], items: Items) -> Iterator[Document | DocumentBatch]:
        self._usual_keys[items.key,].update(columns)
        cells = list(columns.values())
        first, self._count = self._count + 1, self._count + len(cells[0])
        return self._columns(tuple(columns)).parts(cells, first, items.lines, items.numbers)

    def _each(self, items: Items) -> Iterator[Document]:
        values = table = items.values
        if isinstance(table, dict):
            values = [dict(zip(table, r, strict=True)) for r in zip(*table.values(), strict=True)]
        for place, item in enumerate(values):
            self._count += 1
            self._line = items.numbers[place] if items.numbers else None
            item = {self._text[0]: item} if isinstance(item, str) else item
            found = self._walk(item, {}, (items.key,), 1)
            original = items.lines[place] if items.lines else as_json(item)
            if not found and isinstance(item, dict):
                found = [self._flat(item, 1) | {self._text[0]: None}]
            self._waiting += [(record, self._count, original) for record in found]
            if self._usual_keys:  # some item has had a text
                for record, number, original in self._waiting:
                    document = self._one(record, number)
                    document.record, document.line = original, self._line
                    yield document
                self._waiting.clear()

    def _check_keys(self) -> None:
        source, text = self._source, self._text[0]
        if self._waiting and self._keys:
            raise MissingColumnError(
                f"no key '{text}' among {some(self._keys, 16)}. "
                "Name the right one with --text-column.",
                file=source.file,
            )
        if self._headers and self._unseen:
            raise missing_column("text", min(self._unseen), self._headers, source)
        for (route, key), (line, number) in self._odd_keys.items():
            if route in self._usual_keys and key not in self._usual_keys[route]:
                raise source.error(
                    f"record {number} has '{key}' but no '{text}', unlike the others. Rename the "
                    f'key, or add "{text}": null.',
                    line,
                )

    def _walk(self, value: Any, around: Record, route: Route, depth: int) -> list[Record]:
        self._check(depth)
        if isinstance(value, list):
            return [found for item in value for found in self._walk(item, around, route, depth + 1)]
        if not isinstance(value, dict):
            return []
        # The turns of ShareGPT have their text under "value".
        if "from" in value and "value" in value and not self._source.options.text_column:
            value = {"text" if key == "value" else key: item for key, item in value.items()}
        own = self._flat(value, depth)
        if (text := find_key(own, *self._text)) is not None:
            found = [around | self._kept(own, text) if depth > 1 else own]
        else:
            self._keys.update(dict.fromkeys(own if len(self._keys) < KEYS_SHOWN else ()))
            around = around | own
            found = [
                record
                for key, item in value.items()
                for record in self._walk(item, around, (*route, key), depth + 1)
            ]
        if found:
            self._usual_keys[route].update(own)
        elif len(self._odd_keys) < PATIENCE:
            for key, item in own.items():
                if isinstance(item, str) and (depth == 1 or " " in item):
                    self._odd_keys.setdefault((route, key), (self._line, self._count))
        return found

    def _kept(self, own: Record, text: str) -> Record:
        """A mere part says nothing about its whole document, unless parts are regrouped."""
        options = self._source.options
        if options.group_by or find_key(own, self._name) is not None:
            return own
        names = (*options.text_fields, self._label, *(ROLE_COLUMNS if options.role else ()))
        keys = (text, *(find_key(own, name) for name in names))
        return {key: own[key] for key in keys if key is not None}

    def _flat(self, value: Record, depth: int) -> Record:
        """The plain values and lists of them. `{"a": {"b": 1}}` gives the key `a.b`."""
        self._check(depth)
        flat: Record = {}
        for key, item in value.items():
            if type(item) is dict:
                flat |= {f"{key}.{k}": v for k, v in self._flat(item, depth + 1).items()}
            elif type(item) is not list or self._is_plain(key, item):
                flat[key] = item
        return flat

    def _is_plain(self, key: str, items: list[Any]) -> bool:
        """The text may also be a list of sentences that are lists of tokens."""
        if find_key({key: items}, *self._text) is not None and all(
            type(item) is list for item in items
        ):
            items = [token for item in items for token in item]
        return _is_flat(items)

    def _check(self, depth: int) -> None:
        if depth > MAX_NESTING:
            raise too_deep(self._source, self._line)


def _columns(values: Sequence[Any], depth: int) -> dict[str, list[Any]] | None:
    """Objects column by column, if all have the same keys and hold no lists of objects."""
    if set(map(type, values)) != {dict} or len(set(map(len, values))) > 1 or depth > MAX_NESTING:
        return None
    try:
        return _flattened({key: list(map(itemgetter(key), values)) for key in values[0]}, depth)
    except KeyError:
        return None


def _flattened(table: dict[str, list[Any]], depth: int) -> dict[str, list[Any]] | None:
    columns: dict[str, list[Any]] = {}
    for key, column in table.items():
        kinds = set(map(type, column))
        if dict in kinds:
            if (inner := _columns(column, depth + 1)) is None:
                return None
            columns |= {f"{key}.{name}": cells for name, cells in inner.items()}
        elif list in kinds and not _is_flat(v for c in column if type(c) is list for v in c):
            return None
        else:
            columns[key] = column
    return columns


def _is_flat(items: Iterable[Any]) -> bool:
    return {list, dict}.isdisjoint(map(type, items))


def too_deep(source: Input, line: int | None) -> TextcompError:
    cause = f"the data is over {MAX_NESTING} levels deep, the limit"
    return source.error(f"{cause}. Flatten it.", line)
