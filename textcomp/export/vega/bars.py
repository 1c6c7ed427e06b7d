"""Charts with a line for each row of a table: bars, and arrows between two names."""

from collections import defaultdict
from itertools import islice
from typing import Any

from textcomp.charts import Bars, Graph
from textcomp.export import shapes
from textcomp.export.vega.layers import (
    BLUE,
    PIXELS,
    SEARCHABLE,
    Page,
    Spec,
    axis,
    colours,
    frame,
    in_pixels,
    label,
    labels,
    layer,
    layered,
    quantity,
)
from textcomp.tables.cells import formatter, printable
from textcomp.tables.table import Table

MOST_BARS, MOST_PANELS, MOST_PAIRS = 30, 8, 20
FEWEST_OF_EACH, MOST_GROUPED = 3, 200  # bars, where they come in groups
SEARCHED_ROWS = 100_000  # for the other panels, and for arrows that come back
BAR, PAIR = 20, 34  # pixels


def bars(chart: Bars, table: Table, page: Page) -> Spec:
    panels: dict[str, list[dict[str, Any]]] = defaultdict(list)
    is_grouped = chart.group in chart.label[1:]
    most = SEARCHED_ROWS if chart.facet or is_grouped else MOST_BARS
    for row in shapes.first_rows(table, chart.value, most):
        panels[shapes.name_of(row, [chart.facet])].append(row)
    shown = {
        name: _first_of_each(rows, chart.label[0]) if is_grouped else rows[:MOST_BARS]
        for name, rows in islice(panels.items(), MOST_PANELS)
    }
    drawn = [_panel(chart, table, page, *panel) for panel in (shown or {"": []}).items()]
    count = sum(map(len, shown.values()))
    remark = _first(count, table)
    if remark and is_grouped:
        remark = printable(f"{count} of {len(table):,}: the first for each {chart.label[0]}")
    return frame(chart, page, [remark]) | {"vconcat": drawn, "spacing": 16}


def _first_of_each(rows: list[dict[str, Any]], column: str) -> list[dict[str, Any]]:
    """The first rows of every value in a column, so that none is left out whole."""
    by_value = defaultdict(list)
    for row in rows:
        by_value[row[column]].append(row)
    each = max(MOST_BARS // len(by_value), min(FEWEST_OF_EACH, MOST_GROUPED // len(by_value)), 1)
    return [row for own in by_value.values() for row in own[:each]][:MOST_GROUPED]


def _panel(chart: Bars, table: Table, page: Page, facet: str, rows: list[dict[str, Any]]) -> Spec:
    marks: list[Spec] = []
    written = []
    for y, (row, cell) in enumerate(zip(rows, table.cells(chart.value, rows), strict=True)):
        name, group = shapes.name_of(row, chart.label), shapes.name_of(row, [chart.group])
        tip = " · ".join(filter(None, [name, group, f"{facet or printable(chart.value)} {cell}"]))
        searched = {"tip": tip, "word": name}
        marks.append({"y": y, "x": float(row[chart.value]), "group": group} | searched)
        written.append(label(name, 0, (y + 0.5) * BAR) | searched)
    drawn = layer(
        marks,
        {"type": "bar"},
        x=axis("x", chart.value, table, facet, zero=True),
        y={"field": "y", "type": "ordinal", "axis": None},
        **colours(chart.group, [mark["group"] for mark in marks], page),
        **SEARCHABLE,
    )
    return layered([drawn, labels(written, page)], page.width_beside_names, BAR * len(rows))


def graph(chart: Graph, table: Table, page: Page) -> Spec:
    """A line for each pair of names, with an arrow each way that has a weight."""
    pairs: dict[tuple[str, str], dict[bool, float]] = {}
    for row in shapes.first_rows(table, chart.weight, SEARCHED_ROWS):
        a, b = (shapes.name_of(row, [column]) for column in (chart.source, chart.target))
        if (b, a) in pairs and a != b:
            pairs[b, a].setdefault(False, row[chart.weight])
        elif len(pairs) < MOST_PAIRS:
            pairs.setdefault((a, b), {True: row[chart.weight]})
    weights = [weight for both in pairs.values() for weight in both.values()]
    show = formatter(weights, chart.weight in table.percent)
    width, heaviest = page.width // 3 + 30, max(map(abs, weights), default=0) or 1
    arrows, names, figures = [], [], []
    for line, ((a, b), both) in enumerate(pairs.items()):
        middle = (line + 0.5) * PAIR
        names += [label(a, 0, middle), label(b, width, middle, right=True)]
        for forward, weight in both.items():
            y = middle + (len(both) - 1) * (-6 if forward else 6)
            tip = f"{a} → {b}: {show(weight)}" if forward else f"{b} → {a}: {show(weight)}"
            tail, head = (42, width - 8) if forward else (width - 42, 8)
            thickness = 0.7 + 5 * abs(float(weight / heaviest))
            place = {"x": head, "tail": tail, "y": y, "angle": 90 if forward else 270}
            arrows.append(place | {"thickness": thickness, "tip": tip})
            figures.append(label(show(weight), tail, y, right=not forward) | {"tip": tip})
        for name in names[-2:]:
            name["names"] = f"{a} {b}"
    shaft = {"x2": {"field": "tail"}, "strokeWidth": quantity("thickness", scale=None, legend=None)}
    point = {"type": "point", "shape": "triangle", "filled": True, "size": 130, "color": BLUE}
    layers = [
        layer(arrows, {"type": "rule", "color": BLUE}, **PIXELS, **shaft, **SEARCHABLE),
        layer(arrows, point, **PIXELS, **SEARCHABLE, angle=in_pixels("angle")),
        labels(figures, page, fontSize=10, color="#666"),
        labels(names, page, fontSize=12),
    ]
    meaning = printable(
        f"each arrow gives the {chart.weight} from {chart.source} to {chart.target}"
    )
    remarks = [meaning, _first(len(arrows), table)]
    return frame(chart, page, remarks) | layered(layers, width, PAIR * len(pairs))


def _first(shown: int, table: Table) -> str:
    return f"the first {shown} of {len(table):,}" if shown < len(table) else ""
