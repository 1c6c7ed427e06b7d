"""The years, dates and numbers in documents' names, which stand in for such metadata."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from textcomp.reading.values import YEAR, Typed, read_values

LIKELY_YEARS = range(1450, 2100)  # where a name has several numbers that could be its year

_YEAR_FIRST = re.compile(r"(?<!\d)(1\d{3}|20\d\d)[-/_.](\d\d?)(?:[-/_.](\d\d?))?(?!\d)")
_COMPACT = re.compile(r"(?<!\d)(1[5-9]\d\d|20\d\d)(\d\d)(\d\d)(?!\d)")
_YEAR_LAST = re.compile(r"(?<!\d)\d\d?([-_.])\d\d?\1(?:1\d{3}|20\d\d)(?!\d)")
_FOUR_DIGITS = re.compile(r"(?<!\d)(\d{4})(?:[-–]\d{4})?(?!\d)")  # a span counts by its start
_LAST_NUMBER = re.compile(r"(\d+)\D*$")


def in_names(column: str, names: Sequence[str]) -> Typed | None:
    """The `year`, `date` or last `number` in each name, if most names have one."""
    find = {"year": _years, "date": _dates, "number": _numbers}.get(column)
    found = find(names) if find else None
    return found if found and 2 * found.values.count(None) < len(names) else None


def _dates(names: Sequence[str]) -> Typed:
    def written(name: str) -> str | None:
        if found := _YEAR_LAST.search(name):
            return found[0].replace("_", "-")
        if found := _YEAR_FIRST.search(name) or _COMPACT.search(name):
            with suppress(ValueError):
                return datetime(*(int(part or 1) for part in found.groups())).isoformat()  # type: ignore[arg-type]
        return None

    found = read_values(list(map(written, names)))
    return found if found.kind == "date" or found.doubt else Typed("date", [None] * len(names))


def _years(names: Sequence[str]) -> Typed:
    """Of several numbers in a name, the one that is a likely year in all names of that form."""
    numbers = [_FOUR_DIGITS.findall(_COMPACT.sub(r"\1", name)) for name in names]
    last = {int(found[1][-9:]) for found in map(_LAST_NUMBER.search, names) if found}
    if {999, 1000} <= last or {2099, 2100} <= last:  # they count the rows of a table
        numbers = [
            found[:-1] if found and name.endswith(found[-1]) else found
            for name, found in zip(names, numbers, strict=True)
        ]
    places = {}
    for count in set(map(len, numbers)) - {0}:
        columns = list(zip(*(found for found in numbers if len(found) == count), strict=True))
        likely = [c for c in columns if all(int(number) in LIKELY_YEARS for number in c)]
        fitting = likely or [c for c in columns if any(map(YEAR.fullmatch, c))]
        if len(set(fitting)) > 1:
            name = next(n for n, found in zip(names, numbers, strict=True) if len(found) == count)
            doubt = (
                f"the year in '{name}' can be {fitting[0][0]} or {fitting[-1][0]}. "
                "Give a table of years with --metadata."
            )
            return Typed("text", [found[0] if found else None for found in numbers], doubt)
        if fitting:
            places[count] = columns.index(fitting[0])
    years = (found[places[len(found)]] if len(found) in places else "" for found in numbers)
    return Typed("number", [int(year) if YEAR.fullmatch(year) else None for year in years])


def _numbers(names: Sequence[str]) -> Typed:
    return Typed("number", [found and float(found[1]) for found in map(_LAST_NUMBER.search, names)])


def years_of(dates: Typed) -> Typed | None:
    """The years in a column of dates. They are certain even where day and month are not."""
    if dates.kind == "date":
        return Typed("number", [moment and moment.year for moment in dates.values])
    found = _years([str(value or "") for value in dates.values])
    is_whole = found.values.count(None) == dates.values.count(None) < len(dates.values)
    return found if is_whole else None
