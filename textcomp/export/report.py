"""A result as one HTML file that works offline."""

import json
from collections.abc import Mapping
from importlib import metadata, resources
from string import Template
from typing import Any

from textcomp.export.markup import lead_html
from textcomp.export.vega import specification
from textcomp.findings import Findings
from textcomp.tables.markup import MOST_COLUMNS, escaped
from textcomp.tables.table import Table

MOST_ROWS, MOST_CELLS = 5_000, 50_000


def html_report(result: Findings, command: str, settings: Mapping[str, Any]) -> str:
    """The whole page, with its scripts and styles inside."""
    specs = json.dumps([specification([chart], result) for chart in result.charts])
    files = resources.files(__package__)
    return Template((files / "report.html").read_text("utf-8")).substitute(
        title=escaped(" ".join(command.split()[:2])),
        lead=lead_html(result),
        tables="\n".join(_section(name, table) for name, table in result.tables.items()),
        command=escaped(command),
        settings="".join(
            f"<dt>{escaped(name)}</dt><dd>{escaped(_setting(value))}</dd>"
            for name, value in settings.items()
            if _setting(value)
        ),
        version=metadata.version("textcomp"),
        specs=specs.replace("<", "\\u003c"),
        library=_library() if result.charts else "",
        style=(files / "report.css").read_text("utf-8"),
        script=(files / "report.js").read_text("utf-8"),
    )


def _section(name: str, table: Table) -> str:
    most = min(MOST_ROWS, MOST_CELLS // min(len(table.names) or 1, MOST_COLUMNS))
    return f"<section><h2>{escaped(name)} <output></output></h2>{table.to_html(most)}</section>"


def _setting(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return "" if value is None or value is False else str(value)


def _library() -> str:
    import vl_convert

    return vl_convert.javascript_bundle()  # type: ignore[call-arg]
