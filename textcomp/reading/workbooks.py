"""Reads the rows of a spreadsheet."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from textcomp.reading import limits
from textcomp.reading.columns import as_text, find_column
from textcomp.reading.delimited import LOOK_AHEAD, SheetRow
from textcomp.reading.inputs import Input

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_FILLED_CELL = re.compile(rb'[<:]c [^<>]*?\br="([A-Z]+)(\d+)"[^<>]*(?<!/)>')


def workbook_sheets(source: Input, columns: Sequence[str]) -> dict[str, Iterator[SheetRow]]:
    """By name, the rows of each visible sheet that has a wanted column, or else of the largest."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with source.on_disk() as path, source.parsing("workbook"):
        if source.extension != ".xls":  # that format has few cells, and is no archive
            _check_size(replace(source, path=path, member=None))
        book = CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes()))
        shown = (each for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible)
        sheets = [book.get_sheet_by_name(each.name, load_merged_cells=False) for each in shown]
    sheets = [sheet for sheet in sheets if sheet.height]
    named = [
        sheet
        for sheet in sheets
        if any(find_column(row, *columns) is not None for row in sheet.to_python(nrows=LOOK_AHEAD))
    ]
    chosen = named or sorted(sheets, key=lambda each: -each.height * each.width)[:1]
    return {sheet.name: _rows(sheet) for sheet in chosen}


def _rows(sheet: Any) -> Iterator[SheetRow]:
    for line, values in enumerate(sheet.iter_rows(), 1):
        cells = [as_text(value) for value in values]
        if "".join(cells).strip():
            yield SheetRow(line, cells)


def _check_size(book: Input) -> None:
    """A sheet is held as a full grid, so one stray cell far away would exhaust the memory."""
    for name, member in book.members().items():
        if "worksheets/" not in name:
            continue
        rows = columns = 0
        for block in member.blocks():
            cells = _FILLED_CELL.findall(block)
            rows = max(rows, max((int(row[:9]) for _, row in cells), default=0))
            columns = max([columns, *map(_column_number, {letters for letters, _ in cells})])
        if rows * columns > limits.SHEET_CELLS:
            raise book.error(
                f"a sheet spans {rows:,} rows and {columns:,} columns, over the limit of "
                f"{limits.SHEET_CELLS:,} cells. Delete stray cells, or save it as CSV."
            )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters[:9])))
