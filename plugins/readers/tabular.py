"""CSV, TSV and spreadsheets: a row is a document."""

import re
from collections.abc import Callable, Iterable

import textcomp
from textcomp import Input, Reader
from textcomp.reading.columns import MissingColumnError, find_column
from textcomp.reading.grid import grid_documents

from . import ljspeech

DELIMITED = (".csv", ".tsv")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


def has_text(source: Input, read: Callable[[Input], Iterable[object]]) -> bool:
    """Whether a table has a text column, and so is more than a list of facts about texts."""
    try:
        next(iter(read(source)), None)
    except MissingColumnError:
        return False
    return True


def is_delimited(source: Input) -> bool:
    """Under another extension, the first line must be a header with a `text` column."""
    if source.extension in DELIMITED:
        return has_text(source, grid_documents)
    separators = "\t" if source.extension else "[\t,;]"
    if not source.first_lines or len(source.first_lines[0]) > 1000:
        return False
    header = [cell.strip('"') for cell in re.split(separators, source.first_lines[0])]
    is_header = len(header) > 1 and all(cell.count(" ") < 3 for cell in header)
    wanted = source.options.text_fields or ["text"]
    return is_header and find_column(header, *wanted) is not None


def is_workbook(source: Input) -> bool:
    return source.extension in WORKBOOKS and has_text(source, grid_documents)


@textcomp.hookimpl
def register_readers(register: textcomp.Register) -> None:
    read = grid_documents
    summary = "CSV, TSV and other delimited tables"
    register(Reader("csv", summary, read=read, extensions=DELIMITED, recognises=is_delimited))
    summary = "Excel and OpenDocument workbooks"
    register(Reader("xlsx", summary, read=read, extensions=WORKBOOKS, recognises=is_workbook))
    summary = "LJ Speech lists: id|text|normalised text"  # registered later, so asked before csv
    register(
        Reader(
            "ljspeech",
            summary,
            read=ljspeech.read,
            extensions=[".csv"],
            recognises=ljspeech.recognises,
        )
    )
