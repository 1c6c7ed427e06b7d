"""Values as people read them, in a terminal, a report or a notebook."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import chain, takewhile
from typing import Any

LONGEST_CELL = 2_000  # characters that people are shown; files get them all
YEARS = (1000, 2100)
ALIGNMENT, ALIGNED_ERROR = "alignment", r"\[[^\][]*→[^\][]*\]"  # a column, and what is marked in it

# Control characters, direction overrides, and the surrogates of undecodable file names.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object, keep: str = "") -> str:
    """Text that cannot steer a terminal: control characters are spelt out, but for `keep`."""
    return _UNPRINTABLE.sub(lambda c: c[0] if c[0] in keep else ascii(c[0])[1:-1], str(text))


def is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def clipped(text: str, most: int = LONGEST_CELL) -> str:
    """The start of a long text, and how much is left out."""
    if len(text) <= most + 30:
        return text
    return f"{text[:most]}… ({len(text) - most:,} more characters)"


def formatter(
    values: Sequence[Any], percent: bool = False, longest: int = LONGEST_CELL
) -> Callable[[Any], str]:
    """How to show one column. Its numbers share a count of decimals, so that they line up."""
    scale, unit = (100, "%") if percent else (1, "")
    sizes = sorted(abs(v * scale) for v in values if is_number(v) and v and math.isfinite(v))
    typical = sizes[len(sizes) // 2] if sizes else 1
    decimals = min(max(2 - math.floor(math.log10(typical)), 1), 2 if percent else 6)
    if not percent and typical >= 0.1:
        decimals = 3 if typical < 10 else 2 if typical < 100 else 1
    while decimals > 3 and all(round(size, decimals - 1) == size for size in sizes):
        decimals -= 1
    are_years = bool(sizes) and not percent and YEARS[0] <= sizes[0] <= sizes[-1] <= YEARS[1]
    grouping = "" if are_years else ","

    def show(value: Any) -> str:
        if value is None:
            return "-"
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, list | dict):
            return printable(clipped(json.dumps(value, ensure_ascii=False, default=str), longest))
        if not is_number(value):
            return printable(re.sub(r"\s*\n\s*", " ", clipped(str(value), longest)))
        value *= scale
        if (isinstance(value, int) and not percent) or (are_years and value % 1 == 0):
            return f"{int(value):{grouping}}"
        if value and not 10**-decimals / 2 <= abs(value) < 1e15:
            return f"{value:.2g}{unit}"
        return f"{value + 0:{grouping}.{decimals}f}{unit}"

    return show


def shortened(name: str, most: int) -> str:
    """A label cut in the middle, since both ends of a name tell it from others."""
    head = (most - 1) // 2
    return name if len(name) <= most else f"{name[:head]}…{name[head + 1 - most :]}"


def distinctly_shortened(names: Iterable[str], most: int) -> list[str]:
    """Labels of at most `most` characters, which keep the part where similar names differ."""
    names = list(names)
    short = {name: shortened(name, most) for name in names}
    head = (most - 2) // 4
    for _ in range(3):
        for alike in _clashes(short):
            differs = sum(
                1 for _ in takewhile(lambda at: len(set(at)) == 1, zip(*alike, strict=False))
            )
            start = max(differs - (most - head) // 3, head)
            for name in alike:
                part = name[:head] + "…" * (start > head) + name[start:]
                short[name] = part if len(part) <= most else f"{part[: most - 1]}…"
    for number, name in enumerate(chain.from_iterable(_clashes(short)), 1):
        short[name] = f"{shortened(name, max(most - len(str(number)) - 2, 3))} #{number}"
    return [short[name] for name in names]


def _clashes(short: dict[str, str]) -> list[list[str]]:
    by_label = defaultdict(list)
    for name, label in short.items():
        by_label[label].append(name)
    return [names for names in by_label.values() if len(names) > 1]
