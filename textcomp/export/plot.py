"""Charts as PNG and SVG files."""

import importlib.util
import json
import re
from pathlib import Path

from textcomp.export.vega import specification
from textcomp.findings import Findings
from textcomp.records import Notes

JAPANESE_FONT = "noto_cjk_sans_jp_regular"  # comes with the `ja` extra
_CJK = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


def write_plot(result: Findings, path: Path, notes: Notes) -> None:
    """Draw the charts in the format that the extension names."""
    import vl_convert

    spec = json.dumps(specification(result.charts, result), ensure_ascii=False)
    if _CJK.search(spec):
        if (font := importlib.util.find_spec(JAPANESE_FONT)) and font.origin:
            vl_convert.register_font_directory(str(Path(font.origin).parent))
        else:
            notes.add("If labels show as boxes, the 'ja' extra has a font for them.")
    if path.suffix.lower() == ".png":
        path.write_bytes(vl_convert.vegalite_to_png(spec, scale=2, allowed_base_urls=[]))
    else:
        path.write_text(vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]), "utf-8")
