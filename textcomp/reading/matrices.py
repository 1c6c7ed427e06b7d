"""Tables whose header names the columns and whose first column names the rows."""

import re
import struct
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import NamedTuple

import numpy as np

from textcomp.reading.columns import find_column
from textcomp.reading.delimited import SheetRow
from textcomp.reading.inputs import Input, file_input
from textcomp.reading.options import ReadOptions
from textcomp.reading.tables import TOTAL, Sheet, composed, is_number, read_sheet

LONG_ROW = 100  # numbers from which a row is worth converting whole
SHOWN_ROWS = 4  # long rows that the table reader sees, to find the layout
_MAYBE_THOUSANDS = re.compile(r"\.\d{3} ")
_DECIMAL = re.compile(r"\.(?!\d{3}\b)|\b0\.")  # a mark that cannot be for thousands
_NAME = re.compile(r'(?:"((?:[^"]|"")+)"|([^"\t;,]+))([\t;,])(?=-?\d)')


class Matrix(NamedTuple):
    """Numbers with a name for each row and column."""

    rows: list[str]
    columns: list[str]
    values: np.ndarray


def read_matrix(
    table: str | Path | Sheet, *, missing: float | None = None, encoding: str | None = None
) -> Matrix:
    """Read a table whose header names the columns and whose first column names the rows.

    Empty and NA cells become `missing`, or an error without it.
    """
    if isinstance(table, Sheet):
        return _of_sheet(table, missing)
    found = _read(file_input(table, ReadOptions(encoding=encoding)), (), missing)
    assert isinstance(found, Matrix)
    return found


def read_matrix_or_table(
    path: str | Path, columns: Sequence[str], *, missing: float | None = None
) -> Matrix | Sheet:
    """As `read_matrix`, but a table that has all of `columns` is given as it is."""
    return _read(file_input(path), columns, missing)


class _Row(NamedTuple):
    line: int
    name: str
    values: np.ndarray


@dataclass(frozen=True)
class _Skimmed(Input):
    """A file whose long rows of plain numbers are `taken` whole, with no string for each cell.

    The table reader gets empty lines for them, and everything else as it is.
    """

    taken: dict[int, _Row] = field(default_factory=dict)  # by line

    def lines(self) -> Iterator[str]:
        import msgspec

        decode, seen = msgspec.json.Decoder(tuple[float, ...]).decode, 0
        for number, line in enumerate(super().lines(), 1):
            name = _NAME.match(line) if len(line) > 2 * LONG_ROW else None
            if name and (seen := seen + 1) > SHOWN_ROWS:
                cells, separator = line[name.end() :], name[3]
                if separator != ",":
                    cells = cells.replace(",", ".").replace(separator, ",")
                with suppress(msgspec.DecodeError):  # a gap or a flaw, for the table reader
                    values = decode(f"[{cells}]")
                    if len(values) >= LONG_ROW and ("." not in cells or _DECIMAL.search(cells)):
                        [text] = composed([name[2] or name[1].replace('""', '"')])
                        packed = np.frombuffer(struct.pack(f"{len(values)}d", *values))
                        self.taken[number] = _Row(number, text, packed)
                        line = ""
            yield line


def _read(source: Input, columns: Sequence[str], missing: float | None) -> Matrix | Sheet:
    skimmed = _Skimmed(**{f.name: getattr(source, f.name) for f in fields(source) if f.init})
    sheet, rows = read_sheet(skimmed), list(skimmed.taken.values())
    is_long = columns and all(find_column(sheet.header, name) is not None for name in columns)
    if rows and (
        is_long
        or "" in sheet.header[1:]
        or {len(row.values) + 1 for row in rows} != {len(sheet.header)}
        or TOTAL.fullmatch(rows[-1].name)
    ):  # those rows were not what they seemed
        sheet, rows = read_sheet(source), []
    return sheet if is_long else _of_sheet(sheet, missing, rows)


def _of_sheet(sheet: Sheet, missing: float | None, skimmed: Sequence[_Row] = ()) -> Matrix:
    corner = sheet.header.index("") if "" in sheet.header else 0
    rows = sheet.texts(corner) + [row.name for row in skimmed]
    places = [place for place in range(len(sheet.header)) if place != corner]
    if len(places) > len(rows) and not skimmed:  # a square matrix may have notes beside it
        numeric = [place for place in places if any(map(is_number, sheet.texts(place)))]
        places = numeric if len(numeric) == len(rows) else places
    columns = [sheet.header[place] for place in places]
    if not columns:
        raise sheet.error("a matrix needs a column of names and then columns of numbers.")
    for kind, names in (("row", rows), ("column", columns)):
        if "" in names:
            raise sheet.error(f"{kind} {names.index('') + 1} of the matrix has no name. Add one.")
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise sheet.error(f"the {kind} '{repeated[0]}' occurs twice. Rename or remove one.")
    numbers = [_row_numbers(sheet, row, places, missing) for row in sheet.rows]
    numbers += [row.values for row in skimmed]
    lines = [row.line for row in sheet.rows] + [row.line for row in skimmed]
    order = np.argsort(lines).tolist() if skimmed else range(len(rows))
    rows, values = [rows[at] for at in order], np.array([numbers[at] for at in order])
    if TOTAL.fullmatch(columns[-1]) and columns[-1] not in rows and len(columns) > 1:
        return Matrix(rows, columns[:-1], values[:, :-1])
    return Matrix(rows, columns, values)


def _row_numbers(
    sheet: Sheet, row: SheetRow, places: list[int], missing: float | None
) -> np.ndarray:
    """All at once where the row is plain."""
    cells = [row.cells[place] for place in places]
    joined = " ".join([*cells, ""])
    if "_" not in joined and not _MAYBE_THOUSANDS.search(joined):
        with suppress(ValueError):
            if np.isfinite(values := np.array(cells, float)).all():
                return values
    return np.array([sheet.number(cell, row.line, missing) for cell in cells], float)
