"""Heat maps."""

import math

import numpy as np

from textcomp.charts import Heatmap
from textcomp.export import shapes
from textcomp.export.vega.layers import (
    GAP,
    SEARCHABLE,
    WIDE,
    Page,
    Spec,
    frame,
    label,
    labels,
    layer,
    layered,
    quantity,
)
from textcomp.tables.cells import printable

WIDEST, SMALLEST_CELL, LARGEST_CELL, PRINTED_FROM = 800, 8, 56, 40  # pixels
CELL_INK = "#222"  # not the usual ink, which the report's dark style makes light


def heatmap(chart: Heatmap, page: Page) -> Spec:
    room = WIDEST if page is WIDE else page.width_beside_names
    matrix = shapes.shrunk(chart, room // SMALLEST_CELL)
    cell = min(room // max(*matrix.values.shape), LARGEST_CELL)
    known = matrix.values[np.isfinite(matrix.values)]
    show = shapes.cell_formatter(known)
    cells = [
        {
            "y": y,
            "x": x,
            "value": value,
            "text": show(value),
            "tip": f"{row} / {column}: {show(value)}",
        }
        for y, (row, values) in enumerate(zip(matrix.rows, matrix.values.tolist(), strict=True))
        for x, (column, value) in enumerate(zip(matrix.columns, values, strict=True))
        if math.isfinite(value)
    ]
    position = {
        key: {"field": key, "type": "ordinal", "axis": None, "scale": {"domain": [*range(count)]}}
        for key, count in zip("yx", matrix.values.shape, strict=True)
    }
    low, high = shapes.usual_span(known)
    title = chart.value_title and printable(chart.value_title)
    scale = {"scheme": "blues", "domain": [low, high], "clamp": True}
    legend = {"orient": "right" if page is WIDE else "top"}
    shade = quantity("value", title=title, scale=scale, legend=legend)
    layers = [layer(cells, {"type": "rect"}, **position, color=shade, **SEARCHABLE)]
    if cell >= PRINTED_FROM:
        is_dark = f"datum.value > {(low + high) / 2}"
        ink = {"condition": {"test": is_dark, "value": "white"}, "value": CELL_INK}
        printed = {"text": {"field": "text"}, "color": ink, **SEARCHABLE}
        layers.append(layer(cells, {"type": "text"}, **position, **printed))
    height, width = (cell * count for count in matrix.values.shape)
    left = [
        label(name, 0, (y + 0.5) * cell) | {"tip": ", ".join(members)}
        for y, (name, members) in enumerate(zip(matrix.rows, matrix.row_members, strict=True))
    ]
    below = [
        label(name, (x + 0.5) * cell + GAP, height + 6) | {"tip": ", ".join(members)}
        for x, (name, members) in enumerate(zip(matrix.columns, matrix.column_members, strict=True))
    ]
    size = min(cell, 11)
    layers += [
        labels(left, page, fontSize=size),
        labels(below, page, fontSize=size, angle=270 if cell < 16 else 300),
    ]
    is_clamped = known.size and (known.min() < low or known.max() > high)
    clamped = f"outliers take the colour of {show(low)} or {show(high)}" if is_clamped else ""
    # A search finds a cell by the members of its row and column.
    members = {"rows": [row["tip"] for row in left], "columns": [row["tip"] for row in below]}
    # On a dark page, an empty cell would look like the highest value.
    cells_on_white = layered(layers, width, height) | {"view": {"fill": "white"}}
    return frame(chart, page, [matrix.remark, clamped]) | cells_on_white | {"usermeta": members}
