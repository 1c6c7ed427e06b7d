"""Pictures of a result's charts, and the HTML report."""

from pathlib import Path

import textcomp
from textcomp import Exporter
from textcomp.export import ExportContext, html_report, write_plot
from textcomp.findings import Findings


def picture(result: Findings, path: Path, context: ExportContext) -> None:
    write_plot(result, path, context.runtime.notes)


def report(result: Findings, path: Path, context: ExportContext) -> None:
    path.write_text(html_report(result, context.command, context.settings), "utf-8")


@textcomp.hookimpl
def register_exporters(register: textcomp.Register) -> None:
    summary = "Every table and chart, on one page that works offline"
    register(Exporter("html", summary, write=report, extensions=[".html"], holds="tables"))
    for name in ("png", "svg"):
        summary = f"The charts, as {name.upper()}"
        register(Exporter(name, summary, write=picture, extensions=[f".{name}"], holds="charts"))
