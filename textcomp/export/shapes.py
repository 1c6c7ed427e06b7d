"""The geometry of charts, cut down to what fits: shared by the terminal and the pictures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any

import numpy as np

from textcomp.charts import Dendrogram, Heatmap, Lines, Scatter
from textcomp.tables.cells import printable
from textcomp.tables.table import Table


@dataclass(frozen=True)
class Points:
    x: np.ndarray
    y: np.ndarray
    labels: list[str]
    groups: list[str]
    remark: str


def points(chart: Scatter | Lines, table: Table, most: int, most_groups: int) -> Points:
    """The rows that can be drawn, thinned evenly. The smallest groups become "other"."""
    step = max(math.ceil(len(table) / most), 1)
    rows = [row for row in table.every(step) if _drawable(row[chart.x]) and _drawable(row[chart.y])]
    if isinstance(chart, Lines) and chart.log_x:
        rows = [row for row in rows if row[chart.x] > 0]
    groups = [name_of(row, [chart.group]) for row in rows]
    names, sizes = np.unique(groups, return_counts=True)
    if len(names) > most_groups:
        largest = set(names[np.argsort(-sizes, kind="stable")[: most_groups - 1]])
        groups = [group if group in largest else "other" for group in groups]
    return Points(
        np.array([row[chart.x] for row in rows], float),
        np.array([row[chart.y] for row in rows], float),
        [name_of(row, [chart.label if isinstance(chart, Scatter) else None]) for row in rows],
        [group or "(none)" for group in groups] if any(groups) else groups,
        f"{len(rows):,} of {len(table):,} points" if len(rows) < len(table) else "",
    )


def name_of(row: dict[str, Any], columns: Sequence[str | None]) -> str:
    return printable(" → ".join(str(row[c]) for c in columns if c and row[c] is not None))


def first_rows(table: Table, value: str, most: int) -> list[dict[str, Any]]:
    return [row for row in islice(table, most) if _drawable(row[value])]


def span(values: np.ndarray, margin: float = 0) -> tuple[float, float]:
    """The range of some values, never empty."""
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    room = (high - low) * margin if high > low else abs(low) / 10 or 1
    return low - room, high + room


def place_labels(
    columns: np.ndarray, rows: np.ndarray, widths: Sequence[int], size: tuple[int, int], reach: int
) -> dict[int, tuple[int, int]]:
    """Where labels start, next to their points on a grid, covering no point and no other label.

    Points and labels extend `reach` cells around their row. Outlying points go first.
    """
    width, height = size
    taken = np.zeros((height + 2 * reach, width), bool)
    for column, row in zip(columns, rows, strict=True):
        taken[row : row + 2 * reach + 1, max(column - reach, 0) : column + reach + 1] = True
    remoteness = np.hypot((columns - columns.mean()) / width, (rows - rows.mean()) / height)
    placed, gap, tall = {}, reach + 2, 2 * reach + 1
    for i in np.argsort(-remoteness, kind="stable")[:400].tolist():
        column, row, wide = int(columns[i]), int(rows[i]), widths[i]
        middle = min(max(column - wide // 2, 0), width - wide)
        beside = [(column + gap, row), (column - gap - wide + 1, row)]
        for x, y in [*beside, (middle, row - tall), (middle, row + tall)]:
            area = taken[y : y + tall, max(x - 1, 0) : x + wide + 1]
            if wide and 0 <= x <= width - wide and 0 <= y < height and not area.any():
                area[:] = True
                placed[i] = x, y
                break
    return placed


def shrunk(chart: Heatmap, most_rows: int, most_columns: int) -> tuple[Heatmap, str]:
    """The matrix with neighbours averaged until it fits, and a remark if they were.

    Texts against themselves are blanked, since they would use up the range of shades.
    """
    values = np.array(chart.values, float)
    if list(chart.rows) == list(chart.columns) and len(set(values.diagonal().round(6))) == 1:
        np.fill_diagonal(values, np.nan)
    known = np.isfinite(values)
    sums, counts, names = np.where(known, values, 0), known.astype(np.int32), []
    for axis, (labels, most) in enumerate([(chart.rows, most_rows), (chart.columns, most_columns)]):
        starts = np.arange(0, len(labels), max(math.ceil(len(labels) / most), 1))
        sums, counts = np.add.reduceat(sums, starts, axis), np.add.reduceat(counts, starts, axis)
        names.append([_and_more(labels[a], b - a) for a, b in pairwise([*starts, len(labels)])])
    means = np.divide(sums, counts, out=np.full(sums.shape, np.nan), where=counts > 0)
    remark = "" if means.shape == values.shape else "neighbouring rows and columns are averaged"
    return Heatmap(chart.title, names[0], names[1], means), remark


@dataclass(frozen=True)
class Fork:
    """A join at `height` of two branches, each given as (position among the leaves, height)."""

    height: float
    upper: tuple[float, float]
    lower: tuple[float, float]
    colour: str


def forks(chart: Dendrogram, most: int) -> tuple[list[str], list[Fork]]:
    """The leaves in order and the joins. Past `most` leaves, the closest texts share one."""
    from scipy.cluster.hierarchy import dendrogram

    names, sizes = list(chart.names), [1] * len(chart.names)
    for a, _, _, size in chart.linkage.tolist():
        names.append(names[int(a)])
        sizes.append(int(size))
    tree = dendrogram(
        chart.linkage,
        p=most,
        truncate_mode="lastp",
        no_plot=True,
        color_threshold=chart.cut,
        above_threshold_color="",
        leaf_label_func=lambda node: _and_more(names[node], sizes[node]),
    )
    # scipy puts leaf i at 10 i + 5, and gives each join as the four corners of a U.
    return tree["ivl"], [
        Fork(d[1], ((i[0] - 5) / 10, d[0]), ((i[3] - 5) / 10, d[3]), colour)
        for i, d, colour in zip(tree["icoord"], tree["dcoord"], tree["color_list"], strict=True)
    ]


def _and_more(name: str, size: int) -> str:
    return printable(name) + (f" +{size - 1}" if size > 1 else "")


def _drawable(value: Any) -> bool:
    return value is not None and math.isfinite(value)
