"""Splits a file into rows, whatever separates its cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, islice, pairwise, repeat
from operator import add
from typing import NamedTuple

from textcomp.reading import limits
from textcomp.reading.columns import find_column
from textcomp.reading.inputs import Input

LOOK_AHEAD = 60  # lines in which the separator and the header are sought
SAMPLE = 2_000_000  # characters; more than a row of any matrix that fits in memory
SEPARATORS = "\t;,|"
NO_SEPARATOR = "\x1f"
FIGURE = r"[-+−]?(?:\d+(?:[.,]\d+|[ '’\xa0\u202f]\d{3})*|\.\d+)(?:[eE][-+]?\d+)?%?"
_COMMENT = re.compile(r"\s*#+(\s|$)")
_SEPARATING_COMMA = re.compile(r',(?! +[^\d\s])(?=[^"]*$)')
_new = tuple.__new__  # three times as fast as calling a named tuple
_parsed = partial(csv.reader, skipinitialspace=True)


class SheetRow(NamedTuple):
    """The cells of a row, and the line of the file on which it starts."""

    line: int
    cells: list[str]


def _rows(source: Input, lines: Iterable[str], separator: str) -> Iterator[SheetRow]:
    reader = _parsed(map(add, lines, repeat("\n")), delimiter=separator, strict=True)
    line = 1
    try:
        for cells in reader:
            if cells and (cells[0].strip() or "".join(cells).strip()):
                yield _new(SheetRow, (line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise source.error(
            f'the quotes do not pair up ({error}). Write a " inside a quoted cell as "".', line
        ) from error


def delimited_rows(
    source: Input, columns: Sequence[str], is_list: bool
) -> tuple[Iterator[SheetRow], str]:
    """The rows that are not empty, and their separator. `columns` may be in the header.

    A list holds phrases, so spaces never separate its cells, and it may have comments.
    """
    csv.field_size_limit(limits.LINE_LENGTH)
    rest = source.lines()
    if is_list:
        rest = ("" if _COMMENT.match(line) else line for line in rest)
    start = list(rest if is_list else islice(rest, LOOK_AHEAD))
    is_csv = source.extension == ".csv"
    if start and (declared := re.fullmatch(r'"?sep=([^\w"])"?\W*', start[0])):
        separator, start[0] = declared[1], ""
    elif is_list:
        separator, start = _list_layout(start, columns, is_csv)
    else:
        separator = _separator(_sample(start), columns, SEPARATORS + " ")
    lines: Iterable[str] = chain(start, rest)
    if separator == "\t":
        lines = _with_bare_quotes_escaped(lines, usual(s.count("\t") for s in start if "\t" in s))
    elif separator == " ":
        lines = (" ".join(line.split()) for line in lines)
    elif separator == NO_SEPARATOR and not is_csv:
        lines = _with_bare_quotes_escaped(_one_cell_each(source, lines), 0)
    return _rows(source, lines, separator), separator


def usual(widths: Iterable[int]) -> int:
    """The commonest, and of those the largest."""
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def _sample(lines: list[str]) -> list[str]:
    """Long lines are fewer, not cut short, since that would change their number of cells."""
    sizes = accumulate(map(len, lines))
    return [line[:SAMPLE] for line in lines[: max(5, sum(size <= SAMPLE for size in sizes))]]


def _list_layout(lines: list[str], columns: Sequence[str], is_csv: bool) -> tuple[str, list[str]]:
    """A list's separator and lines. Outside CSV, `yes, please` is one phrase."""
    filled = _sample(list(filter(str.strip, lines))[:LOOK_AHEAD])
    for mark in SEPARATORS.strip():
        header = filled[0].replace('"', "").split(mark) if filled else []
        if len(header) > 1 and find_column(header, *columns) is not None:
            return mark, lines
    if any("\t" in line.strip() for line in lines):
        is_aligned = len({line.count("\t") for line in lines if "\t" in line}) > 1
        return "\t", [re.sub("\t+", "\t", line) for line in lines] if is_aligned else lines
    if is_csv and (mark := _separator(filled, columns, SEPARATORS)) != NO_SEPARATOR:
        return mark, lines
    commas = [line for line in filled if "," in line]
    are_decimal = len(commas) < len(filled) and not re.search(r"\D,|,\D", "".join(commas))
    for mark in SEPARATORS.replace(",", "") if are_decimal and commas else SEPARATORS:
        counted = re.compile(rf"(?:[^\d\s]|\d(?!,\d{{3}}\b)) *[{mark}] *{FIGURE}\s*$")
        if any(mark in line and counted.search(line[-200:]) for line in lines):
            if mark == "," and not is_csv:
                return "\t", [_SEPARATING_COMMA.sub("\t", line) for line in lines]
            return mark, lines
    return NO_SEPARATOR, lines


def _separator(lines: list[str], columns: Sequence[str], choices: str) -> str:
    """The one that shows a wanted column in a header, or else splits the most lines alike."""

    def merit(separator: str) -> tuple[bool, float]:
        parsed = _parsed(map(str.strip, lines) if separator == " " else lines, delimiter=separator)
        rows = [cells for cells in parsed if "".join(cells).strip()]
        width = usual(len(cells) for cells in rows if len(cells) > 1)
        alike = [cells for cells in rows if len(cells) == width]
        if separator == " ":  # only tables of numbers are aligned with spaces
            numbers = [cells for cells in alike if re.fullmatch(r"[-+]?\d[-\d.,e%]*", cells[-1])]
            alike = alike if 2 * len(numbers) >= len(alike) else []
        header = next((cells for cells in rows if find_column(cells, *columns) is not None), [])
        if separator == NO_SEPARATOR:
            return bool(header), len(rows) if header else len(rows) / 3
        is_header = len(header) > 1 and (separator != " " or header in alike)
        return is_header, len(alike) - (separator == " ") / 2

    return max(choices + NO_SEPARATOR, key=merit)


def _one_cell_each(source: Input, lines: Iterable[str]) -> Iterator[str]:
    """In one column, nothing tells a quoted cell of several lines from quotes in the text."""
    opened = None
    for number, line in enumerate(lines, 1):
        if '"' in line and (bare := line.replace('""', "")).count('"'):
            if opened and bare.find('"') == len(bare) - 1:
                raise source.error(
                    f"lines {opened} to {number} can be one quoted cell, or rows with quotes in "
                    "their text. For one cell, call the file .csv; for rows, add a column of ids.",
                    opened,
                )
            opened = number if bare.rfind('"') == 0 else None
        yield line


def _with_bare_quotes_escaped(lines: Iterable[str], tabs: int) -> Iterator[str]:
    """Spreadsheets quote the cells of a TSV file; most programs write quotes as plain text."""
    is_inside = False  # a quoted cell that runs over several lines
    for line, following in pairwise(chain(lines, ["\t" * tabs])):
        if '"' in line and is_inside:
            is_inside = line.count('"') % 2 == 0
        elif '"' in line:
            try:
                next(_parsed([line], delimiter="\t", strict=True))
            except csv.Error as error:
                is_short = min(line.count("\t"), following.count("\t")) < tabs
                is_inside = is_short and "end of data" in str(error)
                if not is_inside:
                    line = '"' + line.replace('"', '""').replace("\t", '"\t"') + '"'
        yield line
