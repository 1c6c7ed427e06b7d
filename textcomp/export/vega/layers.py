"""What the charts are built from: frames, layers, axes, colours and labels."""

import json
import textwrap
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from textcomp.charts import Chart
from textcomp.tables.cells import YEARS, distinctly_shortened, printable
from textcomp.tables.table import Table

Spec = dict[str, Any]

BLUE, INK, GREY = "#4c78a8", "#333", "#999"
GAP = 7  # pixels between a mark and its label

# The report numbers each datum with a `key`, and says in `found` which match. The others fade.
_FADED = {"test": "found && !found[datum.key]", "value": 0.08}
SEARCHABLE: Spec = {"opacity": {"condition": _FADED, "value": 1}, "tooltip": {"field": "tip"}}


@dataclass(frozen=True)
class Page:
    """The room that a chart has: pixels for its plot, and characters for a name or a title line."""

    width: int
    name_length: int
    title_length: int
    legend: str

    @property
    def width_beside_names(self) -> int:
        return self.width - 3 * self.name_length


WIDE, NARROW = Page(680, 48, 100, "right"), Page(280, 24, 42, "bottom")


def frame(chart: Chart, page: Page, remarks: Sequence[str] = ()) -> Spec:
    """A chart's title, with what was left out or simplified below it."""
    remark = "; ".join(filter(None, remarks))
    title = textwrap.wrap(printable(chart.title), page.title_length)
    subtitle = textwrap.wrap(remark, page.title_length * 5 // 4)
    text = title if len(title) > 1 else printable(chart.title)
    return {"title": {"text": text, "subtitle": subtitle or "", "frame": "bounds"}}


def layered(layers: list[Spec], width: float, height: float) -> Spec:
    return {"width": width, "height": height, "layer": layers}


def layer(rows: list[dict[str, Any]], mark: Spec, **encoding: Spec) -> Spec:
    return {"data": {"values": rows}, "mark": mark, "encoding": encoding}


def quantity(field: str, **settings: Any) -> Spec:
    return {"field": field, "type": "quantitative", **settings}


def in_pixels(field: str) -> Spec:
    return quantity(field, scale=None, axis=None)


PIXELS = {"x": in_pixels("x"), "y": in_pixels("y")}


def axis(field: str, column: str, table: Table, title: str | None = None, **scale: Any) -> Spec:
    ticks: Spec = {"tickCount": 7, "labelOverlap": True, "labelSeparation": 8}
    if column in table.percent:
        ticks["format"] = "~%"
    elif (ends := scale.get("domain")) and YEARS[0] <= min(ends) <= max(ends) <= YEARS[1]:
        ticks["format"] = "~f"
    scale = {"zero": False} | scale
    return quantity(field, title=printable(title or column), scale=scale, axis=ticks)


def colours(title: str | None, groups: Sequence[str], page: Page) -> Spec:
    """A colour for each value of the field `group`, if there is any."""
    if not any(groups):
        return {}
    scale = {"scheme": "tableau10" if len(set(groups)) <= 10 else "tableau20"}
    legend: Spec = {"orient": page.legend, "columns": 1 if page.legend == "right" else 2}
    names = sorted(set(groups))
    short = distinctly_shortened(names, page.name_length * 2 // 3)
    if short != names:
        legend["labelExpr"] = f"{json.dumps(short)}[indexof({json.dumps(names)}, datum.value)]"
    title = title and printable(title)
    return {"color": {"field": "group", "title": title, "scale": scale, "legend": legend}}


def label(name: str, x: float, y: float, *, right: bool = False) -> dict[str, Any]:
    """A name to the left or right of a position in pixels."""
    place = {"x": float(x) + (GAP if right else -GAP), "y": float(y), "right": bool(right)}
    return place | {"name": name, "tip": name}


def labels(rows: list[dict[str, Any]], page: Page, **style: Any) -> Spec:
    """A layer of names, shortened to fit the page."""
    names = distinctly_shortened((row["name"] for row in rows), page.name_length)
    rows = [row | {"name": name} for row, name in zip(rows, names, strict=True)]
    mark = {"type": "text", "align": {"expr": "datum.right ? 'left' : 'right'"}} | style
    return layer(rows, mark, **PIXELS, **SEARCHABLE, text={"field": "name"})


def text_width(text: str) -> int:
    """In pixels, at a font size of 10."""
    return round(sum(10 if unicodedata.east_asian_width(c) in "WF" else 5.6 for c in text))
