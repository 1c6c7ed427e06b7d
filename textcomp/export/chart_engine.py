"""Pictures by vl-convert, whose JavaScript engine ends the process if it lacks virtual memory."""

import importlib.util
import json
import pickle
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from textcomp.errors import TextcompError
from textcomp.export.vega.picture import specification
from textcomp.findings import Findings
from textcomp.records import Notes

JAPANESE_FONT = "noto_cjk_sans_jp_regular"  # comes with the `ja` extra
_CJK = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_IN_CHILD = """
import pickle, sys, vl_convert
for name, arguments, keywords in pickle.load(sys.stdin.buffer):
    answer = getattr(vl_convert, name)(*arguments, **keywords)
pickle.dump(answer, sys.stdout.buffer)
"""

Call = tuple[str, tuple[Any, ...], dict[str, Any]]


class NoEngineError(TextcompError):
    """The error where this machine cannot draw charts."""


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


def convert(*calls: Call) -> Any:
    """The answer of the last call. Under a limit on virtual memory, a child process makes them."""
    if not _is_limited():
        import vl_convert

        return [getattr(vl_convert, name)(*given, **named) for name, given, named in calls][-1]
    child = [sys.executable, "-P", "-c", _IN_CHILD]
    done = subprocess.run(child, input=pickle.dumps(calls), capture_output=True, check=False)
    if done.returncode:
        raise NoEngineError(
            "charts cannot be drawn under this limit on virtual memory (ulimit -v), since their "
            "engine reserves far more than it uses. Draw them where there is no such limit."
        )
    return pickle.loads(done.stdout)


def check_engine() -> None:
    """Refuse now what would fail after the work is done."""
    if _is_limited():
        convert(("javascript_bundle", (), {}))


def _is_limited() -> bool:
    if sys.platform == "win32":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY
