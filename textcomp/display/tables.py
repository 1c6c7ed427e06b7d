"""Tables that fit a terminal. Long cells wrap, and very long ones are shortened."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.table import Table as Grid
from rich.text import Text

from textcomp.display import concordance
from textcomp.display.drawings import bar
from textcomp.tables.cells import (
    ALIGNED_ERROR,
    ALIGNMENT,
    LONGEST_CELL,
    clipped,
    is_number,
    printable,
)
from textcomp.tables.table import Table

GAP = 2
BAR_WIDTH, LEAST_BAR = 16, 6
NARROWEST_TEXT = 12  # rather than wrap a column tighter, move columns to a second grid
LONGEST_LINES = 50_000  # characters of a lone cell of several lines

RowDict = dict[str, Any]


@dataclass
class _Column:
    name: str
    cells: list[str]
    numeric: bool = False
    style: str = ""

    def __post_init__(self) -> None:
        self.width = max(map(cell_len, [self.name, *self.cells]))
        self.least = self.width if self.numeric else min(self.width, NARROWEST_TEXT)


def grids(
    table: Table,
    rows: list[RowDict],
    width: int,
    bars: str | None = None,
    *,
    without: Sequence[str] = (),
    longest: int = LONGEST_CELL,
) -> Iterator[RenderableType]:
    """Some rows of a table, in as many grids as its columns need, with bars for one column."""
    if table.names == concordance.COLUMNS:
        yield Group(*concordance.lines(rows, width))
        return
    columns = [_column(table, name, rows, longest) for name in table.names if name not in without]
    columns = [c for c in columns if c.name != "label" or set(c.cells) != {"-"}] or columns
    room = width - sum(column.width + GAP for column in columns)
    if len(table) == 1 and room < -GAP:
        # With a line for each column, text such as a query plan can keep its own lines.
        texts = {
            printable(name): printable(clipped(value, LONGEST_LINES), "\n")
            for name, value in rows[0].items()
            if isinstance(value, str) and "\n" in value
        }
        names, cells = [c.name for c in columns], [texts.get(c.name, c.cells[0]) for c in columns]
        yield _grid([_Column("", names, style="dim"), _Column("", cells)], width, header=False)
        return
    # Bars never make a table wrap, but one that wraps anyway gives them a little room.
    if room < -GAP and sum(column.least + GAP for column in columns) + LEAST_BAR <= width:
        room = LEAST_BAR
    if bars and room >= LEAST_BAR:
        place = [column.name for column in columns].index(printable(bars)) + 1
        columns.insert(place, _bars([row[bars] for row in rows], min(room, BAR_WIDTH)))
    group = columns[:1]
    for column in columns[1:]:
        if len(group) > 1 and sum(c.least + GAP for c in group) + column.least > width:
            yield _grid(group, width)
            group = columns[:1]
        group.append(column)
    yield _grid(group, width)


def _column(table: Table, name: str, rows: list[RowDict], longest: int) -> _Column:
    values = [row[name] for row in rows]
    numeric = any(map(is_number, values)) and not any(isinstance(v, str) for v in values)
    return _Column(printable(name), table.cells(name, rows, longest), numeric)


def _bars(values: list[Any], width: int) -> _Column:
    sizes = [abs(value) if value and math.isfinite(value) else 0 for value in values]
    longest = max(sizes, default=0) or 1
    return _Column("", [bar(size / longest, width) for size in sizes], style="cyan")


def _grid(columns: list[_Column], width: int, header: bool = True) -> Grid:
    widths = [min(column.width, width) for column in columns]
    while sum(widths) + GAP * (len(columns) - 1) > width and max(widths) > 1:
        widest = max(range(len(widths)), key=lambda i: (widths[i] > columns[i].least, widths[i]))
        widths[widest] -= 1
    grid = Grid(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        show_header=header,
        padding=(0, GAP - 1, 0, 0),
        pad_edge=False,
        border_style="dim",
    )
    for column, size in zip(columns, widths, strict=True):
        grid.add_column(
            Text(column.name),
            # The left context of a concordance ends at its keyword.
            justify="right" if column.numeric or column.name == "before" else "left",
            max_width=size,
            overflow="fold",
            style=column.style,
        )
    for cells in zip(*(column.cells for column in columns), strict=True):
        texts = list(map(Text, cells))
        for column, text in zip(columns, texts, strict=True):
            if ALIGNMENT in (column.name, cells[0]):  # a lone row has its names in its first cell
                text.highlight_regex(ALIGNED_ERROR, "bold red")
        grid.add_row(*texts)
    return grid
