"""Tables whose header names the columns and whose first column names the rows."""

import csv
import re
import struct
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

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
_GAP = re.compile(rb"(?<=[\[,])(?:NA|NaN|nan)?(?=[,\]])")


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
    if source.size < LARGE or source.options.encoding:
        return None
    with suppress(Exception):  # whatever is wrong, the usual path will name it
        header, *start = islice(source.lines(), 3)
        separator = max(SEPARATORS, key=header.count)
        names, first, second = csv.reader([header, *start], delimiter=separator)
        columns = composed(names[1 - len(first) :])
        # The first numbers must show the decimal mark, or else no number may have one.
        marks = [mark for mark in ".," if any(map(_DECIMAL[mark], first[1:] + second[1:]))]
        if len(columns) < LEAST_COLUMNS or len(names) > len(first) or len(marks) > 1:
            return None
        rows: list[str] = []
        values = bytearray()
        for name, numbers in _rows(source, separator, "".join(marks), missing):
            rows.append(name)
            values += struct.pack(f"{len(columns)}d", *numbers)
        rows = composed(rows)
        is_square = sorted(rows) == sorted(set(columns) - {""}) and len(rows) == len(columns)
        if is_square and not TOTAL.fullmatch(rows[-1]):
            return Matrix(rows, columns, np.frombuffer(values).reshape(len(rows), -1))
    return None


def _rows(
    source: Input, separator: str, mark: str, missing: float | None
) -> Iterator[tuple[str, list[float]]]:
    """Each row's name and numbers. They are parsed as a JSON array, which is the fastest way."""
    import msgspec

    parse = msgspec.json.Decoder(list[float]).decode
    parse_with_gaps = msgspec.json.Decoder(list[float | None]).decode
    named = re.compile(f'"((?:[^"]|"")*)"[{separator}]|([^"{separator}]*)[{separator}]'.encode())
    foreign = [odd.encode() for odd in ".," if odd not in (mark, separator)]
    to_json = bytes.maketrans((separator + mark).encode(), b",."[: 1 + len(mark)])
    with source.open() as stream:
        for line in islice(stream, 1, None):
            if line.isspace():
                continue
            if not (name := named.match(line)):
                raise ValueError("a row with no numbers")
            cells = line[name.end() :].rstrip(b"\r\n")
            if any(odd in cells for odd in foreign):
                raise ValueError("another decimal mark")
            array = b"[%b]" % (cells if separator == "," else cells.translate(to_json))
            try:
                numbers = parse(array)
            except ValueError:
                if missing is None:
                    raise
                gapped = parse_with_gaps(_GAP.sub(b"null", array))
                numbers = [missing if number is None else number for number in gapped]
            yield (name[2] or (name[1] or b"").replace(b'""', b'"')).decode(), numbers
