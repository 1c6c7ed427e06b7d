"""Charts as Vega-Lite specifications, for PNG, SVG and the HTML report alike.

Users' text only ever appears as data or as a title, never in a field name or an expression.
"""

import math
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np

from textcomp.charts import Bars, Chart, Dendrogram, Graph, Heatmap, Lines, Scatter
from textcomp.export import shapes
from textcomp.findings import Findings
from textcomp.tables.cells import printable, shortened
from textcomp.tables.table import Table

Spec = dict[str, Any]

WIDTH, HEIGHT, LINE, GAP = 680, 440, 15, 7
MOST_POINTS, MOST_BARS, MOST_ARROWS, MOST_CELLS, MOST_LEAVES = 10_000, 30, 30, 100, 150
BLUE, INK, GREY = "#4c78a8", "#333", "#999"
CONFIG = {
    "font": "Liberation Sans, Arial, sans-serif",
    "aria": False,
    "view": {"stroke": None},
    "title": {"anchor": "start", "fontSize": 15, "subtitleColor": "#666", "offset": 12},
    "axis": {"gridColor": "#eee", "labelLimit": 240, "titleFontWeight": "normal"},
    "text": {"fontSize": 11, "color": INK},
}
# The report's search box sets `query`, and what does not match fades.
FOUND = {"condition": {"test": "indexof(lower(datum.tip), query) < 0", "value": 0.08}, "value": 1}
SEARCHABLE: Spec = {"opacity": FOUND, "tooltip": {"field": "tip"}}


def specification(charts: Sequence[Chart], result: Findings) -> Spec:
    """One picture with the charts below each other."""
    return {
        "vconcat": [_chart(chart, result) for chart in charts],
        "resolve": {"scale": dict.fromkeys(["color", "shape", "strokeWidth"], "independent")},
        "params": [{"name": "query", "value": ""}],
        "spacing": 40,
        "padding": 16,
        "config": CONFIG,
    }


def _chart(chart: Chart, result: Findings) -> Spec:
    match chart:
        case Scatter():
            return _scatter(chart, result[chart.table])
        case Lines():
            return _lines(chart, result[chart.table])
        case Bars():
            return _bars(chart, result[chart.table])
        case Graph():
            return _graph(chart, result[chart.table])
        case Heatmap():
            return _heatmap(chart)
        case Dendrogram():
            return _dendrogram(chart)


def _scatter(chart: Scatter, table: Table) -> Spec:
    found = shapes.points(chart, table, MOST_POINTS, most_groups=20)
    across, up = shapes.span(found.x, 0.06), shapes.span(found.y, 0.04)
    position = {
        "x": _axis("x", chart.x, table, domain=across, nice=False),
        "y": _axis("y", chart.y, table, domain=up, nice=False),
    }
    size, opacity = (60, 0.85) if len(found.x) < 500 else (12, 0.45)
    mark = {"type": "point", "filled": True, "size": size, "fillOpacity": opacity}
    grouped = _colours(chart.group, found.groups)
    if grouped:
        grouped["shape"] = {key: grouped["color"][key] for key in ("field", "title")}
    layers = [_layer(_point_rows(chart, found), mark, **position, **grouped, **SEARCHABLE)]
    if any(found.labels):
        columns = np.interp(found.x, across, (0, WIDTH - 1)).astype(int)
        rows = np.interp(found.y, up, (HEIGHT - 1, 0)).astype(int)
        names = [shortened(label, 36) for label in found.labels]
        spots = shapes.place_labels(columns, rows, list(map(_pixels, names)), (WIDTH, HEIGHT), 5)
        labels = [
            _label(names[i], columns[i], y, right=x > columns[i])
            if y == rows[i]
            else _label(names[i], x - GAP, y, right=True)
            for i, (x, y) in spots.items()
        ]
        layers.append(_labels(labels, fontSize=10))
    return _frame(chart, layers, found.remark)


def _lines(chart: Lines, table: Table) -> Spec:
    found = shapes.points(chart, table, MOST_POINTS, most_groups=20)
    x = _axis("x", chart.x, table, type="log" if chart.log_x else "linear", nice=False)
    encoding = {"x": x, "y": _axis("y", chart.y, table), **_colours(chart.group, found.groups)}
    rows = _point_rows(chart, found)
    dots = {"type": "circle", "size": 36, "fillOpacity": int(len(rows) < 200)}
    layers = [_layer(rows, {"type": "line"}, **encoding)]
    layers.append(_layer(rows, dots, **encoding, **SEARCHABLE))
    if chart.mark is not None:
        rule = {"type": "rule", "strokeDash": [4, 4], "color": GREY}
        layers.append(_layer([{"x": float(x)} for x in np.ravel(chart.mark)], rule, x=x))
    return _frame(chart, layers, found.remark, height=320)


