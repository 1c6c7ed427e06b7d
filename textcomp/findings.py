"""What an analysis found: named tables, with a headline, notes and charts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

from textcomp.charts import Chart
from textcomp.errors import TextcompError, unknown
from textcomp.tables.table import Table

__all__ = ["Findings"]


@dataclass(frozen=True)
class Details:
    """What the HTML report shows for a word or n-gram that is clicked: its rates and some lines.

    `columns` names, for each table, the columns that hold such values. With a `separator`, a cell
    holds several. `find` is called only when a report is written, with the first values. It
    returns two tables whose first column is the value. The first has rates, in its last column,
    by the labels or years in its second. The other has sample lines, with a column `hit`.
    """

    columns: Mapping[str, Sequence[str]]
    find: Callable[[list[str]], tuple[Table, Table]]
    separator: str | None = None


class Product(NamedTuple):
    """A file that an analysis can `write` itself, and `what` it holds, such as "7 records"."""

    what: str
    write: Callable[[Path], None]


@dataclass
class Findings:
    """An analysis's tables, the main one first.

    `headline` is the answer in plain sentences, and `notes` say what was skipped or assumed.
    `failure` is why a gate failed: the tables are still shown, and the exit status is 1.
    `products` are what files get, by extension, unless a table is asked for by name.
    """

    tables: dict[str, Table]
    headline: str = ""
    notes: list[str] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    failure: str | None = None
    details: list[Details] = field(default_factory=list, kw_only=True, compare=False)
    products: dict[str, Product] = field(default_factory=dict, kw_only=True, compare=False)

    def __getitem__(self, name: str) -> Table:
        if name not in self.tables:
            raise unknown("table", name, self.tables)
        return self.tables[name]

    def only_chart(self, wanted: int | str) -> Self:
        """The same with one chart: the nth, from 1, or the first with these words in its title."""
        words = str(wanted).casefold()
        for number, chart in enumerate(self.charts, 1):
            if words == str(number) or (not words.isdecimal() and words in chart.title.casefold()):
                return replace(self, charts=[chart])
        titles = "; ".join(f"{n}: {chart.title}" for n, chart in enumerate(self.charts, 1))
        raise TextcompError(f"there is no chart '{wanted}'. The charts are {titles or 'none'}.")

    @property
    def first(self) -> Table:
        return next(iter(self.tables.values()), Table({}))

    def only(self, name: str) -> Self:
        """The same with one table, and the charts that are not drawn from the others."""
        charts = [chart for chart in self.charts if getattr(chart, "table", None) == name]
        charts = charts or [chart for chart in self.charts if not hasattr(chart, "table")]
        return replace(self, tables={name: self[name]}, charts=charts, products={})
