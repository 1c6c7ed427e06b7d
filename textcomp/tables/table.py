"""A table: named columns, whole or in blocks."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from textcomp.errors import unknown
from textcomp.ragged import Coded
from textcomp.tables.arrow import Stream
from textcomp.tables.cells import LONGEST_CELL, formatter, is_number
from textcomp.tables.markup import MOST_COLUMNS, escaped, prose_html

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow
    from scipy.sparse import csr_array

Column = np.ndarray | Coded | Sequence[Any]
Columns = Mapping[str, Column]
"""The type of a table's columns, by name."""


class Lines(NamedTuple):
    """The content of a file in `blocks` of whole lines, and `what` it is, such as "7 records"."""

    what: str
    blocks: Callable[[], Iterable[str]]


class Table:
    """Named columns of equal length. NaN and None both mean undefined.

    `caption` tells a newcomer how to read the table. `preview` is how many rows a terminal
    shows (None: the default; 0: none, for a table meant for files). `percent` names the columns
    of rates, which people see as percentages and programs as fractions. A terminal's preview
    leaves out the `hidden` columns.
    """

    def __init__(
        self,
        columns: Columns,
        *,
        caption: str = "",
        preview: int | None = None,
        percent: Sequence[str] = (),
        hidden: Sequence[str] = (),
    ) -> None:
        self.names = list(columns)
        self.caption, self.preview, self.percent, self.hidden = caption, preview, percent, hidden
        self._length, *others = set(map(len, columns.values())) or {0}
        if others:
            raise ValueError("a table's columns must have the same length")
        self._batches: Callable[[], Iterable[Columns]] = lambda: [columns]
        self._arrays: dict[str, np.ndarray] = {}
        self.exact: Callable[[], Any] | None = None  # an Arrow stream with SQL's own types
        self.lines: Mapping[str, Lines] = {}  # what files hold in place of the rows, by extension
        self.longest_cell: int | None = None  # in a terminal's preview, in characters

    @classmethod
    def from_rows(cls, names: Sequence[str], rows: Iterable[Sequence[Any]], **look: Any) -> Self:
        listed = list(rows)
        return cls({name: [row[i] for row in listed] for i, name in enumerate(names)}, **look)

    @classmethod
    def streamed(
        cls,
        names: Sequence[str],
        length: int,
        batches: Callable[[], Iterable[Columns]],
        **look: Any,
    ) -> Self:
        """A table too large to hold: each call of `batches` yields its rows, in like blocks."""
        table = cls({name: [] for name in names}, **look)
        if length:
            table._length, table._batches = length, batches
        return table

    def __len__(self) -> int:
        return self._length

    def batches(self) -> Iterator[Columns]:
        return iter(self._batches())

    def __getitem__(self, name: str) -> np.ndarray:
        """One column as a numpy array."""
        if name not in self.names:
            raise unknown("column", name, self.names)
        if name not in self._arrays:
            self._arrays[name] = _joined(self.batches(), name)
        return self._arrays[name]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """Rows as dictionaries of plain Python values, with None where undefined."""
        for batch in self.batches() if self.names else ():
            for start in range(0, len(batch[self.names[0]]), 4096):
                values = [plain(batch[name][start : start + 4096]) for name in self.names]
                for row in zip(*values, strict=True):
                    yield dict(zip(self.names, row, strict=True))

    def rows(self) -> list[dict[str, Any]]:
        return list(self)

    def every(self, step: int) -> Iterator[dict[str, Any]]:
        """Every `step`th row, without building the others."""
        seen = 0
        for batch in self.batches():
            yield from Table({name: batch[name][-seen % step :: step] for name in self.names})
            seen += len(batch[self.names[0]])

    def to_numpy(self, *names: str) -> np.ndarray:
        """The named columns side by side, or else all the numeric ones."""
        chosen = names or [name for name in self.names if self[name].dtype.kind in "iuf"]
        return np.column_stack([self[name] for name in chosen])

    def to_sparse(
        self, row: str, column: str, value: str
    ) -> tuple["csr_array", list[Any], list[Any]]:
        """A long table as a matrix, with its sorted row and column labels. Repeats add up."""
        from scipy.sparse import csr_array

        (rows, i), (columns, j) = (np.unique(self[n], return_inverse=True) for n in (row, column))
        matrix = csr_array((self[value], (i, j)), shape=(len(rows), len(columns)))
        return matrix, rows.tolist(), columns.tolist()

    def to_pandas(self) -> "pandas.DataFrame":
        import pandas

        batches = list(self.batches())  # in one pass, since each may have to be computed
        return pandas.DataFrame({name: _joined(batches, name) for name in self.names}, copy=True)

    def to_polars(self) -> "polars.DataFrame":
        import polars

        return polars.DataFrame(self)

    def to_arrow(self) -> "pyarrow.Table":
        import pyarrow

        whole = pyarrow.table(self)
        kinds = [
            pyarrow.string() if "string" in str(t) and not t.num_fields else t
            for t in whole.schema.types
        ]
        return whole.cast(pyarrow.schema(zip(self.names, kinds, strict=True)))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """The rows in blocks for any Arrow library, with NaN as null."""
        if self.exact:
            return self.exact().__arrow_c_stream__()
        return Stream(*self.batches()).__arrow_c_stream__()

    def __repr__(self) -> str:
        rows = "".join(f"\n  {row}" for row in islice(self, 3)) + "\n  ..." * (len(self) > 3)
        return f"<Table of {len(self):,} rows: {', '.join(self.names)}{rows}>"

    def _repr_html_(self) -> str:
        return self.to_html(self.preview or 20)

    def to_html(self, most: int) -> str:
        """The caption and the first `most` rows."""
        rows, names = list(islice(self, most)), self.names[:MOST_COLUMNS]
        head, columns = "", []
        for name in names:
            values = [row[name] for row in rows]
            head += f"<th{' class=number' * any(map(is_number, values))}>{escaped(name)}</th>"
            tags = [f'<td data-value="{v}">' if is_number(v) else "<td>" for v in values]
            columns.append(map("{}{}</td>".format, tags, map(escaped, self.cells(name, rows))))
        body = "\n".join(f"<tr>{''.join(cells)}</tr>" for cells in zip(*columns, strict=True))
        remark = prose_html(self.caption)
        if len(rows) < len(self):
            remark += f" <span class=first-rows>The first {most:,} of {len(self):,} rows.</span>"
        if len(names) < len(self.names):
            remark += f" The first {len(names):,} of {len(self.names):,} columns."
        return (
            f"<p class=caption>{remark.strip()}</p><div class=scroll>"
            f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
        )

    def cells(self, name: str, rows: Sequence[Any], longest: int = LONGEST_CELL) -> list[str]:
        """One column of some of its rows, as people are shown it."""
        values = [row[name] for row in rows]
        return list(map(formatter(values, name in self.percent, longest), values))


def _joined(batches: Iterable[Columns], name: str) -> np.ndarray:
    return np.concatenate([_array(batch[name]) for batch in batches])


def _array(column: Column) -> np.ndarray:
    if isinstance(column, np.ndarray):
        return column
    if isinstance(column, Coded):
        return np.array(column.values, object)[column.codes]
    if all(isinstance(value, int | float | np.number) for value in column):
        return np.array(column)
    if all(value is None or isinstance(value, float | Decimal) for value in column):
        return np.array(column, float)
    return np.fromiter(column, object, len(column))


def plain(column: Column) -> list[Any]:
    """A column as Python values, with None where undefined."""
    if isinstance(column, np.ndarray | Coded):
        values = column.tolist()
    else:
        values = [value.item() if isinstance(value, np.generic) else value for value in column]
    return [None if value != value else value for value in values]