def _bars(chart: Bars, table: Table) -> Spec:
    rows: list[dict[str, Any]] = [
        {"y": y, "x": row[chart.value], "group": shapes.name_of(row, [chart.group])}
        | {"name": shapes.name_of(row, chart.label)}
        for y, row in enumerate(shapes.first_rows(table, chart.value, MOST_BARS))
    ]
    bars = _layer(
        [row | {"tip": f"{row['name']}: {row['x']:.4g}"} for row in rows],
        {"type": "bar"},
        x=_axis("x", chart.value, table, zero=True),
        y={"field": "y", "type": "ordinal", "axis": None},
        **_colours(chart.group, [row["group"] for row in rows]),
        **SEARCHABLE,
    )
    names = [_label(row["name"], 0, (row["y"] + 0.5) * 20, right=False) for row in rows]
    remark = _first(len(rows), table)
    return _frame(chart, [bars, _labels(names)], remark, width=520, height=20 * len(rows))


def _graph(chart: Graph, table: Table) -> Spec:
    """Nodes on a circle, with those that are linked side by side."""
    edges = [
        (
            shapes.name_of(row, [chart.source]),
            shapes.name_of(row, [chart.target]),
            row[chart.weight],
        )
        for row in shapes.first_rows(table, chart.weight, MOST_ARROWS)
    ]
    nodes = _linked_together([(a, b) for a, b, _ in edges])
    radius = max(150, 8 * len(nodes))
    centre = complex(radius, radius)
    at = dict(zip(nodes, centre + radius * _ring(len(nodes)), strict=True))
    arcs, heads = [], []
    for number, (a, b, weight) in enumerate(edges):
        path = _arc(at[a], at[b], centre)
        shared = {"edge": number, "weight": weight, "tip": f"{a} → {b}: {weight:.3g}"}
        arcs += [{"x": p.real, "y": p.imag, "step": i} | shared for i, p in enumerate(path)]
        angle = np.angle(path[-1] - path[-2], deg=True) + 90
        heads.append({"x": path[-1].real, "y": path[-1].imag, "angle": angle} | shared)
    thickness = {"field": "weight", "type": "quantitative", "title": printable(chart.weight)}
    along = {"detail": {"field": "edge"}, "order": {"field": "step"}}
    line = {"type": "line", "color": BLUE, "strokeOpacity": 0.7}
    head = {"type": "point", "shape": "triangle", "filled": True, "size": 120, "color": BLUE}
    dots = [{"x": p.real, "y": p.imag} for p in at.values()]
    outside = {node: p + (p - centre) * 8 / radius for node, p in at.items()}
    names = [_label(node, p.real, p.imag, p.real > radius) for node, p in outside.items()]
    layers = [
        _layer(arcs, line, **_PIXELS, **along, **SEARCHABLE, strokeWidth=thickness | _THICKNESS),
        _layer(heads, head, **_PIXELS, **SEARCHABLE, angle=_raw("angle")),
        _layer(dots, {"type": "circle", "color": INK, "opacity": 1}, **_PIXELS),
        _labels(names, fontSize=12),
    ]
    return _frame(chart, layers, _first(len(edges), table), width=2 * radius, height=2 * radius)


