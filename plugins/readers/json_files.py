"""JSON and JSON Lines, flat or nested."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import textcomp
from textcomp import Document, Input
from textcomp.reading import find_column, text_columns

from .nested import Records, too_deep
from .tabular import has_text

EXTENSIONS = (".json", ".jsonl", ".ndjson")
SMALL = 200_000  # bytes of a file that is worth reading twice, to see whether it holds text
_decode = json.JSONDecoder(strict=False, parse_constant=lambda _: None).decode


def read(source: Input) -> Iterator[Document]:
    return Records(source).documents(items(source))


def recognises(source: Input) -> bool:
    if source.extension not in EXTENSIONS:
        return bool(re.match(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:', source.head))
    return source.size > SMALL or (has_text(source, read) and not _lists_names(source))


def items(source: Input) -> Iterator[tuple[int | None, Any]]:
    """The values that are documents, or hold them, each with its line if it has one to itself."""
    if _is_one_value(source):
        yield from ((None, item) for item in _top(source, _parsed(source, source.text(), None)))
    else:
        for number, line in enumerate(source.lines(), 1):
            if line.strip():
                yield number, _parsed(source, line, number)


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


def _top(source: Input, value: Any) -> Iterator[Any]:
    """Split a whole file: a list, one record, texts or records by name, or lists by name."""
    names = text_columns(source.options)
    if not isinstance(value, dict):
        yield from _rows(value, names[0]) if isinstance(value, list) else [value]
    elif find_column(value, source.options.name_column or "id") is not None:
        yield value
    elif find_column(value, *names) is not None:
        yield {"id": source.name} | value
    elif not source.options.text_column and all(map(_is_text, value.values())):
        yield from ({"id": key, "text": text} for key, text in value.items())
    elif not any(isinstance(item, dict) or _holds_rows(item) for item in value.values()):
        yield value
    else:
        plain = {key: item for key, item in value.items() if not isinstance(item, list | dict)}
        lists = {key: item for key, item in value.items() if isinstance(item, list)}
        for key, item in value.items():
            for row in _rows(item, names[0]) if key in lists else [item]:
                if isinstance(row, list | dict):
                    own = row if isinstance(row, dict) else {"": row}
                    yield plain | {"key" if key in lists else "id": key} | own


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


@textcomp.hookimpl
def register_readers(register: textcomp.Register) -> None:
    register(
        textcomp.Reader(
            "json",
            "JSON and JSON Lines, flat or nested",
            read=read,
            extensions=EXTENSIONS,
            recognises=recognises,
        )
    )
