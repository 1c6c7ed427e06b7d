"""A result as one HTML file that works offline."""

import json
import zlib
from dataclasses import replace
from importlib import metadata, resources
from string import Template
from typing import Any

from textcomp.errors import TextcompError
from textcomp.export.chart_engine import NoEngineError, convert
from textcomp.export.exporter import ExportContext
from textcomp.export.markup import lead_html
from textcomp.export.report_data import details_data, table_data
from textcomp.export.vega.layers import NARROW, WIDE
from textcomp.export.vega.picture import CONFIG, specification
from textcomp.findings import Findings
from textcomp.tables.cells import printable
from textcomp.tables.markup import escaped
from textcomp.tables.table import Table

FIRST_ROWS = 100  # are there without scripts too
SCRIPTS = ("elements", "search", "tooltips", "tables", "details", "charts", "report")
HINT = '<p class="note hint">Click an underlined word for its rates and sample lines.</p>'


def html_report(result: Findings, context: ExportContext) -> str:
    """The whole page, with its scripts and styles inside."""
    notes = context.runtime.notes
    try:
        details = [details_data(each, result) for each in result.details]
    except TextcompError as error:
        notes.add(note := f"The report has no sample lines: {error}")
        details, result = [], replace(result, details=[], notes=[*result.notes, note])
    try:
        library = convert(("javascript_bundle", (), {})) if result.charts or details else ""
    except NoEngineError as error:
        notes.add(note := f"The report has only tables: {error}")
        library, result = "", replace(result, charts=[], notes=[*result.notes, note])
    pages = {"wide": WIDE, "narrow": NARROW}
    data = {
        "charts": [
            {name: specification([chart], result, page) for name, page in pages.items()}
            | {"title": printable(chart.title)}
            for chart in result.charts
        ],
        "tables": [table_data(name, result) for name in result.tables],
        "details": details,
        "config": CONFIG,
    }
    embedded = json.dumps(data, separators=(",", ":"), default=float).replace("<", "\\u003c")
    files = resources.files(__package__) / "page"
    return Template((files / "report.html").read_text("utf-8")).substitute(
        title=escaped(" ".join(context.command.split()[:2])),
        identity=zlib.crc32(embedded.encode()),
        lead=lead_html(result) + HINT * any(each["values"] for each in details),
        tables="\n".join(_section(name, table) for name, table in result.tables.items()),
        command=escaped(context.command),
        settings="".join(
            f"<dt>{escaped(name)}</dt><dd>{escaped(_setting(value))}</dd>"
            for name, value in context.settings.items()
            if _setting(value)
        ),
        version=metadata.version("textcomp"),
        data=embedded,
        library=library,
        style=(files / "report.css").read_text("utf-8"),
        script="\n".join((files / f"{name}.js").read_text("utf-8") for name in SCRIPTS),
    )


def _section(name: str, table: Table) -> str:
    heading = f"<h2>{escaped(name)} <output></output></h2>"
    kind = " class=for-files" * (table.preview == 0)  # which a terminal leaves out, as print does
    return f"<section{kind}>{heading}{table.to_html(FIRST_ROWS)}</section>"


def _setting(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return "" if value is None or value is False else str(value)
