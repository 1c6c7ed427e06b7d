"""What is known about texts apart from their words, and how far it explains their places."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np

from textcomp.errors import TextcompError, some
from textcomp.ragged import Coded
from textcomp.statistics.significance import mid_ranks
from textcomp.store.attributes import WholeTexts, attribute, metadata_keys
from textcomp.store.corpus import Corpus

FOLLOWS_BELOW = 0.01  # the p, over all axes and columns, at which an axis follows a column
LEAST_FOLLOWED = 0.3  # |r|
MOST_COLUMNS = 20  # of metadata that are tried unasked
TIME_COLUMNS = ("year", "date")

_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", re.IGNORECASE)
_DATE = re.compile(r"(?<!\d)(\d{4})[-/_.](\d\d?)(?:[-/_.](\d\d?)(?:[T ](\d\d):(\d\d))?)?(?!\d)")
_COMPACT_DATE = re.compile(r"(?<!\d)(1[5-9]\d\d|20\d\d)(\d\d)(\d\d)()()(?!\d)")
_YEAR = re.compile(r"(?<!\d)(1\d{3}|20\d\d)(?!\d)")
_DIGITS = re.compile(r"(\d+)\D*$")


@dataclass(frozen=True)
class Covariate:
    """A number for each whole text, NaN where it is unknown. Dates are fractions of years."""

    name: str
    values: np.ndarray
    is_date: bool = False

    def written(self, value: float) -> str | int | float:
        """A value as people write it."""
        if not self.is_date:
            return int(value) if value.is_integer() else float(value)
        start, days = _year(int(value))
        return (start + timedelta(int((value - int(value)) * days + 1e-6))).isoformat()


class Association(NamedTuple):
    """Pearson's r with a number, or the correlation ratio with a category."""

    name: str
    r: float


def works_of(source: Corpus, texts: WholeTexts, column: str | None) -> np.ndarray:
    """Each row's work, numbered from 0: its value in a column, or else its whole text."""
    if column is None:
        return texts.of_row
    pairs = zip(attribute(source, column), texts.of_row.tolist(), strict=True)
    return Coded.of(f"={value}" if value else str(text) for value, text in pairs).codes


def category_codes(values: Sequence[str | None]) -> np.ndarray:
    """A number from 0 for each value, in order of first use, and -1 for None."""
    return Coded.of(value or "" for value in [None, *values]).codes[1:] - 1


def covariate(source: Corpus, texts: WholeTexts, column: str) -> Covariate:
    """The numbers or dates in a column. For `name`, `year` and `date`, names may hold them."""
    keys = [key.casefold() for key in metadata_keys(source)]
    if column.casefold() not in keys and column in ("name", *TIME_COLUMNS):
        if found := _in_names(texts.names, any_number=column == "name"):
            return found
        raise TextcompError(
            f"there is no metadata column '{column}', and names such as {some(texts.names, 2)} "
            "hold no year, date or number. Give a table of them with --metadata."
        )
    values = _by_text(source, texts, column)
    if found := _parsed(column, values):
        return found
    odd = [repr(value) for value in dict.fromkeys(values) if value and not _parsed("", [value])]
    raise TextcompError(
        f"the column '{column}' must hold numbers, or dates that start with the year, such as "
        f"1863-11-19. It has {some(odd, 3) or 'no values, or both kinds'}."
    )


def known_covariates(source: Corpus, texts: WholeTexts) -> list[Covariate]:
    """Every column of numbers or dates that varies, and a year in the names. Time comes first."""
    keys = sorted(metadata_keys(source), key=lambda key: key.casefold() not in TIME_COLUMNS)
    found = [_parsed(key, _by_text(source, texts, key)) for key in keys[:MOST_COLUMNS]]
    if not any(each and each.name.casefold() in TIME_COLUMNS for each in found):
        found.insert(0, _in_names(texts.names, any_number=False))
    found.append(_parsed("label", texts.labels))
    return [each for each in found if each and np.nanmin(each.values) < np.nanmax(each.values)]


def known_categories(source: Corpus, texts: WholeTexts) -> dict[str, list[str | None]]:
    """The label and the metadata columns that hold neither numbers nor dates."""
    columns = {key: _by_text(source, texts, key) for key in metadata_keys(source)[:MOST_COLUMNS]}
    columns = {"label": texts.labels} | columns
    return {key: values for key, values in columns.items() if not _parsed(key, values)}


