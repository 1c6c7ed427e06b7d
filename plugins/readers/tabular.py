"""CSV, TSV and spreadsheets: a row is a document."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from operator import itemgetter

from textcomp import Document, Input
from textcomp.reading.batches import BATCH_CHARACTERS, BATCH_ROWS, DocumentBatch, each_document
from textcomp.reading.columns import Columns, MissingColumnError, find_column, text_columns
from textcomp.reading.grid import Grid, read_grids
from textcomp.reading.workbooks import WORKBOOKS


def read(source: Input) -> Iterator[Document | DocumentBatch]:
    """A document for each row of a delimited file or a workbook."""
    names = text_columns(source.options)
    grids = read_grids(source, names)
    named = [grid for grid in grids if find_column(grid.header.cells, *names) is not None]
    if len(named) > 1:
        yield from _of_sheets(source, named)
    elif grids:
        yield from _batches(source, (named or grids)[0])


def _batches(source: Input, grid: Grid) -> Iterator[Document | DocumentBatch]:
    columns = Columns(source, grid.header.cells, grid.header.line)
    first, count = 1, 8
    while block := list(islice(grid.rows, count)):
        rows = [cells for _, cells in block]
        cells = [list(map(itemgetter(place), rows)) for place in range(len(rows[0]))]
        yield from columns.parts(cells, first, line_numbers=[line for line, _ in block])
        first += len(rows)
        size = sum(sum(map(len, column)) for column in cells)
        count = min(BATCH_ROWS, 8 * count, 1 + count * BATCH_CHARACTERS // size)


def _of_sheets(source: Input, grids: list[Grid]) -> Iterator[Document]:
    """Sheets often number their rows alike, so then the sheet's name goes before each id."""
    named = {grid.name: replace(source, name=f"{source.name}/{grid.name}") for grid in grids}
    sheets = {grid.name: list(each_document(_batches(named[grid.name], grid))) for grid in grids}
    ids = [name for documents in sheets.values() for name in {each.name for each in documents}]
    is_clashing = len(set(ids)) < len(ids)
    for sheet, documents in sheets.items():
        for document in documents:
            document.name = f"{sheet}/{document.name}" if is_clashing else document.name
            document.metadata = {"sheet": sheet} | (document.metadata or {})
            yield document


def has_text(source: Input, read: Callable[[Input], Iterable[object]]) -> bool:
    """Whether a table has a text column, and so is more than a list of facts about texts."""
    try:
        next(iter(read(source)), None)
    except MissingColumnError:
        return False
    return True


def is_delimited(source: Input) -> bool:
    """Under another extension, the first line must be a header with a `text` column."""
    if source.extension in (".csv", ".tsv"):
        return has_text(source, read)
    separators = "\t" if source.extension else "[\t,;]"
    if not source.first_lines or len(source.first_lines[0]) > 1000:
        return False
    header = [cell.strip('"') for cell in re.split(separators, source.first_lines[0])]
    is_header = len(header) > 1 and all(cell.count(" ") < 3 for cell in header)
    wanted = source.options.text_fields or ["text"]
    return is_header and find_column(header, *wanted) is not None


def is_workbook(source: Input) -> bool:
    return source.extension in WORKBOOKS and has_text(source, read)
