"""Results as files: what exporters are built from."""

from textcomp.export.engine import check_engine
from textcomp.export.exporter import ExportContext, Exporter
from textcomp.export.parquet import write_parquet
from textcomp.export.plot import picture
from textcomp.export.report import html_report
from textcomp.export.text import csv_blocks, json_blocks, json_line_blocks, line_blocks

__all__ = [
    "ExportContext",
    "Exporter",
    "check_engine",
    "csv_blocks",
    "html_report",
    "json_blocks",
    "json_line_blocks",
    "line_blocks",
    "picture",
    "write_parquet",
]
