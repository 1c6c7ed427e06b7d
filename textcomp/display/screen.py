"""A result on screen: the answer first, then tables and pictures, then notes."""

import io
import sys
from collections.abc import Iterable
from itertools import islice

from rich.console import Console, RenderableType
from rich.segment import Segment, Segments
from rich.text import Text

from textcomp.charts import Bars, Chart, Dendrogram, Graph, Heatmap, Lines, Scatter
from textcomp.display import drawings
from textcomp.display.tables import grids
from textcomp.findings import Findings
from textcomp.tables.cells import clipped, printable
from textcomp.tables.table import Table

PREVIEW, LONGEST = 20, 400  # rows, and characters of a cell
WHOLE, WHOLE_ALONE = 30, 60  # the most rows that are not shortened, among tables and alone
MOST_GRIDS = 3
PAGE = 1_000
NARROWEST_PICTURE, WIDEST_PICTURE = 28, 110


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with the status of bad input


class Screen:
    """A terminal that shows results to people. Nothing that it is given is taken as markup."""

    def __init__(self, console: Console | None = None) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        self.console = console or _Console()
        self.shortened = False

    def headline(self, result: Findings) -> None:
        if result.headline:
            lines = "\n".join(map(clipped, result.headline.split("\n")))
            first, newline, rest = printable(lines, keep="\n").partition("\n")
            self._print(Text.assemble((first, "bold"), newline, rest), "")

    def result(self, result: Findings) -> None:
        self.headline(result)
        charts = [chart for chart in result.charts if chart.terminal]
        for name, table in result.tables.items():
            own = [chart for chart in charts if getattr(chart, "table", None) == name]
            self._preview(name, table, own, result)
            self._draw(own, result)
        self._draw([chart for chart in charts if not hasattr(chart, "table")], result)
        if unseen := [name for name, table in result.tables.items() if table.preview == 0]:
            self._remark(f"More with --table: {', '.join(unseen)}.")
        if self.shortened and sys.stderr.isatty() and not self.console.is_terminal:
            print("Tables were shortened. --table NAME or --format csv has all.", file=sys.stderr)

    def whole(self, table: Table) -> None:
        """Every row and column, a page at a time."""
        rows = iter(table)
        page = list(islice(rows, PAGE))
        while True:
            for grid in grids(table, page, self.console.width):
                self._print(grid, "")
            if not (page := list(islice(rows, PAGE))):
                break

    def closing(self, notes: Iterable[str], done: Iterable[str] = ()) -> None:
        for note in notes:
            self._print(Text.assemble(("Note: ", "yellow"), printable(clipped(note))))
        self._print(*(Text(printable(line)) for line in done))

    def _preview(self, name: str, table: Table, charts: list[Chart], result: Findings) -> None:
        is_alone = len(result.tables) == 1
        bars = next(
            (_bar_column(chart) for chart in charts if isinstance(chart, Bars | Graph)), None
        )
        if table.preview == 0 and not bars:
            return
        whole = WHOLE_ALONE if is_alone else WHOLE
        rows = list(islice(table, table.preview or (whole if len(table) <= whole else PREVIEW)))
        if not is_alone:
            self._print(Text(printable(name), "bold cyan"))
        self._remark(table.caption)
        metrics = {str(row.get("metric")) for row in rows}
        is_said = len(rows) == len(table) and len(metrics) == 1
        is_said = is_said and f"by {metrics.pop()}," in result.headline.lower()
        without, longest = [*table.hidden, *["metric"] * is_said], table.longest_cell or LONGEST
        shown = grids(table, rows, self.console.width, bars, without=without, longest=longest)
        parts = list(islice(shown, MOST_GRIDS + 1))
        for number, grid in enumerate(parts[:MOST_GRIDS] if rows else []):
            self._print(*[""] * bool(number), grid)
        cuts = [f"{len(rows):,} of {len(table):,} rows"] * (len(rows) < len(table))
        cuts += [f"some of {len(table.names):,} columns"] * (len(parts) > MOST_GRIDS)
        if cuts:
            self.shortened = True
            self._remark(f"Showing {' and '.join(cuts)}. {self.how_to_see_all(name)}")
        self._remark("" if rows else "No rows.")
        self._print("")

    def how_to_see_all(self, name: str) -> str:
        return f"For all: --table {name}, or --output FILE."

    def _draw(self, charts: Iterable[Chart], result: Findings) -> None:
        width = max(min(self.console.width, WIDEST_PICTURE), NARROWEST_PICTURE)
        for chart in charts:
            match chart:
                case Scatter():
                    lines = list(drawings.plot(chart, result[chart.table], width))
                case Lines():
                    lines = list(drawings.curves(chart, result[chart.table], width))
                case Heatmap():
                    lines = list(drawings.heatmap(chart, width))
                case Dendrogram():
                    lines = list(drawings.dendrogram(chart, width))
                case _:
                    continue  # bars are drawn in their table
            if lines:
                self._print(Text(printable(chart.title), "bold cyan"), *lines, "")

    def _remark(self, text: str) -> None:
        if text:
            self._print(Text(printable(text), "dim"))

    def _print(self, *parts: RenderableType) -> None:
        """Print without trailing blanks, and in ASCII where the terminal is not Unicode."""
        spelling = drawings.IN_ASCII if self.console.options.ascii_only else {}
        segments = []
        for part in parts:
            for line in self.console.render_lines(part, pad=False):
                while line and not line[-1].text.strip():
                    line.pop()
                line[-1:] = [last._replace(text=last.text.rstrip()) for last in line[-1:]]
                segments += [Segment(text.translate(spelling), style) for text, style, _ in line]
                segments.append(Segment.line())
        self.console.print(Segments(segments), end="")


def _bar_column(chart: Bars | Graph) -> str:
    return chart.value if isinstance(chart, Bars) else chart.weight
