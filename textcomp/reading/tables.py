"""The one reader for tables of names and numbers: results, counts and word lists."""

import math
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, zip_longest
from pathlib import Path

import numpy as np

from textcomp.errors import TextcompError, some
from textcomp.reading.columns import find_column
from textcomp.reading.delimited import SheetRow
from textcomp.reading.grid import read_grids
from textcomp.reading.inputs import Input, file_input
from textcomp.reading.options import ReadOptions
from textcomp.reading.values import MISSING, number_readings, tidy_cell

JUDGED = 10_000  # numbers of each column from which the decimal mark is judged
TOTAL = re.compile(r"((grand|row) )?(totals?|sum):?|合計", re.IGNORECASE)
_UNAMBIGUOUS = re.compile(r"-?(?:\d{1,99}(?:\.\d{1,2}|\.\d{4,})?|0\.\d+)")
_COUNT = re.compile(r"[1-9]\d*")


@dataclass(frozen=True)
class Sheet:
    """A table as read: its column names, and rows of stripped cells with their line numbers.

    Columns are given by place or by name; case, spaces and underscores in a name do not matter.
    """

    file: str
    header: list[str]
    rows: list[SheetRow]
    separator: str | None = ","  # None in a workbook

    def find(self, *names: str) -> int | None:
        """The place of the first of these columns that the table has."""
        return find_column(self.header, *names)

    def column(self, *names: str) -> int:
        """As `find`, but a missing column is an error."""
        if (place := self.find(*names)) is None:
            found = some(filter(None, self.header), 12) or "nothing"
            raise self.error(f"no column '{names[0]}'; the header has {found}. Add or rename one.")
        return place

    def texts(self, column: int | str) -> list[str]:
        place = self.column(column) if isinstance(column, str) else column
        return [row.cells[place] for row in self.rows]

    def numbers(self, column: int | str, missing: float | None = None) -> np.ndarray:
        """A column as floats. Empty and NA cells become `missing`, or an error without it."""
        cells = zip(self.texts(column), self.rows, strict=True)
        return np.array([self.number(cell, row.line, missing) for cell, row in cells], float)

    def numeric_columns(self) -> list[int]:
        """The places of the columns in which most cells that are filled hold a number."""
        columns = zip(*(row.cells for row in self.rows), strict=True)
        filled = ([cell for cell in column if tidy_cell(cell) not in MISSING] for column in columns)
        return [
            at for at, cells in enumerate(filled) if 2 * sum(map(is_number, cells)) > len(cells)
        ]

    def number(self, cell: str, line: int | None = None, missing: float | None = None) -> float:
        """A cell as a finite float, with a decimal point or comma. `12%` gives 0.12."""
        if _UNAMBIGUOUS.fullmatch(cell):
            return float(cell)
        text = tidy_cell(cell)
        if text in MISSING and missing is not None:
            return missing
        digits = text.removesuffix("%").rstrip()
        values = number_readings(digits)
        if len(set(values.values())) > 1:
            if self.decimal_mark is None:
                raise self.error(
                    f"'{cell}' can be {' or '.join(f'{v:g}' for v in values.values())}. "
                    "Write thousands without the mark, or add a 0 to a decimal.",
                    line,
                )
            values = {self.decimal_mark: values[self.decimal_mark]}
        value = next(iter(values.values()), math.nan)
        if not math.isfinite(value):
            cause = f"'{cell}' is not a number" if cell else "a number is missing"
            raise self.error(f"{cause}. Correct the cell or remove the row.", line)
        return value if digits == text else value / 100

    def error(self, message: str, line: int | None = None) -> TextcompError:
        return TextcompError(message, file=self.file, line=line)

    @cached_property
    def decimal_mark(self) -> str | None:
        """The mark of numbers like 1,234 and 1.234, as those that read in one way only have it.

        With none of those, 1.234 is a decimal unless whole numbers or semicolons put it in doubt.
        """
        settled: set[str] = set()
        is_doubtful = self.separator == ";"
        for column in zip_longest(*(row.cells for row in self.rows), fillvalue=""):
            marked = dict.fromkeys(cell for cell in column if "." in cell or "," in cell)
            readings = {
                cell: number_readings(tidy_cell(cell).rstrip("% "))
                for cell in islice(marked, JUDGED)
            }
            settled.update(*(marks for marks in readings.values() if len(marks) == 1))
            if open_ := [cell for cell, marks in readings.items() if len(marks) == 2]:
                has_counts = self.separator is not None and any(map(_COUNT.fullmatch, column))
                is_doubtful = is_doubtful or has_counts or "," in "".join(open_)
        if settled:
            return settled.pop() if len(settled) == 1 else None
        return None if is_doubtful else "."


def read_table(
    path: str | Path,
    columns: Sequence[str] = (),
    *,
    header: bool | None = True,
    encoding: str | None = None,
) -> Sheet:
    """Read a CSV, TSV or other delimited file, or a workbook, however it was saved.

    `columns` are names that the header may have; they help to find it below titles and notes.
    With `header=False`, every row that is not empty is kept, at its own width. `header=None`
    reads a list of phrases: spaces separate nothing, `# ` starts a comment, and a row is the
    header only if it has one of `columns` or stands over numbers.
    """
    return read_sheet(file_input(path, ReadOptions(encoding=encoding)), columns, header)


def read_sheet(source: Input, columns: Sequence[str] = (), header: bool | None = True) -> Sheet:
    """As `read_table`. The sheets of a workbook that have the same header are one table."""
    grids = read_grids(source, columns, header)
    names = grids[0].header.cells if grids else []
    body = (row for grid in grids if grid.header.cells == names for row in grid.rows)
    rows = [SheetRow(row.line, composed(row.cells)) for row in body]
    if not rows:
        raise source.error("the table has no rows. Check that this is the right file.")
    separator = grids[0].separator
    if header is False:
        return Sheet(source.file, [], rows, separator)
    padded = names or [""] * len(rows[0].cells)
    used = [at for at, name in enumerate(padded) if name or any(r.cells[at] for r in rows)]
    if len(used) < len(padded):
        rows = [SheetRow(row.line, [row.cells[at] for at in used]) for row in rows]
    names = composed([names[at] for at in used]) if names else []
    sheet = Sheet(source.file, names, rows, separator)
    return replace(sheet, rows=rows[:-1]) if _ends_in_totals(sheet) else sheet


def is_number(cell: str) -> bool:
    return bool(number_readings(tidy_cell(cell).rstrip("% ")))


def _ends_in_totals(sheet: Sheet) -> bool:
    """A last row called Total that adds up a column, which a word "total" hardly would."""
    if len(sheet.rows) < 3 or not any(map(TOTAL.fullmatch, sheet.rows[-1].cells)):
        return False
    for place in range(len(sheet.rows[-1].cells)):
        with suppress(TextcompError):
            *parts, total = sheet.numbers(place, missing=0)
            if total > max(parts) and math.isclose(sum(parts), total, rel_tol=0.005):
                return True
    return False


def composed(cells: list[str]) -> list[str]:
    """Cells without outer spaces, and spelt alike where they look alike."""
    stripped = list(map(str.strip, cells))
    if "".join(cells).isascii():
        return stripped
    return [unicodedata.normalize("NFC", cell).replace("\xa0", " ") for cell in stripped]
