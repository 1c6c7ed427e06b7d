"""Writes and prints a result, as the output options ask."""

import io
import sys
from collections.abc import Iterable

from textcomp.export.annotations import annotations
from textcomp.export.exporter import ExportContext
from textcomp.export.files import store, write_file
from textcomp.export.options import OutputOptions
from textcomp.export.text import csv_blocks, json_blocks
from textcomp.findings import Findings
from textcomp.tables.cells import printable


def deliver(result: Findings, options: OutputOptions, context: ExportContext) -> None:
    """Write and print a result. The caller reports its `failure`."""
    runtime = context.runtime
    chosen = result.only(options.table) if options.table else result
    if options.chart:
        chosen = chosen.only_chart(options.chart)
    done = [write_file(chosen, path, context) for path in (options.plot, options.file) if path]
    if options.store:
        prefix = options.store_as or context.command.split()[1]
        done.append(store(chosen, options.store, prefix, runtime))
    is_in_file = options.file and options.file.suffix.lower() == f".{options.format}"
    if options.format == "json" and not is_in_file:
        _print(json_blocks(chosen.tables, runtime))
    elif options.format == "csv" and not is_in_file:
        _print(csv_blocks(chosen.first, runtime))
    elif options.format == "github":
        _print(annotations(chosen))
    notes = list(dict.fromkeys([*result.notes, *runtime.notes.messages]))
    if options.format != "table":
        sys.stdout.flush()
        sys.stderr.writelines(f"Note: {printable(note)}\n" for note in notes)
        return
    from textcomp.display.screen import Screen

    screen = Screen()
    if options.file:
        screen.headline(result)
    elif options.table:
        screen.whole(chosen.first)
    else:
        screen.result(result)
    screen.closing(notes, done)


def _print(blocks: Iterable[str]) -> None:
    """Programs get UTF-8 whatever the locale. A terminal gets no control characters."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    if sys.stdout.isatty():
        blocks = (printable(block, keep="\n\t") for block in blocks)
    sys.stdout.writelines(blocks)
