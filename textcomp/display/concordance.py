"""Concordance lines on a terminal: one line each, with the hits below each other."""

from collections.abc import Iterator
from typing import Any

from rich.cells import cell_len
from rich.text import Text

from textcomp.tables.cells import printable

COLUMNS = ["document", "sentence", "position", "before", "hit", "after", "label"]
GAP = 2


def lines(rows: list[dict[str, Any]], width: int) -> Iterator[Text]:
    """Each row's text, and as much of its context as fits."""
    names, before, hits, after = (
        [printable(str(row[column])) for row in rows]
        for column in ("document", "before", "hit", "after")
    )
    name_width = min(max(map(cell_len, names), default=0), width // 5)
    room = width - name_width - 2 * GAP
    left = max((room - min(max(map(cell_len, hits), default=0), room // 3)) // 2, 1)
    for name, earlier, hit, later in zip(names, before, hits, after, strict=True):
        line = Text.assemble(
            (_fitted(name, name_width), "dim"),
            " " * GAP + _fitted(earlier[::-1], left)[::-1] + " " * GAP,
            (hit, "bold cyan"),
            " " * GAP + later,
        )
        line.truncate(width, overflow="ellipsis")
        yield line


def _fitted(text: str, width: int) -> str:
    fitted = Text(text)
    fitted.truncate(width, overflow="ellipsis", pad=True)
    return fitted.plain
