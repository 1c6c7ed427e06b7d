"""The output options of every command, and the delivery of a result by them."""

import io
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from textcomp.errors import UsageError
from textcomp.export.exporter import ExportContext
from textcomp.export.files import exporter_for, store, write_file
from textcomp.export.text import csv_blocks, json_blocks
from textcomp.extend.registry import Registry
from textcomp.findings import Findings
from textcomp.options import Option
from textcomp.safety.writing import announce_output, check_writable
from textcomp.tables.cells import printable


@dataclass(frozen=True)
class OutputOptions:
    """Output.

    Args:
        format: Print tables for people, or JSON or CSV for programs.
        table: Give only this table of the result, with all its rows.
        output: Write a .csv, .tsv, .json, .jsonl, .parquet or .txt file, or an .html report.
        plot: Draw the result's charts in a .png or .svg file.
        store: Keep the result's tables in this database, to join them in SQL.
        store_as: Start the names of the kept tables with this, not the command's name.
    """

    format: Literal["table", "json", "csv"] = "table"
    table: Annotated[str | None, Option(metavar="NAME")] = None
    output: Annotated[Path | None, Option(short="-o", writes=True)] = None
    plot: Annotated[Path | None, Option(writes=True)] = None
    store: Annotated[Path | None, Option(metavar="DB")] = None
    store_as: Annotated[str | None, Option(metavar="NAME")] = None

    @property
    def file(self) -> Path | None:
        """`--output -` means standard output, as no `--output` does."""
        return None if self.output == Path("-") else self.output

    def check(self, registry: Registry) -> None:
        """Refuse what cannot work, before the analysis runs."""
        for path, charts in (self.file, False), (self.plot, True):
            if path:
                exporter_for(path, registry, charts=charts)
                announce_output(path)
        if self.store:
            check_writable(self.store)
        elif self.store_as:
            raise UsageError("--store-as needs a database. Add --store DB.")


def deliver(result: Findings, options: OutputOptions, context: ExportContext) -> None:
    """Write and print a result. The caller reports its `failure`."""
    runtime = context.runtime
    chosen = result.only(options.table) if options.table else result
    done = [write_file(chosen, path, context) for path in (options.plot, options.file) if path]
    if options.store:
        prefix = options.store_as or context.command.split()[1]
        done.append(store(chosen, options.store, prefix, runtime))
    is_in_file = options.file and options.file.suffix.lower() == f".{options.format}"
    if options.format == "json" and not is_in_file:
        _print(json_blocks(chosen.tables, runtime))
    elif options.format == "csv" and not is_in_file:
        _print(csv_blocks(chosen.first, runtime))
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
