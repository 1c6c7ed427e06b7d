"""What an analysis returns: its findings, which can show and save themselves."""

import warnings
from dataclasses import dataclass, field, replace
from pathlib import Path

from textcomp.export.exporter import ExportContext
from textcomp.export.files import write_file
from textcomp.export.markup import notebook_html
from textcomp.findings import Findings
from textcomp.records import Notes
from textcomp.safety.ledger import Ledger, recording


@dataclass(repr=False)
class Result(Findings):
    """An analysis's tables, the main one first, with its headline, notes and charts."""

    # Set by the session that ran the analysis.
    context: ExportContext | None = field(default=None, kw_only=True, compare=False)
    ledger: Ledger = field(default_factory=Ledger, kw_only=True, compare=False)

    def show(self) -> None:
        """Print the result as the terminal command would."""
        from textcomp.display.screen import Screen  # rich is slow to import

        screen = Screen()
        screen.result(self)
        screen.closing(self.notes)

    def save(self, path: str | Path, *, chart: int | str | None = None) -> None:
        """Write what `--output` or `--plot` would, by extension. `chart` is `--chart`."""
        context, notes = self.context or ExportContext(), Notes()
        context = replace(context, runtime=replace(context.runtime, notes=notes))
        with recording(Ledger(set(self.ledger.read))):
            write_file(self.only_chart(chart) if chart else self, Path(path), context)
        for note in notes.messages:
            warnings.warn(note, stacklevel=2)

    def __repr__(self) -> str:
        sizes = ", ".join(f"{name} ({len(table):,} rows)" for name, table in self.tables.items())
        return f"<Result: {' '.join(filter(None, [self.headline, self.failure]))} Tables: {sizes}>"

    def _repr_html_(self) -> str:
        return notebook_html(self)
