"""JSON and JSON Lines, flat or nested."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress, islice
from typing import Any

from textcomp import Document, Input
from textcomp.reading import DocumentBatch
from textcomp.reading.columns import find_column, text_columns
from textcomp.reading.nested_records import Items, Records, too_deep

from .tabular import has_text

EXTENSIONS = (".json", ".jsonl", ".ndjson")
SMALL = 200_000  # bytes of a file that is worth reading twice, to see whether it holds text
BLOCK = 4096  # items of a list that are handed on at once
_decode = json.JSONDecoder(strict=False, parse_constant=lambda _: None).decode


def read(source: Input) -> Iterator[Document | DocumentBatch]:
    return Records(source).documents(items(source))


def recognises(source: Input) -> bool:
    if source.extension not in EXTENSIONS:
        return bool(re.match(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:', source.head))
    return source.size > SMALL or (has_text(source, read) and not _lists_names(source))


def items(source: Input) -> Iterator[Items]:
    """The values that are documents, or hold them."""
    if _is_one_value(source):
        for key, values in _top(source, _parsed(source, source.text(), None)):
            yield from (
                Items(values[at : at + BLOCK], key=key) for at in range(0, len(values), BLOCK)
            )
        return
    import msgspec

    decode, first = msgspec.json.Decoder().decode, 1
    for lines in filter(None, source.line_blocks()):
        numbers: Sequence[int] = range(first, first := first + len(lines))
        try:
            values = list(map(decode, lines))
        except (ValueError, RecursionError):  # empty lines, NaN, or an error to be placed
            numbers = list(compress(numbers, map(str.strip, lines)))
            lines = list(filter(str.strip, lines))
            values = list(map(partial(_parsed, source), lines, numbers))
        yield Items(values, numbers, lines)


def _is_one_value(source: Input) -> bool:
    """Judged by the content, since manifests of JSON Lines are often called `.json`."""
    if source.first_lines[:1] in (["["], ["{"]):
        return True
    if source.extension in (".jsonl", ".ndjson") or not source.first_lines:
        return False
    if not source.first_lines[0].startswith("{"):
        return True
    lines = list(islice(filter(None, map(str.strip, source.lines())), 2))
    return len(lines) < 2 or not (lines[0].endswith("}") and lines[1].startswith("{"))


def _parsed(source: Input, text: str, line: int | None) -> Any:
    try:
        return _decode(text)
    except RecursionError:
        raise too_deep(source, line) from None
    except ValueError as error:
        cause = f"not valid JSON ({getattr(error, 'msg', 'a number is too long')})"
        raise source.error(f"{cause}. Mend it.", line or getattr(error, "lineno", 1)) from error


def _top(source: Input, value: Any) -> Iterator[tuple[str, list[Any]]]:
    """Split a whole file: a list, one record, texts or records by name, or lists by name."""
    names = text_columns(source.options)
    if not isinstance(value, dict):
        yield "", _rows(value, names[0]) if isinstance(value, list) else [value]
    elif find_column(value, source.options.name_column or "id") is not None:
        yield "", [value]
    elif find_column(value, *names) is not None:
        yield "", [{"id": source.name} | value]
    elif not source.options.text_column and all(map(_is_text, value.values())):
        # A tuple holds sentences, however short they are.
        texts = (tuple(text) if isinstance(text, list) else text for text in value.values())
        yield "", [{"id": key, "text": text} for key, text in zip(value, texts, strict=True)]
    elif not any(isinstance(item, dict) or _holds_rows(item) for item in value.values()):
        yield "", [value]
    else:
        plain = {key: item for key, item in value.items() if not isinstance(item, list | dict)}
        yield "", [plain | {"id": k} | item for k, item in value.items() if isinstance(item, dict)]
        for key, item in value.items():
            if isinstance(item, list):
                rows = (row for row in _rows(item, names[0]) if isinstance(row, list | dict))
                records = (row if isinstance(row, dict) else {"": row} for row in rows)
                yield key, [plain | {"key": key} | record for record in records]


def _holds_rows(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, list | dict) for item in value)


def _is_text(value: Any) -> bool:
    return all(isinstance(item, str) for item in (value if isinstance(value, list) else [value]))


def _rows(rows: list[Any], column: str) -> list[Any]:
    """In a list of pairs, the longer side is the text and the other its label."""
    if not all(isinstance(row, list) and len(row) == 2 and _is_text(row) for row in rows):
        return rows
    text = max((0, 1), key=lambda side: sum(len(row[side]) for row in rows))
    return [{column: row[text], "label": row[1 - text]} for row in rows]


def _lists_names(source: Input) -> bool:
    """Such as the intents of each domain: no text key, and no string of several words."""
    strings = re.findall(r'"((?:[^"\\]|\\.)*)"', source.head)
    keys = re.findall(r'"([^"]*)"\s*:', source.head)
    if find_column(keys, *text_columns(source.options)) is not None:
        return False
    return all(re.fullmatch(r"[!-\[\]-~]*", string) for string in strings)
