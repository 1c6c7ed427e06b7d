"""CSV, TSV, JSON, JSON Lines, plain lines and Parquet."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import textcomp
from textcomp import Exporter
from textcomp.export import ExportContext
from textcomp.export.parquet import write_parquet
from textcomp.export.text import csv_blocks, json_blocks, json_line_blocks, line_blocks
from textcomp.findings import Findings
from textcomp.runtime import Runtime

Blocks = Callable[[Findings, Runtime], Iterable[str]]

TEXT_FORMATS: dict[str, tuple[str, Blocks]] = {
    "csv": ("The first table, with commas", lambda r, run: csv_blocks(r.first, run)),
    "tsv": ("The first table, with tabs", lambda r, run: csv_blocks(r.first, run, "\t")),
    "json": ("Every table, as a list of objects", lambda r, run: json_blocks(r.tables, run)),
    "jsonl": ("The first table, an object a line", lambda r, run: json_line_blocks(r.first, run)),
    "txt": ("The first table's text column", lambda r, run: line_blocks(r.first)),
}


def text_exporter(name: str, summary: str, blocks: Blocks) -> Exporter:
    def write(result: Findings, path: Path, context: ExportContext) -> None:
        with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            file.writelines(blocks(result, context.runtime))

    holds: Any = "tables" if name == "json" else "table"
    return Exporter(name, summary, write=write, extensions=[f".{name}"], holds=holds)


def parquet(result: Findings, path: Path, context: ExportContext) -> None:
    write_parquet(result.first, path, context.runtime)


@textcomp.hookimpl
def register_exporters(register: textcomp.Register) -> None:
    for name, (summary, blocks) in TEXT_FORMATS.items():
        register(text_exporter(name, summary, blocks))
    register(Exporter("parquet", "The first table, typed", write=parquet, extensions=[".parquet"]))
