"""The output options of every command."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from textcomp.errors import UsageError
from textcomp.export.files import exporter_for
from textcomp.extend.registry import Registry
from textcomp.options import Option
from textcomp.safety.writing import announce_output, check_writable


@dataclass(frozen=True)
class OutputOptions:
    """The options that say what becomes of a result.

    Args:
        format: Print tables for people, JSON or CSV for programs, or annotations for GitHub
            Actions.
        table: Give only this table of the result, with all its rows.
        output: Write a .csv, .tsv, .json, .jsonl, .parquet or .txt file, or an .html report.
        plot: Draw the result's charts in a .png, .svg or .pdf file.
        chart: Draw only the Nth chart of the result, or the one with these words in its title.
        store: Keep the result's tables in this database, to join them in SQL.
        store_as: Start the names of the kept tables with this, not the command's name.
    """

    format: Literal["table", "json", "csv", "github"] = "table"
    table: Annotated[str | None, Option(metavar="NAME")] = None
    output: Annotated[Path | None, Option(short="-o", writes=True)] = None
    plot: Annotated[Path | None, Option(writes=True)] = None
    chart: Annotated[str | None, Option(metavar="N")] = None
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
                exporter_for(path, registry, charts=charts).check()
                announce_output(path)
        if self.store:
            check_writable(self.store)
        elif self.store_as:
            raise UsageError("--store-as needs a database. Add --store DB.")
