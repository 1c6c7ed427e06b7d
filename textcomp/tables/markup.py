"""Tables as HTML, for the report and for notebooks."""

import html
import re
from collections.abc import Sequence
from typing import Any

from textcomp.tables.cells import clipped, formatter, is_number, printable

MOST_COLUMNS = 100
_CODE = re.compile(r"(?<![`\w])`([\w-][\w .:=/-]*)`(?![`\w])")


def escaped(text: object) -> str:
    return html.escape(printable(text, keep="\n"))


def prose_html(text: str) -> str:
    """A caption, note or headline, with the names that it has in backticks set as code."""
    return _CODE.sub(r"<code>\1</code>", escaped(clipped(text)))


def table_html(
    columns_named: Sequence[str],
    rows: list[dict[str, Any]],
    length: int,
    caption: str,
    percent: Sequence[str],
) -> str:
    """The first rows. Numbers carry their full value, for sorting."""
    names = columns_named[:MOST_COLUMNS]
    head, columns = [], []
    for name in names:
        values = [row[name] for row in rows]
        show, numeric = formatter(values, name in percent), any(map(is_number, values))
        head.append(f"<th{' class=number' if numeric else ''}>{escaped(name)}</th>")
        opening = [f'<td data-value="{v}">' if is_number(v) else "<td>" for v in values]
        columns.append(
            [f"{td}{escaped(show(v))}</td>" for td, v in zip(opening, values, strict=True)]
        )
    body = "\n".join(f"<tr>{''.join(cells)}</tr>" for cells in zip(*columns, strict=True))
    remark = prose_html(caption)
    if len(rows) < length:
        remark += f" <span class=first-rows>The first {len(rows):,} of {length:,} rows.</span>"
    if len(names) < len(columns_named):
        remark += f" The first {len(names):,} of {len(columns_named):,} columns."
    return (
        f"<p class=caption>{remark.strip()}</p><div class=scroll>"
        f"<table><thead><tr>{''.join(head)}</tr></thead><tbody>{body}</tbody></table></div>"
    )
