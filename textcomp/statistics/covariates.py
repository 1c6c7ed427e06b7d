"""What is known about texts apart from their words, and how far it explains their places."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

import numpy as np

from textcomp.errors import TextcompError, some
from textcomp.ragged import Coded
from textcomp.statistics.significance import ranks
from textcomp.store.attributes import WholeTexts, attribute, given_columns, metadata_of, settled
from textcomp.store.corpus import Corpus
from textcomp.store.metadata.columns import Column, Metadata

FOLLOWS_BELOW = 0.01  # the p, over all axes and columns, at which an axis follows a column
LEAST_FOLLOWED = 0.3  # |r|
NUMBER_LEAD = 0.1  # a number says more than a category of about its r: a year, than a president
MOST_COLUMNS = 20  # of metadata that are tried unasked
TIME_COLUMNS = ("year", "date")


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
    found = settled(source, lambda metadata: _along(metadata, column))
    if found and (numbers := _numbers(found, source, texts)):
        return numbers
    if found and found.typed.doubt:
        raise TextcompError(f"'{found.name}' can be read two ways: {found.typed.doubt}")
    if not found and column in ("name", *TIME_COLUMNS):
        raise TextcompError(
            f"there is no metadata column '{column}', and names such as {some(texts.names, 2)} "
            "hold no year, date or number. Give a table of them with --metadata."
        )
    first = next(filter(None, attribute(source, column)), None)
    odd = found.typed.odd if found else first
    raise TextcompError(
        f"the column '{column}' must hold numbers, or dates with a full year, such as 1863-11-19. "
        f"It has {repr(odd[:40]) if odd else 'no values, or both kinds'}."
    )


def known_covariates(source: Corpus, texts: WholeTexts) -> list[Covariate]:
    """Every column of numbers or dates that varies, and a year in the names. Time comes first."""
    metadata = metadata_of(source)
    names = sorted(given_columns(metadata), key=lambda name: name.casefold() not in TIME_COLUMNS)
    columns = [metadata.column(name) for name in [*names[:MOST_COLUMNS], "label"]]
    found = [each and _numbers(each, source, texts) for each in columns]
    if not any(each and each.name.casefold() in TIME_COLUMNS for each in found):
        year = metadata.implied("year") if metadata.is_given("date") else _in_names(metadata)
        found.insert(0, year and _numbers(year, source, texts))
    return [each for each in found if each and np.nanmin(each.values) < np.nanmax(each.values)]


def known_categories(source: Corpus, texts: WholeTexts) -> dict[str, list[str | None]]:
    """The label and the metadata columns that hold neither numbers nor dates."""
    metadata, ids = metadata_of(source), source.documents[0][texts.first_rows]
    columns = map(metadata.column, ["label", *given_columns(metadata)[:MOST_COLUMNS]])
    return {
        each.name: texts.labels if each.name == "label" else each.categories(ids)
        for each in columns
        if each and each.typed.kind not in ("number", "date")
    }


def associations(
    places: np.ndarray, numbers: Sequence[Covariate], categories: dict[str, list[str | None]]
) -> list[Association | None]:
    """For each column of `places`, what it follows most closely, if a rank test bears that out."""
    coded = {name: category_codes(own) for name, own in categories.items()}
    limit = FOLLOWS_BELOW / max(places.shape[1] * (len(numbers) + len(coded)), 1)
    followed: list[Association | None] = []

    def strength(found: Association) -> float:
        return abs(found.r) + NUMBER_LEAD * any(each.name == found.name for each in numbers)

    for axis in places.T:
        with np.errstate(all="ignore"):
            tried = [(each.name, *_with_number(axis, each.values)) for each in numbers]
            rivals = [(name, *_with_category(axis, codes)) for name, codes in coded.items()]
        passed = [
            Association(name, r)
            for name, r, p in tried + rivals
            if p < limit and abs(r) > LEAST_FOLLOWED
        ]
        followed.append(max(passed, key=strength, default=None))
    return followed


def _with_number(axis: np.ndarray, values: np.ndarray) -> tuple[float, float]:
    """Pearson's r, and the p of Spearman's."""
    from scipy.special import chdtrc

    is_known = ~np.isnan(axis + values)
    if is_known.sum() < 3:
        return np.nan, np.nan
    axis, values = axis[is_known], values[is_known]
    rho = np.corrcoef(ranks(axis), ranks(values))[0, 1]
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
    statistic = (len(axis) - 1) * explained(ranks(axis))
    return np.sqrt(max(adjusted, 0)), chdtrc(len(sizes) - 1, statistic)


def _along(metadata: Metadata, column: str) -> Column | None:
    """A column; or, for want of one, the finest time or number that the names hold."""
    is_dated = column == "year" and metadata.is_given("date")
    if metadata.is_given(column) or column not in ("name", *TIME_COLUMNS) or is_dated:
        return metadata.column(column)
    found = metadata.column(column) if metadata.labels_by(column) else _in_names(metadata)
    return found or (metadata.implied("number") if column == "name" else None)


def _in_names(metadata: Metadata) -> Column | None:
    dates = metadata.implied("date")
    return dates if dates and not dates.typed.doubt else metadata.implied("year")


def _numbers(column: Column, source: Corpus, texts: WholeTexts) -> Covariate | None:
    if column.typed.kind not in ("number", "date"):
        return None
    values = column.values(source.documents[0][texts.first_rows])
    if is_date := column.typed.kind == "date":
        values = [moment and _as_year(moment) for moment in values]
    numbers = np.array(values, float)
    return None if np.isnan(numbers).all() else Covariate(column.name, numbers, is_date)


def _as_year(moment: datetime) -> float:
    elapsed = moment - datetime(moment.year, 1, 1)
    return moment.year + elapsed / timedelta(_year(moment.year)[1])


def _year(year: int) -> tuple[date, int]:
    """Its first day, and how many it has."""
    return date(year, 1, 1), date(year, 12, 31).timetuple().tm_yday
