"""Results as files: what exporters are built from."""

from textcomp.export.exporter import ExportContext, Exporter
from textcomp.export.parquet import write_parquet
from textcomp.export.plot import write_plot
from textcomp.export.report import html_report
from textcomp.export.text import csv_blocks, json_blocks, json_line_blocks, line_blocks

__all__ = [
    "ExportContext",
    "Exporter",
    "csv_blocks",
    "html_report",
    "json_blocks",
    "json_line_blocks",
    "line_blocks",
    "write_parquet",
    "write_plot",
]
