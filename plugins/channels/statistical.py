"""A channel from counts: a confusion matrix, or a list of `spoken heard count`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import textcomp
from textcomp import Channel
from textcomp.phonetics.counts import GAPS, Count, channel_of
from textcomp.reading import Sheet, read_table
from textcomp.reading.matrices import read_matrix

SPOKEN = ("spoken", "ref", "reference")
HEARD = ("heard", "hyp", "hypothesis")
COUNT = ("count", "probability", "frequency")


@textcomp.hookimpl
def register_channels(register: textcomp.Register) -> None:
    summary = "From a confusion matrix or a list of counts: FILE, or statistical:FILE"
    register(textcomp.ChannelSource("statistical", summary, build=build))


def build(argument: str, phones: Sequence[str] = ()) -> Channel:
    if not argument:
        raise textcomp.UsageError("the statistical channel needs a file: statistical:FILE.")
    sheet = read_table(argument, [*SPOKEN, *HEARD])
    counts = _listed(sheet) or _of_matrix(sheet)
    totals: dict[str, float] = defaultdict(float)
    for line, (spoken, heard, count) in counts:
        totals[spoken] += count
        if count < 0:
            raise sheet.error(
                f"'{spoken}' heard as '{heard}' has a negative count. Correct it.", line
            )
        if not spoken or not heard:
            raise sheet.error("a phone is missing. Write <eps> for nothing.", line)
    for line, (spoken, _, _) in counts:
        if not totals[spoken] and spoken.lower() not in GAPS:
            raise sheet.error(f"the row of '{spoken}' is all zeros. Correct or remove it.", line)
    return channel_of(Path(argument).name, (count for _, count in counts))


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+−]?[.,]?\d[-+\d.,\s'’e%]*", cell, re.IGNORECASE))


def _listed(sheet: Sheet) -> list[tuple[int | None, Count]]:
    """The counts of a list, with or without a header. A matrix gives none."""
    places = [sheet.find(*names) for names in (SPOKEN, HEARD, COUNT)]
    rows: list[tuple[int | None, list[str]]] = list(sheet.rows)
    if None in places:
        named = sum(bool(cells[1]) and not _is_number(cells[1]) for _, cells in rows if cells[2:])
        if len(sheet.header) != 3 or 2 * named <= len(rows):
            return []
        places = [0, 1, 2]
        rows[:0] = [(None, sheet.header)] * _is_number(sheet.header[2])
    a, b, count = (place or 0 for place in places)
    return [(line, (cells[a], cells[b], sheet.number(cells[count], line))) for line, cells in rows]


def _of_matrix(sheet: Sheet) -> list[tuple[int | None, Count]]:
    matrix = read_matrix(sheet, missing=0)
    heard = matrix.columns
    if not set(heard) & set(matrix.rows):  # the header may be in another letter case
        spelt = {name.lower(): name for name in matrix.rows}
        heard = [spelt.get(name.lower(), name) for name in heard]
    return [
        (sheet.rows[row].line, (matrix.rows[row], heard[column], float(count)))
        for (row, column), count in np.ndenumerate(matrix.values)
    ]
