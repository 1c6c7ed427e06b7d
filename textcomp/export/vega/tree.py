"""Dendrograms."""

import math

from textcomp.charts import Dendrogram
from textcomp.errors import some
from textcomp.export import shapes
from textcomp.export.vega.parts import (
    GREY,
    INK,
    PIXELS,
    SEARCHABLE,
    Page,
    Spec,
    colours,
    frame,
    in_pixels,
    label,
    labels,
    layer,
    layered,
)
from textcomp.tables.cells import printable

MOST_LEAVES, MOST_COLOURS, LINE = 150, 20, 15
SUPPORT_FROM = 0.5  # a branch with less gets no figure


def dendrogram(chart: Dendrogram, page: Page) -> Spec:
    leaves, forks = shapes.forks(chart, MOST_LEAVES)
    measure = printable(chart.height_title)
    corners, supports = [], []
    for number, fork in enumerate(forks):
        support = "" if math.isnan(fork.support) else f", support {fork.support:.0%}"
        joined = f"{len(fork.members):,} texts join at {measure} {fork.height:.3g}{support}"
        tip = f"{joined}: {some(fork.members, 6)}"
        ends = [fork.upper, (fork.upper[0], fork.height), (fork.lower[0], fork.height), fork.lower]
        corners += [
            {
                "fork": number,
                "step": step,
                "x": x,
                "y": (y + 0.5) * LINE,
                "colour": fork.colour,
                "tip": tip,
            }
            for step, (y, x) in enumerate(ends)
        ]
        if fork.support >= SUPPORT_FROM and len(fork.members) < len(chart.names):
            y = (fork.upper[0] + fork.lower[0] + 1) / 2 * LINE
            supports.append(
                {"x": fork.height, "y": y, "text": f"{100 * fork.support:.0f}", "tip": tip}
            )
    across = {
        "field": "x",
        "type": "quantitative",
        "title": measure,
        "axis": {"tickCount": page.width // 90},
    }
    position = {"x": across, "y": in_pixels("y"), "tooltip": {"field": "tip"}}
    path = position | {"detail": {"field": "fork"}, "order": {"field": "step"}}
    groups = shapes.fewer_groups([leaf.group for leaf in leaves], MOST_COLOURS)
    by_label = colours("label", groups, page)
    by_cluster = {
        "condition": {"test": "datum.colour", "field": "colour", "legend": None},
        "value": GREY,
    }
    # With labels, colour means the label alone, and the clusters are the darker branches.
    ink = (
        {"condition": {"test": "datum.colour", "value": INK}, "value": GREY}
        if by_label
        else by_cluster
    )
    names = [
        label(leaf.name, 0, (y + 0.5) * LINE, page)
        | {"group": group, "names": " ".join([*leaf.members, group])}
        for y, (leaf, group) in enumerate(zip(leaves, groups, strict=True))
    ]
    figure = {"type": "text", "align": "left", "dx": 2, "dy": -5, "fontSize": 9, "color": "#666"}
    layers = [
        layer(corners, {"type": "line", "strokeWidth": 1.3}, **path, color=ink),
        layer(corners, {"type": "line", "strokeWidth": 9, "stroke": "transparent"}, **path),
        layer(supports, figure, **position, text={"field": "text"}),
        labels(names, dx=-6 if by_label else 0),
    ]
    if by_label:
        dot = {"type": "circle", "size": 70, "xOffset": 1}
        layers.append(layer(names, dot, **PIXELS, **by_label, **SEARCHABLE))
    remarks = [
        "+N stands for N more texts close by" if len(leaves) < len(chart.names) else "",
        "figures give a branch's support in per cent" if supports else "",
    ]
    return frame(chart, page, remarks) | layered(
        layers, page.width_beside_names, LINE * len(leaves)
    )
