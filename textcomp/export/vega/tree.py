"""Dendrograms."""

import math
from itertools import pairwise

from textcomp.charts import Dendrogram
from textcomp.errors import some
from textcomp.export import shapes
from textcomp.export.vega.layers import (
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
    quantity,
)
from textcomp.tables.cells import printable

MOST_LEAVES, MOST_COLOURS, LINE = 150, 20, 15
SUPPORT_FROM = 0.5  # a branch with less gets no figure


def dendrogram(chart: Dendrogram, page: Page) -> Spec:
    leaves, forks = shapes.forks(chart, MOST_LEAVES)
    measure = printable(chart.height_title)
    segments = [segment for fork in forks for segment in _segments(fork, measure)]
    supported = [fork for fork in forks[:-1] if fork.support >= SUPPORT_FROM]
    groups = shapes.fewer_groups([leaf.group for leaf in leaves], MOST_COLOURS)
    by_label = colours("label", groups, page)
    # With labels, colour means the label alone, and the clusters are the darker branches.
    cluster = {"value": INK} if by_label else {"field": "colour", "legend": None}
    ink = {"condition": {"test": "datum.colour"} | cluster, "value": GREY}
    across = quantity("x", title=measure, axis={"tickCount": page.width // 90})
    position = {"x": across, "y": in_pixels("y"), "tooltip": {"field": "tip"}}
    ends = position | {"x2": {"field": "x2"}, "y2": {"field": "y2"}}
    names = []
    for place, (leaf, group) in enumerate(zip(leaves, groups, strict=True)):
        searched = {"group": group, "names": " ".join([*leaf.members, group])}
        names.append(label(leaf.name, 0, _pixels(place)) | searched)
    figure = {"type": "text", "align": "left", "dx": 2, "dy": -5, "fontSize": 9, "color": "#666"}
    figures = [_support(fork, measure) for fork in supported]
    layers = [
        layer(segments, {"type": "rule", "strokeWidth": 1.3}, **ends, color=ink),
        layer(segments, {"type": "rule", "strokeWidth": 9, "color": "transparent"}, **ends),
        layer(figures, figure, **position, text={"field": "text"}),
        labels(names, page, dx=-6 if by_label else 0),
    ]
    if by_label:
        dot = {"type": "circle", "size": 70, "xOffset": 1}
        layers.append(layer(names, dot, **PIXELS, **by_label, **SEARCHABLE))
    remarks = [
        "+N stands for N more texts close by" if len(leaves) < len(chart.names) else "",
        "figures give a branch's support in per cent" if supported else "",
    ]
    tree = layered(layers, page.width_beside_names, LINE * len(leaves))
    return frame(chart, page, remarks) | tree


def _segments(fork: shapes.Fork, measure: str) -> list[Spec]:
    corners = [fork.upper, (fork.upper[0], fork.height), (fork.lower[0], fork.height), fork.lower]
    shared = {"colour": fork.colour, "tip": _tip(fork, measure)}
    return [
        {"x": x, "y": _pixels(y), "x2": x2, "y2": _pixels(y2)} | shared
        for (y, x), (y2, x2) in pairwise(corners)
    ]


def _support(fork: shapes.Fork, measure: str) -> Spec:
    y, text = _pixels((fork.upper[0] + fork.lower[0]) / 2), f"{100 * fork.support:.0f}"
    return {"x": fork.height, "y": y, "text": text, "tip": _tip(fork, measure)}


def _tip(fork: shapes.Fork, measure: str) -> str:
    support = "" if math.isnan(fork.support) else f", support {fork.support:.0%}"
    joined = f"{len(fork.members):,} texts join at {measure} {fork.height:.3g}{support}"
    return f"{joined}: {some(fork.members, 6)}"


def _pixels(place: float) -> float:
    return (place + 0.5) * LINE