def _heatmap(chart: Heatmap) -> Spec:
    chart, remark = shapes.shrunk(chart, MOST_CELLS, MOST_CELLS)
    cell = min(max(WIDTH // max(*chart.values.shape), 11), 56)
    cells = [
        {"y": y, "x": x, "value": value, "tip": f"{row} / {column}: {value:.4g}"}
        for y, (row, values) in enumerate(zip(chart.rows, chart.values.tolist(), strict=True))
        for x, (column, value) in enumerate(zip(chart.columns, values, strict=True))
        if math.isfinite(value)
    ]
    position = {
        key: {"field": key, "type": "ordinal", "axis": None, "scale": {"domain": [*range(count)]}}
        for key, count in zip("yx", chart.values.shape, strict=True)
    }
    value = {"field": "value", "type": "quantitative"}
    shade = value | {"title": None, "scale": {"scheme": "blues"}}
    layers = [_layer(cells, {"type": "rect"}, **position, color=shade, **SEARCHABLE)]
    if cell >= 44:
        middle = np.mean(shapes.span(np.array([cell["value"] for cell in cells])))
        ink = {"condition": {"test": f"datum.value > {middle}", "value": "white"}, "value": INK}
        text = value | {"format": ".3~g"}
        layers.append(_layer(cells, {"type": "text"}, **position, text=text, color=ink))
    height, width = (cell * count for count in chart.values.shape)
    left = [_label(name, 0, (y + 0.5) * cell, False) for y, name in enumerate(chart.rows)]
    below = [
        _label(name, (x + 0.5) * cell + GAP, height + 6, False)
        for x, name in enumerate(chart.columns)
    ]
    layers += [_labels(left, fontSize=10), _labels(below, fontSize=10, angle=300)]
    return _frame(chart, layers, remark, width=width, height=height)


def _dendrogram(chart: Dendrogram) -> Spec:
    leaves, forks = shapes.forks(chart, MOST_LEAVES)
    corners = [
        {"fork": number, "step": step, "x": x, "y": (y + 0.5) * LINE, "colour": fork.colour}
        for number, fork in enumerate(forks)
        for step, (y, x) in enumerate(
            [fork.upper, (fork.upper[0], fork.height), (fork.lower[0], fork.height), fork.lower]
        )
    ]
    colour = {"field": "colour", "legend": None}
    tree = _layer(
        corners,
        {"type": "line", "strokeWidth": 1.5},
        x={"field": "x", "type": "quantitative", "title": "distance", "axis": {"tickCount": 8}},
        y=_raw("y"),
        detail={"field": "fork"},
        order={"field": "step"},
        color={"condition": {"test": "datum.colour", **colour}, "value": GREY},
    )
    names = [_label(name, 0, (y + 0.5) * LINE, right=False) for y, name in enumerate(leaves)]
    remark = "+N stands for N more texts close by" if len(leaves) < len(chart.names) else ""
    return _frame(chart, [tree, _labels(names)], remark, width=520, height=LINE * len(leaves))


def _frame(
    chart: Chart, layers: list[Spec], remark: str, width: int = WIDTH, height: int = HEIGHT
) -> Spec:
    title = {"text": printable(chart.title), "subtitle": remark}
    return {"title": title, "width": width, "height": height, "layer": layers}


def _layer(rows: list[dict[str, Any]], mark: Spec, **encoding: Spec) -> Spec:
    return {"data": {"values": rows}, "mark": mark, "encoding": encoding}


def _raw(field: str) -> Spec:
    return {"field": field, "type": "quantitative", "scale": None, "axis": None}


_PIXELS = {"x": _raw("x"), "y": _raw("y")}
_THICKNESS = {"scale": {"range": [0.5, 6], "zero": True}, "legend": {"orient": "bottom"}}


def _axis(field: str, column: str, table: Table, **scale: Any) -> Spec:
    axis = {"tickCount": 8} | ({"format": "~%"} if column in table.percent else {})
    quantity = {"field": field, "type": "quantitative", "title": printable(column)}
    return quantity | {"scale": {"zero": False} | scale, "axis": axis}


def _colours(column: str | None, groups: list[str]) -> Spec:
    scale = {"scheme": "tableau10" if len(set(groups)) <= 10 else "tableau20"}
    colour = {"field": "group", "title": printable(column), "scale": scale}
    return {"color": colour} if any(groups) else {}


def _point_rows(chart: Scatter | Lines, found: shapes.Points) -> list[dict[str, Any]]:
    rows = []
    for x, y, label, group in zip(found.x, found.y, found.labels, found.groups, strict=True):
        parts = [label, group, printable(f"{chart.x} {x:.5g}"), printable(f"{chart.y} {y:.5g}")]
        rows.append({"x": x, "y": y, "group": group, "tip": " · ".join(filter(None, parts))})
    return rows


def _label(name: str, x: float, y: float, right: bool) -> dict[str, Any]:
    """A name to the right or left of a position in pixels."""
    place = {"x": float(x) + (GAP if right else -GAP), "y": float(y), "right": bool(right)}
    return place | {"name": shortened(name, 48), "tip": name}


def _labels(rows: list[dict[str, Any]], **style: Any) -> Spec:
    mark = {"type": "text", "align": {"expr": "datum.right ? 'left' : 'right'"}} | style
    return _layer(rows, mark, **_PIXELS, **SEARCHABLE, text={"field": "name"})


def _pixels(label: str) -> int:
    return round(sum(10 if unicodedata.east_asian_width(c) in "WF" else 5.6 for c in label))


def _first(shown: int, table: Table) -> str:
    return f"the first {shown} of {len(table):,}" if shown < len(table) else ""


def _linked_together(edges: list[tuple[str, str]]) -> list[str]:
    clusters: list[list[str]] = []
    for edge in edges:
        touched = [cluster for cluster in clusters if set(edge) & set(cluster)]
        merged = dict.fromkeys([*(node for cluster in touched for node in cluster), *edge])
        clusters = [cluster for cluster in clusters if cluster not in touched] + [list(merged)]
    return [node for cluster in clusters for node in cluster]


def _ring(count: int) -> np.ndarray:
    """Points down one side of the unit circle and up the other, a line of text apart."""
    heights = np.linspace(-0.97, 0.97, math.ceil(count / 2))
    side = np.sqrt(1 - heights**2) + 1j * heights
    return np.concatenate([side, -side])[:count]


def _arc(start: complex, end: complex, centre: complex) -> np.ndarray:
    """A curve that bows inwards, and keeps clear of the one that comes back."""
    middle = (start + end) / 2
    inwards = (centre - middle) / (abs(centre - middle) or 1)
    bend = middle + 50 * inwards + 24j * (end - start) / (abs(end - start) or 1)
    t = np.linspace(0, 1, 40)
    path = (1 - t) ** 2 * start + 2 * t * (1 - t) * bend + t**2 * end
    return path[(abs(path - end) > 9) & (abs(path - start) > 4)]
