"""The built-in output formats: tables as text and Parquet, pictures, and the HTML report."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import textcomp
from textcomp import Exporter
from textcomp.export import ExportContext
from textcomp.export.chart_engine import check_engine, picture
from textcomp.export.parquet import write_parquet
from textcomp.export.report import html_report
from textcomp.export.text import csv_blocks, json_blocks, json_line_blocks, line_blocks
from textcomp.findings import Findings

Blocks = Callable[[Findings, ExportContext], Iterable[str]]

REPORT = "Every table and chart, on one page that works offline"
TEXT_FORMATS: dict[str, tuple[str, Blocks]] = {
    "html": (REPORT, lambda r, c: [html_report(r, c)]),
    "csv": ("The first table, with commas", lambda r, c: csv_blocks(r.first, c.runtime)),
    "tsv": ("The first table, with tabs", lambda r, c: csv_blocks(r.first, c.runtime, "\t")),
    "json": ("Every table, as a list of objects", lambda r, c: json_blocks(r.tables, c.runtime)),
    "jsonl": ("The first table, a row a line", lambda r, c: json_line_blocks(r.first, c.runtime)),
    "txt": ("The first table's text column", lambda r, c: line_blocks(r.first)),
}


def text(blocks: Blocks, result: Findings, path: Path, context: ExportContext) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        file.writelines(blocks(result, context))


def drawing(kind: str, result: Findings, path: Path, context: ExportContext) -> None:
    path.write_bytes(picture(result, kind, context.runtime.notes))


@textcomp.hookimpl
def register_exporters(register: textcomp.Register) -> None:
    def add(name: str, summary: str, write: Any, **rest: Any) -> None:
        register(Exporter(name, summary, write=write, extensions=[f".{name}"], **rest))

    for name, (summary, blocks) in TEXT_FORMATS.items():
        holds = "tables" if name in ("html", "json") else "table"
        add(name, summary, partial(text, blocks), holds=holds)
    add("parquet", "The first table, typed", write_parquet)
    for kind in ("png", "svg", "pdf"):
        summary = f"The charts, as {kind.upper()}"
        add(kind, summary, partial(drawing, kind), holds="charts", check=check_engine)
