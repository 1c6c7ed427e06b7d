"""A result as one HTML file that works offline."""

import json
import math
from dataclasses import replace
from importlib import metadata, resources
from itertools import islice
from string import Template
from typing import Any

from textcomp.export.engine import NoEngineError, convert
from textcomp.export.exporter import ExportContext
from textcomp.export.markup import lead_html
from textcomp.export.vega.parts import NARROW, WIDE
from textcomp.export.vega.picture import specification
from textcomp.findings import Findings
from textcomp.ragged import Coded
from textcomp.tables.cells import formatter, is_number
from textcomp.tables.markup import MOST_COLUMNS, escaped
from textcomp.tables.table import Table

MOST_CELLS = 2_000_000  # of a table; the page shows a part of them at a time
FIRST_ROWS = 100  # are there without scripts too
SCRIPTS = ("search.js", "tables.js", "charts.js", "report.js")


def html_report(result: Findings, context: ExportContext) -> str:
    """The whole page, with its scripts and styles inside."""
    try:
        library = convert(("javascript_bundle", (), {})) if result.charts else ""
    except NoEngineError as error:
        context.runtime.notes.add(note := f"The report has only tables: {error}")
        library, result = "", replace(result, charts=[], notes=[*result.notes, note])
    pages = {"wide": WIDE, "narrow": NARROW}
    data = {
        "charts": [
            {name: specification([chart], result, page) for name, page in pages.items()}
            for chart in result.charts
        ],
        "tables": list(map(_table_data, result.tables.values())),
    }
    files = resources.files(__package__) / "page"
    return Template((files / "report.html").read_text("utf-8")).substitute(
        title=escaped(" ".join(context.command.split()[:2])),
        lead=lead_html(result),
        tables="\n".join(_section(name, table) for name, table in result.tables.items()),
        command=escaped(context.command),
        settings="".join(
            f"<dt>{escaped(name)}</dt><dd>{escaped(_setting(value))}</dd>"
            for name, value in context.settings.items()
            if _setting(value)
        ),
        version=metadata.version("textcomp"),
        data=json.dumps(data, separators=(",", ":"), default=float).replace("<", "\\u003c"),
        library=library,
        style=(files / "report.css").read_text("utf-8"),
        script="\n".join((files / name).read_text("utf-8") for name in SCRIPTS),
    )


def _section(name: str, table: Table) -> str:
    heading = f"<h2>{escaped(name)} <output></output></h2>"
    return f"<section>{heading}{table.to_html(FIRST_ROWS)}</section>"


def _table_data(table: Table) -> dict[str, Any]:
    """Each column's cells as they are shown, with the values of numbers for sorting."""
    names = table.names[:MOST_COLUMNS]
    rows, columns = list(islice(table, MOST_CELLS // max(len(table.names), 1))), []
    for name in names:
        values = [row[name] for row in rows]
        shown = Coded.of(map(formatter(values, name in table.percent), values))
        numbers = list(map(_number, values)) if any(map(is_number, values)) else None
        columns.append({"texts": shown.values, "codes": shown.codes.tolist(), "numbers": numbers})
    return {"length": len(table), "held": len(rows), "columns": columns}


def _number(value: Any) -> float | str | None:
    if not is_number(value):
        return None
    return value if math.isfinite(value) else "Infinity" if value > 0 else "-Infinity"


def _setting(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return "" if value is None or value is False else str(value)
