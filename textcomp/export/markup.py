"""The head of a report or of a notebook cell."""

from textcomp.findings import Findings
from textcomp.tables.markup import escaped


def lead_html(result: Findings) -> str:
    """The headline, the failure and the notes."""
    lines = [("headline", line) for line in result.headline.splitlines()]
    lines += [("failure", result.failure)] if result.failure else []
    lines += [("note", f"Note: {note}") for note in result.notes]
    return "".join(f"<p class={kind}>{escaped(line)}</p>" for kind, line in lines)