def associations(
    places: np.ndarray, numbers: Sequence[Covariate], categories: dict[str, list[str | None]]
) -> list[Association | None]:
    """For each column of `places`, what it follows most closely, if a rank test bears that out."""
    coded = {
        name: Coded.of(v or "" for v in [None, *own]).codes[1:] for name, own in categories.items()
    }
    limit = FOLLOWS_BELOW / max(places.shape[1] * (len(numbers) + len(coded)), 1)
    followed: list[Association | None] = []
    for axis in places.T:
        with np.errstate(all="ignore"):
            tried = [(each.name, *_with_number(axis, each.values)) for each in numbers]
            rivals = [(name, *_with_category(axis, codes)) for name, codes in coded.items()]
        # A number says more than the categories that go with it, as a year does than a president.
        for kind in (tried, rivals):
            passed = [
                Association(n, r) for n, r, p in kind if p < limit and abs(r) > LEAST_FOLLOWED
            ]
            if passed:
                break
        followed.append(max(passed, key=lambda each: abs(each.r), default=None))
    return followed


def _with_number(axis: np.ndarray, values: np.ndarray) -> tuple[float, float]:
    """Pearson's r, and the p of Spearman's."""
    from scipy.special import chdtrc

    is_known = ~np.isnan(axis + values)
    if is_known.sum() < 3:
        return np.nan, np.nan
    axis, values = axis[is_known], values[is_known]
    rho = np.corrcoef(mid_ranks(axis), mid_ranks(values))[0, 1]
    return np.corrcoef(axis, values)[0, 1], chdtrc(1, (len(axis) - 1) * rho**2)


def _with_category(axis: np.ndarray, codes: np.ndarray) -> tuple[float, float]:
    """The correlation ratio, less what chance gives; and the p of Kruskal and Wallis."""
    from scipy.special import chdtrc

    is_known = ~np.isnan(axis) & (codes >= 0)
    axis, codes = axis[is_known], np.unique(codes[is_known], return_inverse=True)[1]
    sizes = np.bincount(codes)
    if not 1 < len(sizes) < len(axis):
        return np.nan, np.nan

    def explained(values: np.ndarray) -> float:
        centred = values - values.mean()
        return np.sum(np.bincount(codes, centred) ** 2 / sizes) / (centred @ centred)

    adjusted = 1 - (1 - explained(axis)) * (len(axis) - 1) / (len(axis) - len(sizes))
    statistic = (len(axis) - 1) * explained(mid_ranks(axis))
    return np.sqrt(max(adjusted, 0)), chdtrc(len(sizes) - 1, statistic)


def _by_text(source: Corpus, texts: WholeTexts, column: str) -> list[str | None]:
    values = attribute(source, column)
    return [values[row] for row in texts.first_rows]


def _parsed(name: str, values: Sequence[str | None]) -> Covariate | None:
    """Numbers; or dates, among which a bare year stands for its start."""
    distinct = set(filter(None, values))
    is_date = not all(map(_NUMBER.fullmatch, distinct))
    numbers: dict[str | None, float] = {}
    for value in distinct:
        if not is_date or _YEAR.fullmatch(value):
            numbers[value] = float(value)
        elif (when := _date(_DATE.match(value))) is not None:
            numbers[value] = when
        else:
            return None
    found = np.array([numbers.get(value, np.nan) for value in values])
    return Covariate(name, found, is_date) if distinct else None


def _in_names(names: Sequence[str], *, any_number: bool) -> Covariate | None:
    """The dates in most names, or else their years, or else their last numbers."""
    found = np.array([_date(_DATE.search(n) or _COMPACT_DATE.search(n)) for n in names], float)
    if np.isnan(found).mean() < 0.5:
        return Covariate("date", found, is_date=True)
    years, last = (
        np.array([match and match[1] for match in map(pattern.search, names)], float)
        for pattern in (_YEAR, _DIGITS)
    )
    # Numbers that run through the thousands count the rows of a table, and are no years.
    is_serial = np.any(last[np.isnan(years)] == 999) or np.any(last[np.isnan(years)] == 2100)
    if np.isnan(years).mean() < 0.5 and not is_serial:
        return Covariate("year", years)
    return Covariate("number", last) if any_number and np.isnan(last).mean() < 0.5 else None


def _date(match: re.Match[str] | None) -> float | None:
    if not match:
        return None
    year, month, day, hour, minute = match.groups()
    try:
        when, (start, days) = date(int(year), int(month), int(day or 1)), _year(int(year))
    except ValueError:
        return None
    return when.year + ((when - start).days + (int(hour or 0) + int(minute or 0) / 60) / 24) / days


def _year(year: int) -> tuple[date, int]:
    """Its first day, and how many it has."""
    return date(year, 1, 1), date(year, 12, 31).timetuple().tm_yday
