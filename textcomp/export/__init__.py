"""Results as files: tables, pictures and the HTML report."""

from textcomp.export.exporter import ExportContext, Exporter

__all__ = ["ExportContext", "Exporter"]
