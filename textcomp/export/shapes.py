"""The geometry of charts, cut down to what fits: shared by the terminal and the pictures."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from textcomp.charts import Dendrogram, Heatmap, Lines, Scatter
from textcomp.reading.columns import as_text
from textcomp.tables.cells import clipped, formatter, printable
from textcomp.tables.table import Table

MOST_LABELS = 400  # points that are tried
LONGEST_NAME = 300  # characters, as a tooltip shows it
LEAST_LEVELS = 5  # fewer distinct numbers are groups like any others
OUTLIER_RANGES = 1.5  # interquartile ranges beyond the quartiles, as in a box plot


class Points(NamedTuple):
    """A chart's points. Groups that are numbers are in `levels`, and `groups` has their ranges."""

    x: np.ndarray
    y: np.ndarray
    labels: list[str]
    groups: list[str]
    levels: np.ndarray | None
    tips: list[str]
    remark: str


def points(chart: Scatter | Lines, table: Table, most: int, most_groups: int) -> Points:
    """The rows that can be drawn, thinned evenly."""
    step = max(math.ceil(len(table) / most), 1)
    rows = [row for row in table.every(step) if _drawable(row[chart.x]) and _drawable(row[chart.y])]
    if isinstance(chart, Lines) and chart.log_x:
        rows = [row for row in rows if row[chart.x] > 0]
    groups = [name_of(row, [chart.group]) for row in rows]
    name, more = (chart.label, chart.tooltip) if isinstance(chart, Scatter) else (None, ())
    labels = [name_of(row, [name]) for row in rows]
    values = [
        [f"{printable(column)} {cell}" for cell in table.cells(column, rows, LONGEST_NAME)]
        for column in (*more, chart.x, chart.y)
    ]
    tips = [" · ".join(filter(None, parts)) for parts in zip(labels, groups, *values, strict=True)]
    levels = _levels(groups) if isinstance(chart, Scatter) else None
    return Points(
        np.array([row[chart.x] for row in rows], float),
        np.array([row[chart.y] for row in rows], float),
        labels,
        fewer_groups(groups, most_groups) if levels is None else _ranges(levels),
        levels,
        tips,
        f"{len(rows):,} of {len(table):,} points" if len(rows) < len(table) else "",
    )


def facets(chart: Lines, table: Table) -> list[tuple[str, Table]]:
    """The name and the rows of each panel."""
    if not chart.facet or not len(table):
        return [("", table)]
    values, panels = table[chart.facet], []
    for value in dict.fromkeys(values.tolist()):
        own = {name: table[name][values == value] for name in table.names}
        panels.append((printable(value), Table(own, percent=table.percent)))
    return panels


def landmarks(chart: Lines) -> tuple[list[float], list[tuple[float, float, str]]]:
    """The x values of a chart's rules, and the names to write above it, with where they apply."""
    marks = [] if chart.mark is None else np.ravel(chart.mark).astype(float).tolist()
    written = chart.mark_labels or [f"{mark:.6g}" for mark in marks]
    names = [*zip(marks, marks, written, strict=True), *chart.stretches]
    rules = [*marks, *(float(start) for start, _, _ in chart.stretches[1:])]
    return rules, [(float(start), float(end), printable(name)) for start, end, name in names]


def stretch_numbers(chart: Lines, x: np.ndarray) -> np.ndarray:
    """The stretch that each x value lies in. A curve does not run on from one into the next."""
    return np.searchsorted(sorted(start for start, _, _ in chart.stretches[1:]), x, "right")


def fewer_groups(groups: list[str], most: int) -> list[str]:
    """The smallest groups become "other", and the lack of one gets a name."""
    names, sizes = np.unique(groups, return_counts=True)
    if len(names) > most:
        largest = set(names[np.argsort(-sizes, kind="stable")[: most - 1]])
        groups = [group if group in largest else "other" for group in groups]
    return [group or "(none)" for group in groups] if any(groups) else groups


def _levels(groups: list[str]) -> np.ndarray | None:
    try:
        levels = np.array([group or "nan" for group in groups], float)
    except ValueError:
        return None
    levels[np.isinf(levels)] = np.nan
    return levels if len(np.unique(levels[~np.isnan(levels)])) >= LEAST_LEVELS else None


def _ranges(levels: np.ndarray) -> list[str]:
    """The quartile that each level is in, by its least and greatest value."""
    is_known = ~np.isnan(levels)
    quartiles = np.searchsorted(np.quantile(levels[is_known], [0.25, 0.5, 0.75]), levels)
    names = np.full(len(levels), "(none)", object)
    for quartile in np.unique(quartiles[is_known]):
        members = is_known & (quartiles == quartile)
        names[members] = f"{levels[members].min():g} to {levels[members].max():g}"
    return names.tolist()


def name_of(row: dict[str, Any], columns: Sequence[str | None]) -> str:
    values = (row[column] for column in columns if column and row[column] is not None)
    return printable(" → ".join(clipped(as_text(value), LONGEST_NAME) for value in values))


def first_rows(table: Table, value: str, most: int) -> list[dict[str, Any]]:
    return [row for row in islice(table, most) if _drawable(row[value])]


def span(values: np.ndarray, margin: float = 0) -> tuple[float, float]:
    """The range of some values, never empty."""
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    room = (high - low) * margin if high > low else abs(low) / 10 or 1
    return low - room, high + room


def _are_counts(values: np.ndarray) -> bool:
    return bool((values == values.round()).all())


