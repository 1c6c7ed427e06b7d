"""Tables whose header names the columns and whose first column names the rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from textcomp.errors import TextcompError
from textcomp.reading.columns import find_column
from textcomp.reading.delimited import SEPARATORS, SheetRow
from textcomp.reading.inputs import Input, file_input
from textcomp.reading.limits import MB
from textcomp.reading.options import ReadOptions
from textcomp.reading.tables import TOTAL, Sheet, composed, is_number, read_sheet

LARGE = MB // 4  # bytes from which a file is worth parsing in bulk
LEAST_COLUMNS = 8  # of a large matrix; tables of pairs have fewer
_MAYBE_THOUSANDS = re.compile(r"\.\d{3} ")
_DECIMAL = {  # numbers that cannot be thousands
    mark: re.compile(rf"-?(?:0[{mark}]\d+|\d+[{mark}](?:\d\d?|\d{{4,}}))").fullmatch
    for mark in ".,"
}
_NUMBERS = """
    SELECT CASE WHEN cell IN ('', 'NA', 'NaN', 'nan') THEN 'nan' ELSE cell END::DOUBLE AS number
    FROM (SELECT unnest(string_split($cells, $separator)) AS cell)
"""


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
    source = file_input(table, ReadOptions(encoding=encoding))
    return _in_bulk(source, missing) or _of_sheet(read_sheet(source), missing)


def read_matrix_or_table(
    path: str | Path, columns: Sequence[str], *, missing: float | None = None
) -> Matrix | Sheet:
    """As `read_matrix`, but a table that has all of `columns` is given as it is."""
    source = file_input(path)
    if matrix := _in_bulk(source, missing):
        return matrix
    sheet = read_sheet(source)
    is_long = all(find_column(sheet.header, name) is not None for name in columns)
    return sheet if is_long else _of_sheet(sheet, missing)


def _of_sheet(sheet: Sheet, missing: float | None) -> Matrix:
    corner = sheet.find("") or 0
    rows = sheet.texts(corner)
    places = [place for place in range(len(sheet.header)) if place != corner]
    if len(places) > len(rows):  # a square matrix may have notes beside it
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
    values = np.array([_row_numbers(sheet, row, places, missing) for row in sheet.rows])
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


def _in_bulk(source: Input, missing: float | None) -> Matrix | None:
    """A large square matrix as programs write it, with no Python string for each cell.

    None for any other file, which then gets the usual rules and messages.
    """
    if source.size < LARGE:
        return None
    import duckdb

    with suppress(ValueError, TextcompError, duckdb.Error):
        header, first, second = islice(source.lines(), 3)
        separator = max(SEPARATORS, key=header.count)
        cells = next(csv.reader([first], delimiter=separator))[1:]
        names = composed(next(csv.reader([header], delimiter=separator)))
        columns = names[-len(cells) :]
        # The first numbers must show the decimal mark, or else no number may have one.
        marks = {mark for mark in ".," if any(map(_DECIMAL[mark], cells + second.split(separator)))}
        if len(columns) < LEAST_COLUMNS or len(names) > len(cells) + 1 or len(marks) > 1:
            return None
        rows: list[str] = []
        values = np.empty((len(columns), len(columns)))
        with duckdb.connect(config={"threads": 1}) as connection:
            for names, text in _blocks(source, separator, len(columns)):
                if any(odd in text for odd in set("_.,") - marks - {separator}):
                    return None
                text = text.replace(",", ".") if "," in marks else text
                found = connection.execute(_NUMBERS, {"cells": text, "separator": separator})
                numbers = found.fetchnumpy()["number"].reshape(len(names), -1)
                if np.isinf(numbers).any() or (missing is None and np.isnan(numbers).any()):
                    return None
                values[len(rows) : len(rows) + len(names)] = np.nan_to_num(
                    numbers, nan=missing or 0
                )
                rows += names
        is_square = sorted(rows) == sorted(set(columns) - {""}) and len(rows) == len(columns)
        if is_square and not TOTAL.fullmatch(rows[-1]):
            return Matrix(rows, columns, values)
    return None


def _blocks(source: Input, separator: str, width: int) -> Iterator[tuple[list[str], str]]:
    """The names of some rows below the header, and all their other cells in one string."""
    named = re.compile(rf'"((?:[^"]|"")*)"[{separator}]|([^"{separator}]*)[{separator}]').match
    is_header = True
    for lines in filter(None, source.line_blocks()):
        names, rests = [], []
        for line in filter(None, lines[is_header:]):
            if not (name := named(line)) or line.count(separator, name.end()) != width - 1:
                raise ValueError("an irregular row")
            names.append(name[2] or (name[1] or "").replace('""', '"'))
            rests.append(line[name.end() :])
        is_header = False
        if names:
            yield composed(names), separator.join(rests)
