"""Scatter plots and curves."""

import math
from typing import Any

import numpy as np

from textcomp.charts import Lines, Scatter
from textcomp.export import shapes
from textcomp.export.vega.layers import (
    GREY,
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
    text_width,
)
from textcomp.tables.cells import distinctly_shortened, printable
from textcomp.tables.table import Table

MOST_POINTS, MOST_COLOURS, MOST_SHAPES = 10_000, 20, 8
CROWD = 500  # points, from which they are drawn small
FEW_DOTS = 200  # on curves; more are not shown
LINES_ABOVE = 4


def scatter(chart: Scatter, table: Table, page: Page) -> Spec:
    found = shapes.points(chart, table, MOST_POINTS, MOST_COLOURS)
    width, height = page.width, min(page.width, 440)
    across, up = shapes.span(found.x, 0.06), shapes.span(found.y, 0.04)
    position = {
        "x": axis("x", chart.x, table, chart.x_title, domain=across, nice=False),
        "y": axis("y", chart.y, table, chart.y_title, domain=up, nice=False),
    }
    columns = np.interp(found.x, across, (0, width - 1)).astype(int)
    rows = np.interp(found.y, up, (height - 1, 0)).astype(int)
    names = distinctly_shortened(found.labels, min(page.name_length, 36))
    spots = shapes.place_labels(columns, rows, list(map(text_width, names)), (width, height), 5)
    points = _rows(found)
    for number, point in enumerate(points):
        if names[number]:  # the report names it when it is searched for
            point["place"] = [names[number], int(columns[number]), int(rows[number])]
    size, opacity = (60, 0.85) if len(points) < CROWD else (12, 0.45)
    mark = {"type": "point", "filled": True, "size": size, "fillOpacity": opacity}
    written = [
        label(names[i], columns[i], rows[i], right=x > columns[i]) | {"tip": found.tips[i]}
        for i, x in spots.items()
    ]
    searched = {"data": {"name": "searched"}}
    leaders = {"x2": {"field": "pointX"}, "y2": {"field": "pointY"}}
    named = labels(written, page, fontSize=10)
    named["encoding"]["opacity"] = {"condition": {"test": "found", "value": 0}, "value": 1}
    layers = [
        layer(points, mark, **position, **_grouping(chart, found, page), **SEARCHABLE),
        named,
        layer([], {"type": "rule", "color": GREY}, **PIXELS, **leaders) | searched,
        labels([], page, fontSize=10, fontWeight="bold") | searched,
    ]
    return frame(chart, page, [found.remark]) | layered(layers, width, height)


def lines(chart: Lines, table: Table, page: Page) -> Spec:
    facets = shapes.facets(chart, table)
    found = {name: shapes.points(chart, own, MOST_POINTS, MOST_COLOURS) for name, own in facets}
    panels = [_curves(chart, table, page, *panel) for panel in found.items()]
    framed = frame(chart, page, [points.remark for points in found.values()])
    if not chart.facet:
        return framed | panels[0]
    return framed | {"vconcat": panels, "resolve": {"scale": {"color": "independent"}}}


def _curves(chart: Lines, table: Table, page: Page, facet: str, found: shapes.Points) -> Spec:
    rules, names = shapes.landmarks(chart)
    span = shapes.span(np.concatenate([found.x, rules]))
    scale: Spec = {"type": "log"} if chart.log_x else {"domain": span}
    x = axis("x", chart.x, table, chart.x_title, nice=False, **scale)
    y = axis("y", chart.y, table, chart.y_title)
    encoding = {"x": x, "y": y, **colours(facet or chart.group, found.groups, page)}
    points = [point | {"word": point["group"]} for point in _rows(found)]
    dots = {"type": "circle", "size": 36, "fillOpacity": int(len(points) <= FEW_DOTS)}
    stretches = shapes.stretch_numbers(chart, found.x).tolist()
    curves = [
        point | {"tip": point["group"] or printable(chart.y), "stretch": stretch}
        for point, stretch in zip(points, stretches, strict=True)
    ]
    rule = {"type": "rule", "strokeDash": [4, 4], "color": GREY}
    to_scale = np.log if chart.log_x and min(span) > 0 else np.asarray
    places = np.interp(to_scale([name[:2] for name in names]), to_scale(span), (0, page.width))
    layers = [
        layer(curves, {"type": "line"}, detail={"field": "stretch"}, **encoding, **SEARCHABLE),
        layer(points, dots, **encoding, **SEARCHABLE),
        layer([{"x": at} for at in rules], rule, x=x),
        *_above(places.tolist(), [name for *_, name in names], page),
    ]
    return layered(layers, page.width, min(page.width, 240 if facet else 320))


def _above(spans: list[list[float]], names: list[str], page: Page) -> list[Spec]:
    """Names above a plot, each over a bar for its span, on the lowest line that has room."""
    ends = [-math.inf] * LINES_ABOVE
    rows: list[dict[str, Any]] = []
    short = distinctly_shortened(names, min(page.name_length, 36))
    for (start, end), name, tip in sorted(zip(spans, short, names, strict=True)):
        half = text_width(name) / 2 + 4
        middle = min(max((start + end) / 2, half), page.width - half)
        if free := [line for line, last in enumerate(ends) if last <= min(middle - half, start)]:
            ends[free[0]] = max(middle + half, end)
            place = {"x": middle, "y": -6 - 16 * free[0], "start": start + 2, "end": end - 2}
            rows.append(place | {"name": name, "tip": tip})
    text, tooltip = {"type": "text", "fontSize": 10, "dy": -7}, {"field": "tip"}
    bar = {"x": in_pixels("start"), "x2": {"field": "end"}, "y": in_pixels("y")}
    return [
        layer(rows, text, **PIXELS, text={"field": "name"}, tooltip=tooltip),
        layer([r for r in rows if r["start"] < r["end"]], {"type": "rule", "color": GREY}, **bar),
    ]


def _grouping(chart: Scatter, found: shapes.Points, page: Page) -> Spec:
    if found.levels is not None:
        scale = {"scheme": "viridis", "zero": False, "nice": False}
        legend = {"orient": page.legend, "format": ".6~r"}
        shade = quantity("level", title=printable(chart.group), scale=scale, legend=legend)
        missing = {"test": "!isValid(datum.level)", "value": GREY}
        return {"color": shade | {"condition": missing}}
    grouping = colours(chart.group, found.groups, page)
    if grouping and len(set(found.groups)) <= MOST_SHAPES:
        grouping["shape"] = {key: grouping["color"][key] for key in ("field", "title", "legend")}
    return grouping


def _rows(found: shapes.Points) -> list[dict[str, Any]]:
    columns: Spec = {"x": found.x, "y": found.y, "group": found.groups, "tip": found.tips}
    if found.levels is not None:
        columns["level"] = found.levels
    return Table(columns).rows()