def cell_formatter(values: np.ndarray) -> Callable[[float], str]:
    """How a heat map prints its values: counts without decimals."""
    return "{:,.0f}".format if _are_counts(values) else formatter(values.tolist())


def usual_span(values: np.ndarray) -> tuple[float, float]:
    """The range without outliers, which would leave one shade for the rest. Counts keep all."""
    if not _are_counts(values):
        low, high = np.quantile(values, [0.25, 0.75])
        if (reach := OUTLIER_RANGES * (high - low)) > 0:
            values = values[(values >= low - reach) & (values <= high + reach)]
    return span(values)


def place_labels(
    columns: np.ndarray, rows: np.ndarray, widths: Sequence[int], size: tuple[int, int], reach: int
) -> dict[int, int]:
    """The column where each label starts, left or right of its point on a grid.

    A label needs its own point to be the nearest, and covers no other label. Points and labels
    extend `reach` cells around their row. Outlying points go first.
    """
    if not len(columns):
        return {}
    (width, height), gap, placed = size, reach + 2, {}
    taken = np.zeros((height + 2 * reach, width), bool)
    remoteness = np.hypot((columns - columns.mean()) / width, (rows - rows.mean()) / height)
    for i in np.argsort(-remoteness, kind="stable")[:MOST_LABELS].tolist():
        column, row, wide = int(columns[i]), int(rows[i]), widths[i]
        rivals = np.delete(columns, i)[np.delete(abs(rows - row) <= 2.5 * reach, i)]
        for x in (column + gap, column - gap - wide + 1):
            area = taken[row : row + 2 * reach + 1, max(x - gap, 0) : x + wide + gap]
            is_clear = not ((rivals >= x - gap - reach) & (rivals < x + wide + gap + reach)).any()
            if wide and 0 <= x <= width - wide and is_clear and not area.any():
                area[:], placed[i] = True, x
                break
    return placed


class Shrunk(NamedTuple):
    """A matrix whose rows and columns may each stand for several `members`."""

    values: np.ndarray
    rows: list[str]
    columns: list[str]
    row_members: list[list[str]]
    column_members: list[list[str]]
    remark: str


def shrunk(chart: Heatmap, most: int) -> Shrunk:
    """The matrix with neighbours averaged until it fits.

    Texts against themselves are blanked, since they would use up the range of shades.
    """
    values = np.array(chart.values, float)
    if list(chart.rows) == list(chart.columns) and len(set(values.diagonal().round(6))) == 1:
        np.fill_diagonal(values, np.nan)
    known = np.isfinite(values)
    sums, counts, members = np.where(known, values, 0), known.astype(np.int32), []
    for axis, labels in enumerate([chart.rows, chart.columns]):
        starts = range(0, len(labels), step := max(math.ceil(len(labels) / most), 1))
        sums, counts = np.add.reduceat(sums, starts, axis), np.add.reduceat(counts, starts, axis)
        members.append([[*map(printable, labels[a : a + step])] for a in starts])
    means = np.divide(sums, counts, out=np.full(sums.shape, np.nan), where=counts > 0)
    remark = "" if means.shape == values.shape else "neighbouring rows and columns are averaged"
    rows, columns = ([*map(_and_more, each)] for each in members)
    return Shrunk(means, rows, columns, members[0], members[1], remark)


class Leaf(NamedTuple):
    """One text, or several close ones. `group` is their commonest."""

    name: str
    members: list[str]
    group: str


class Fork(NamedTuple):
    """A join at `height` of two branches, each given as (position among the leaves, height)."""

    height: float
    upper: tuple[float, float]
    lower: tuple[float, float]
    colour: str
    members: list[str]
    support: float


def forks(chart: Dendrogram, most: int) -> tuple[list[Leaf], list[Fork]]:
    """The leaves in order and the joins. Past `most` leaves, the closest texts share one."""
    size, joins = len(chart.names), np.asarray(chart.linkage).tolist()
    first_drawn = size + max(size - most, 0)  # among the nodes: the texts, then the joins
    leaves: list[Leaf] = []
    found: list[Fork] = []

    def leaf(node: int) -> Leaf:
        texts, waiting = [], [node]
        while waiting:
            if (node := waiting.pop()) < size:
                texts.append(node)
            else:
                waiting += map(int, joins[node - size][1::-1])
        groups = Counter(printable(chart.groups[n] or "") if chart.groups else "" for n in texts)
        members = [printable(chart.names[n]) for n in texts]
        return Leaf(_and_more(members), members, groups.most_common(1)[0][0])

    def branch(node: int, colour: str) -> tuple[tuple[float, float], list[str]]:
        if node < first_drawn:
            leaves.append(leaf(node))
            return (len(leaves) - 1, 0), leaves[-1].members
        a, b, height, _ = joins[node - size]
        colour = colour or (f"{len(leaves):03}" if height < chart.cut else "")
        (upper, above), (lower, below) = branch(int(a), colour), branch(int(b), colour)
        support = math.nan if chart.support is None else float(chart.support[node - size])
        found.append(Fork(height, upper, lower, colour, above + below, support))
        return ((upper[0] + lower[0]) / 2, height), above + below

    branch(2 * size - 2, "")
    return leaves, found


def _and_more(members: list[str]) -> str:
    return members[0] + (f" +{len(members) - 1}" if len(members) > 1 else "")


def _drawable(value: Any) -> bool:
    return value is not None and math.isfinite(value)
