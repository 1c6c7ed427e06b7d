"""The tables and details of a result, as the report's scripts read them."""

import math
from collections import defaultdict
from itertools import islice
from typing import Any

from textcomp.findings import Details, Findings
from textcomp.ragged import Coded
from textcomp.tables.cells import (
    ALIGNED_ERROR,
    ALIGNMENT,
    YEARS,
    distinctly_shortened,
    formatter,
    is_number,
    printable,
)
from textcomp.tables.markup import MOST_COLUMNS, prose_html
from textcomp.tables.table import Table

MOST_CELLS = 2_000_000  # of a table; the page shows a part of them at a time
MOST_DETAILED = 200  # values of each table that can be clicked
LABEL_LENGTH = 28


def table_data(name: str, result: Findings) -> dict[str, Any]:
    """A table's columns. Those whose values can be clicked have the number of their details."""
    table = result[name]
    rows = list(islice(table, MOST_CELLS // max(len(table.names), 1)))
    clickable = {
        column: {"details": number}
        for number, details in enumerate(result.details)
        for column in details.columns.get(name, ())
    }
    columns = [
        _column(table, each, rows) | clickable.get(each, {}) for each in table.names[:MOST_COLUMNS]
    ]
    return {"length": len(table), "held": len(rows), "columns": columns}


def details_data(details: Details, result: Findings) -> dict[str, Any]:
    """For each value as its cell shows it, its rates and the numbers of its lines."""
    if not (values := _first_values(details, result)):
        return {"separator": None, "values": []}
    rates, lines = details.find(values)
    (key, along, *_), rate = rates.names, rates.names[-1]
    rate_rows = [row for row in rates if row[along] is not None and row[rate] is not None]
    line_rows, places = lines.rows(), [row[along] for row in rate_rows]
    show_place = formatter(places)
    show_rate = formatter([row[rate] for row in rate_rows], rate in rates.percent)
    is_scale = all(map(is_number, places))
    drawn = places if is_scale else distinctly_shortened(map(show_place, places), LABEL_LENGTH)
    found: dict[str, tuple[list[Any], list[int]]] = defaultdict(lambda: ([], []))
    for row, place in zip(rate_rows, drawn, strict=True):
        tip = f"{show_place(row[along])}: {show_rate(row[rate])}"
        found[show_place(row[key])][0].append([place, row[rate], tip])
    for number, row in enumerate(line_rows):
        found[show_place(row[lines.names[0]])][1].append(number)
    x: dict[str, Any] = {"type": "nominal", "sort": None, "axis": {"ticks": False}, "title": None}
    if is_scale:
        ticks = {"format": "~f"} if all(YEARS[0] <= at <= YEARS[1] for at in places) else {}
        scale = {"zero": False, "nice": False}
        x = {"type": "quantitative", "scale": scale, "axis": ticks, "title": printable(along)}
    y = {"type": "quantitative", "title": printable(rate).replace("_", " ")}
    y_ticks = {"tickCount": 5} | ({"format": "~%"} if rate in rates.percent else {})
    columns = [_column(lines, name, line_rows) for name in lines.names[1:]]
    return {
        "separator": details.separator,
        "values": list(found.items()),
        "rates": {
            "caption": prose_html(rates.caption),
            "x": x | {"field": "at"},
            "y": y | {"field": "rate", "axis": y_ticks},
        },
        "lines": {"caption": prose_html(lines.caption), "columns": columns},
    }


def _first_values(details: Details, result: Findings) -> list[str]:
    values: dict[str, None] = {}
    for name in (name for name in details.columns if name in result.tables):
        own: dict[str, None] = {}
        for row in result[name]:
            for cell in filter(None, (row.get(column) for column in details.columns[name])):
                own |= dict.fromkeys(cell.split(details.separator) if details.separator else [cell])
            if len(own) >= MOST_DETAILED:
                break
        values |= own
    return list(values)


def _column(table: Table, name: str, rows: list[dict[str, Any]]) -> dict[str, Any]:
    """A column's cells as they are shown, with the values of numbers for sorting."""
    values = [row[name] for row in rows]
    shown = Coded.of(table.cells(name, rows))
    numbers = list(map(_number, values)) if any(map(is_number, values)) else None
    cells = {"texts": shown.values, "codes": shown.codes.tolist(), "numbers": numbers}
    return {"name": printable(name), "marked": name == ALIGNMENT and ALIGNED_ERROR} | cells


def _number(value: Any) -> float | str | None:
    if not is_number(value):
        return None
    return value if math.isfinite(value) else "Infinity" if value > 0 else "-Infinity"
