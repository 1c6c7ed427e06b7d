"""Pictures of a result's charts, and the HTML report."""

from pathlib import Path

import textcomp
from textcomp import Exporter
from textcomp.export import ExportContext
from textcomp.export.chart_engine import check_engine
from textcomp.export.plot import picture
from textcomp.export.report import html_report
from textcomp.findings import Findings


def picture_exporter(kind: str) -> Exporter:
    def write(result: Findings, path: Path, context: ExportContext) -> None:
        path.write_bytes(picture(result, kind, context.runtime.notes))

    summary, extensions = f"The charts, as {kind.upper()}", [f".{kind}"]
    return Exporter(
        kind, summary, write=write, extensions=extensions, holds="charts", check=check_engine
    )


def report(result: Findings, path: Path, context: ExportContext) -> None:
    path.write_text(html_report(result, context), "utf-8")


@textcomp.hookimpl
def register_exporters(register: textcomp.Register) -> None:
    summary = "Every table and chart, on one page that works offline"
    register(Exporter("html", summary, write=report, extensions=[".html"], holds="tables"))
    for kind in ("png", "svg", "pdf"):
        register(picture_exporter(kind))
