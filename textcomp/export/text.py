"""Tables as CSV, JSON and plain lines, in blocks of text, so that memory stays flat."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any

from textcomp.errors import TextcompError
from textcomp.export.bulk import bulk_lines
from textcomp.runtime import Runtime
from textcomp.tables.table import Table

BULK_CELLS = 50_000  # from here on, DuckDB repays its start
GUARD_NOTE = (
    "Cells that a spreadsheet would run as formulas got a leading apostrophe. "
    "JSON and Parquet hold them unchanged."
)
_FORMULA = re.compile(r"(?![+-]\d+(\.\d+)?\Z)\s*[=+@-].", re.DOTALL)  # not numbers or lone signs
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=str).encode


def csv_blocks(table: Table, runtime: Runtime, separator: str = ",") -> Iterator[str]:
    """A header and the rows. Text that a spreadsheet would run gets an apostrophe."""
    needs_quotes = re.compile(f'["\r\n{separator}]').search
    blank = '""' if len(table.names) == 1 else ""  # an empty line would not count as a row

    def spell(value: Any) -> str:
        if value is None or value == "":
            return blank
        text = to_json(value) if isinstance(value, bool | list | tuple | dict) else str(value)
        if isinstance(value, str) and _FORMULA.match(value):
            runtime.notes.add(GUARD_NOTE)
            text = "'" + text
        return '"' + text.replace('"', '""') + '"' if needs_quotes(text) else text

    yield separator.join(map(spell, table.names)) + "\n"
    yield from _lines(table, runtime, ["", *[separator] * (len(table.names) - 1), ""], spell)


def json_blocks(tables: Mapping[str, Table], runtime: Runtime) -> Iterator[str]:
    """One object, with a list of rows for each table and a line for each row."""
    yield "{"
    for number, (name, table) in enumerate(tables.items()):
        yield f"{',' if number else ''}\n{to_json(name)}: ["
        for place, block in enumerate(_objects(table, runtime, ",")):
            yield (",\n" if place else "\n") + block.rstrip(",\r\n")
        yield "\n]"
    yield "\n}\n"


def json_line_blocks(table: Table, runtime: Runtime) -> Iterable[str]:
    """An object on each line: the record that a row came from, or else the row."""
    records = table.lines.get(".jsonl")
    return records.blocks() if records else _objects(table, runtime, "")


def _objects(table: Table, runtime: Runtime, ending: str) -> Iterator[str]:
    keys = [f"{',' if i else '{'}{to_json(key)}:" for i, key in enumerate(table.names)]
    return _lines(table, runtime, [*keys, "}" + ending], to_json)


def line_blocks(table: Table) -> Iterable[str]:
    """The `text` column, one row a line."""
    if "text" not in table.names:
        raise TextcompError("a .txt file takes a table with a 'text' column. Write .csv instead.")
    return (" ".join(str(row["text"] or "").splitlines()) + "\n" for row in table)


def to_json(value: Any) -> str:
    if isinstance(value, float) and math.isfinite(value):
        return repr(value)
    return _encode(value if isinstance(value, str) else _finite(value))


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, dict):
        return {str(key): _finite(item) for key, item in value.items()}
    return [_finite(item) for item in value] if isinstance(value, list | tuple) else value


def _lines(
    table: Table, runtime: Runtime, frame: Sequence[str], spell: Callable[[Any], str]
) -> Iterator[str]:
    """Each row as a line, with its cells between the pieces of `frame`."""
    if len(table) * len(table.names) >= BULK_CELLS:
        yield from bulk_lines(table, runtime, frame, spell)
        return
    for row in table:
        cells = zip(frame, row.values(), strict=False)
        yield "".join([piece + spell(value) for piece, value in cells]) + frame[-1] + "\n"
