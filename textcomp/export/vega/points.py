"""Scatter plots and curves."""

from typing import Any

import numpy as np

from textcomp.charts import Lines, Scatter
from textcomp.export import shapes
from textcomp.export.vega.parts import (
    GREY,
    PIXELS,
    SEARCHABLE,
    Page,
    Spec,
    axis,
    colours,
    frame,
    label,
    labels,
    layer,
    layered,
    text_width,
)
from textcomp.tables.cells import printable, shortened
from textcomp.tables.table import Table

MOST_POINTS, MOST_COLOURS, MOST_SHAPES = 10_000, 20, 8
CROWD = 500  # points, from which they are drawn small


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
    names = [shortened(name, min(page.name_length, 36)) for name in found.labels]
    spots = shapes.place_labels(columns, rows, list(map(text_width, names)), (width, height), 5)
    points = _rows(found)
    for number, point in enumerate(points):
        if names[number] and number not in spots:  # the report names it when it is searched for
            point["unnamed"] = [names[number], int(columns[number]), int(rows[number])]
    size, opacity = (60, 0.85) if len(points) < CROWD else (12, 0.45)
    mark = {"type": "point", "filled": True, "size": size, "fillOpacity": opacity}
    written = [
        label(names[i], columns[i], rows[i], page, right=x > columns[i]) | {"tip": found.tips[i]}
        for i, x in spots.items()
    ]
    searched = {"data": {"name": "searched"}}
    leaders = {"x2": {"field": "pointX"}, "y2": {"field": "pointY"}}
    layers = [
        layer(points, mark, **position, **_grouping(chart, found, page), **SEARCHABLE),
        labels(written, fontSize=10),
        layer([], {"type": "rule", "color": GREY}, **PIXELS, **leaders) | searched,
        labels([], fontSize=10, fontWeight="bold") | searched,
    ]
    return frame(chart, page, [found.remark]) | layered(layers, width, height)


def lines(chart: Lines, table: Table, page: Page) -> Spec:
    found = shapes.points(chart, table, MOST_POINTS, MOST_COLOURS)
    marks = [] if chart.mark is None else np.ravel(chart.mark).astype(float).tolist()
    scale: Spec = (
        {"type": "log"} if chart.log_x else {"domain": shapes.span(np.append(found.x, marks))}
    )
    x = axis("x", chart.x, table, chart.x_title, nice=False, **scale)
    y = axis("y", chart.y, table, chart.y_title)
    encoding = {"x": x, "y": y, **colours(chart.group, found.groups, page)}
    points = _rows(found)
    dots = {"type": "circle", "size": 36, "fillOpacity": int(len(points) < 200)}
    curves = [point | {"tip": point["group"] or printable(chart.y)} for point in points]
    rule = {"type": "rule", "strokeDash": [4, 4], "color": GREY}
    layers = [
        layer(curves, {"type": "line"}, **encoding, **SEARCHABLE),
        layer(points, dots, **encoding, **SEARCHABLE),
        layer([{"x": mark} for mark in marks], rule, x=x),
    ]
    return frame(chart, page, [found.remark]) | layered(layers, page.width, min(page.width, 320))


def _grouping(chart: Scatter, found: shapes.Points, page: Page) -> Spec:
    title = printable(chart.group)
    if found.levels is not None:
        scale = {"scheme": "viridis", "zero": False, "nice": False}
        legend = {"orient": page.legend, "format": ".6~r"}
        shade = {
            "field": "level",
            "type": "quantitative",
            "title": title,
            "scale": scale,
            "legend": legend,
        }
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
