"""Charts as PNG, SVG and PDF."""

import importlib.util
import json
import re
from pathlib import Path

from textcomp.export.chart_engine import Call, convert
from textcomp.export.vega.picture import specification
from textcomp.findings import Findings
from textcomp.records import Notes

JAPANESE_FONT = "noto_cjk_sans_jp_regular"  # comes with the `ja` extra
_CJK = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


def picture(result: Findings, kind: str, notes: Notes) -> bytes:
    """The charts, below each other, as png, svg or pdf."""
    spec = json.dumps(specification(result.charts, result), ensure_ascii=False)
    calls: list[Call] = []
    if _CJK.search(spec):
        if (font := importlib.util.find_spec(JAPANESE_FONT)) and font.origin:
            calls.append(("register_font_directory", (str(Path(font.origin).parent),), {}))
        else:
            notes.add("If labels show as boxes, the 'ja' extra has a font for them.")
    options: dict[str, object] = {"allowed_base_urls": []} | ({"scale": 2} if kind == "png" else {})
    drawn = convert(*calls, (f"vegalite_to_{kind}", (spec,), options))
    return drawn.encode() if isinstance(drawn, str) else drawn
