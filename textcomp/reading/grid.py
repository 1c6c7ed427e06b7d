"""Finds the header and rows in a delimited file or a workbook, as people save them."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from textcomp.reading.columns import find_column
from textcomp.reading.delimited import FIGURE, LOOK_AHEAD, SheetRow, delimited_rows, usual
from textcomp.reading.inputs import Input
from textcomp.reading.workbooks import WORKBOOKS, workbook_sheets

TITLE_ROWS = 6  # at most, above the header of a list
_HEADING = re.compile(
    r"(?!(?:n/?a|nan|inf|null|none)$)[^\W\d](?:[^\W\d]|[ ()%./-]){0,40}", re.IGNORECASE
)
NO_HEADER = SheetRow(1, [])


class Grid(NamedTuple):
    """The header and the rows of a delimited file, or of the sheet `name` in a workbook."""

    name: str
    header: SheetRow
    rows: Iterator[SheetRow]
    separator: str | None  # None in a workbook


def read_grids(
    source: Input, columns: Sequence[str] = (), header: bool | None = True
) -> list[Grid]:
    """The tables in a file, without their empty rows. `header` is as in `read_table`.

    The header is the first row with one of `columns`, or else the first full row.
    """
    if source.extension in WORKBOOKS:
        sheets, separator = workbook_sheets(source, columns), None
    else:
        rows, separator = delimited_rows(source, columns, is_list=header is None)
        sheets = {"": rows}
    grids = []
    for name, rows in sheets.items():
        if not (start := list(islice(rows, LOOK_AHEAD))):
            continue
        top = NO_HEADER
        body: Iterator[SheetRow] = chain(start, rows)
        if header is None:
            top, body = _list(source, list(body), columns)
        elif header:
            place = _header_place(start, columns)
            top = SheetRow(start[place].line, names := [c.strip() for c in start[place].cells])
            if find_column(names, *columns) is None and _lacks_corner(names, start[place + 1 :]):
                names.insert(0, "")
            body = _fitted(source, chain(start[place + 1 :], rows), top)
        grids.append(Grid(name, top, body, separator))
    return grids


def _list(
    source: Input, rows: list[SheetRow], columns: Sequence[str]
) -> tuple[SheetRow, Iterator[SheetRow]]:
    """A list's header, if it has one, and its rows without their margin."""
    margin = min(len(cells) - _width(cells[::-1]) for _, cells in rows)
    rows = [SheetRow(line, cells[margin:]) for line, cells in rows if not cells[0].startswith("# ")]
    is_table = source.extension in (".csv", ".tsv", *WORKBOOKS)
    for place, (line, cells) in enumerate(rows[:TITLE_ROWS]):
        if any(map(_is_figure, cells)):
            break
        is_named = find_column(cells, *columns) is not None
        is_wide = _filled(cells) > 1
        below = [row.cells for row in rows[place + 1 :]]
        heads_figures = is_wide and any(
            _HEADING.fullmatch(cell.strip())
            and (column := _column(below, at))
            and all(map(_is_figure, column))
            for at, cell in enumerate(cells)
        )
        if heads_figures or (is_named and (is_wide or (is_table and place == 0))):
            header = SheetRow(line, [cell.strip() for cell in cells])
            return header, _fitted(source, iter(rows[place + 1 :]), header)
    wide = [row for row in rows if len(row.cells) > 1] or rows
    narrowest = min(wide, key=lambda row: len(row.cells), default=NO_HEADER)
    return NO_HEADER, _fitted(source, iter(rows), narrowest, is_header=False)


def _column(rows: list[list[str]], place: int) -> list[str]:
    return [cells[place] for cells in rows if len(cells) > place and cells[place].strip()]


def _is_figure(cell: str) -> bool:
    return bool(re.fullmatch(FIGURE, cell.strip()))


def _header_place(rows: list[SheetRow], columns: Sequence[str]) -> int:
    margin = min(len(row.cells) - _width(row.cells[::-1]) for row in rows)
    width = usual(_width(row.cells) for row in rows) - margin
    named = [
        at
        for at, row in enumerate(rows)
        if find_column(row.cells, *columns) is not None and not _is_data(row.cells, rows[:at])
    ]
    if named:
        # A note above the header, such as "Text: Emma", is narrower than the header below it.
        return next((at for at in named if _width(rows[at].cells) - margin >= width), named[0])
    for place, row in enumerate(rows):
        # A matrix leaves its corner empty, or leaves it out.
        is_full = _filled(row.cells) >= width - 1
        reaches_end = _width(row.cells) - margin >= width
        below = rows[place + 1 :]
        tops_numbers = all(_is_number(cells, _width(row.cells) - 1) for _, cells in below)
        if is_full and (reaches_end or tops_numbers or _lacks_corner(row.cells, below)):
            return place
    return 0


def _is_data(cells: list[str], above: list[SheetRow]) -> bool:
    """A cell may just happen to say "text". Notes above a header have two cells at most."""
    has_number = any(_is_number(cells, place) for place in range(len(cells)))
    return any(
        _filled(row.cells) >= max(2, _filled(cells))
        and (_filled(row.cells) > 2 or has_number or find_column(row.cells, "id") is not None)
        for row in above
    )


def _lacks_corner(names: list[str], rows: list[SheetRow]) -> bool:
    """R, and people who align with spaces, write no cell above the names of the rows."""
    return len(rows) > 1 and all(
        _width(cells) == _width(names) + 1
        and _is_number(cells, _width(names))
        and " " not in cells[1].strip()
        for _, cells in rows
    )


def _is_number(cells: list[str], place: int) -> bool:
    return bool(re.fullmatch(r"\s*-?[\d.,]+(e-?\d+)?\s*", "".join(cells[place : place + 1])))


def _width(cells: list[str]) -> int:
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1].strip()), 0)


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _fitted(
    source: Input, rows: Iterator[SheetRow], model: SheetRow, is_header: bool = True
) -> Iterator[SheetRow]:
    """The rows at the width of `model`. Joined files repeat their header, which is left out."""
    width = len(model.cells)
    repeated = model.cells if is_header and width > 1 else None
    for row in rows:
        if len(cells := row.cells) != width:
            if cells[0].startswith(("# ", "```")) and not 1 < len(cells) < width:
                continue
            if _width(cells) > width:
                other = f"the {'header' if is_header else 'row'} on line {model.line}"
                raise source.error(
                    f"the row has {_width(cells)} cells, but {other} has {width}. "
                    "Put quotes around a cell that holds the separator.",
                    row.line,
                )
            row = SheetRow(row.line, cells := (cells + [""] * width)[:width])
        if cells != repeated:
            yield row
