"""Users' text as HTML, for the report and for notebooks."""

import html
import re

from textcomp.tables.cells import clipped, printable

MOST_COLUMNS = 100
_CODE = re.compile(r"(?<![`\w])`([\w-][\w .:=/-]*)`(?![`\w])")


def escaped(text: object) -> str:
    return html.escape(printable(text, keep="\n"))


def prose_html(text: str) -> str:
    """A caption, note or headline, with the names that it has in backticks set as code."""
    return _CODE.sub(r"<code>\1</code>", escaped(clipped(text)))
