"""A whole picture, of one chart or several."""

from collections.abc import Sequence
from typing import Any

from textcomp.charts import Bars, Chart, Dendrogram, Graph, Heatmap, Lines, Scatter
from textcomp.export.vega.bars import bars, graph
from textcomp.export.vega.heatmap import heatmap
from textcomp.export.vega.layers import INK, WIDE, Page, Spec
from textcomp.export.vega.points import lines, scatter
from textcomp.export.vega.tree import dendrogram
from textcomp.findings import Findings

DRAWINGS: dict[type, Any] = {Scatter: scatter, Lines: lines, Bars: bars, Graph: graph}
DRAWINGS |= {Heatmap: heatmap, Dendrogram: dendrogram}
CONFIG = {
    "font": "Liberation Sans, Arial, sans-serif",
    "aria": False,
    "view": {"stroke": None},
    "title": {"anchor": "start", "fontSize": 15, "subtitleColor": "#666", "offset": 12},
    "axis": {"gridColor": "#eee", "labelLimit": 240, "titleFontWeight": "normal"},
    "legend": {"labelLimit": 0},
    "text": {"fontSize": 11, "color": INK},
    "scale": {"invalid": {"color": {"value": "#999"}}},
}


def specification(charts: Sequence[Chart], result: Findings, page: Page = WIDE) -> Spec:
    """The charts, below each other."""
    return {
        "vconcat": [_chart(chart, result, page) for chart in charts],
        "resolve": {"scale": dict.fromkeys(["color", "shape"], "independent")},
        "params": [{"name": "found", "value": ""}],
        "datasets": {"searched": []},
        "spacing": 40,
        "padding": 16 if page is WIDE else 4,
        "config": CONFIG,
    }


def _chart(chart: Any, result: Findings, page: Page) -> Spec:
    draw = next(draw for kind, draw in DRAWINGS.items() if isinstance(chart, kind))
    return draw(chart, result[chart.table], page) if hasattr(chart, "table") else draw(chart, page)
