"""Values as people read them, in a terminal, a report or a notebook."""

import json
import math
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

# Control characters, direction overrides, and the surrogates of undecodable file names.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object, keep: str = "") -> str:
    """Text that cannot steer a terminal: control characters are spelt out, but for `keep`."""
    return _UNPRINTABLE.sub(lambda c: c[0] if c[0] in keep else ascii(c[0])[1:-1], str(text))


def is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def formatter(values: Sequence[Any], percent: bool = False) -> Callable[[Any], str]:
    """How to show one column. Its numbers share a count of decimals, so that they line up."""
    scale, unit = (100, "%") if percent else (1, "")
    sizes = sorted(abs(v * scale) for v in values if is_number(v) and v and math.isfinite(v))
    typical = sizes[len(sizes) // 2] if sizes else 1
    decimals = min(max(2 - math.floor(math.log10(typical)), 1), 2 if percent else 6)
    if not percent and typical >= 0.1:
        decimals = 3 if typical < 10 else 2 if typical < 100 else 1
    while decimals > 3 and all(round(size, decimals - 1) == size for size in sizes):
        decimals -= 1
    grouping = "" if all(1000 <= size <= 2100 for size in sizes) else ","  # not for years

    def show(value: Any) -> str:
        if value is None:
            return "-"
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, list | dict):
            return printable(json.dumps(value, ensure_ascii=False, default=str))
        if not is_number(value):
            return printable(re.sub(r"\s*\n\s*", " ", str(value)))
        value *= scale
        if isinstance(value, int) and not percent:
            return f"{value:{grouping}}"
        if value and not 10**-decimals / 2 <= abs(value) < 1e15:
            return f"{value:.2g}{unit}"
        return f"{value + 0:{grouping}.{decimals}f}{unit}"

    return show


def shortened(name: str, most: int) -> str:
    """A label cut in the middle, since both ends of a name tell it from others."""
    head = (most - 1) // 2
    return name if len(name) <= most else f"{name[:head]}…{name[head + 1 - most :]}"
