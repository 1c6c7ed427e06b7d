"""A result as HTML: the head of a report, and a notebook's cell."""

import base64
from contextlib import suppress

from textcomp.export.chart_engine import NoEngineError, picture
from textcomp.findings import Findings
from textcomp.records import Notes
from textcomp.tables.markup import escaped, prose_html


def lead_html(result: Findings) -> str:
    """The headline, the failure and the notes."""
    lines = [("headline", line) for line in result.headline.splitlines()]
    lines += [("failure", result.failure)] if result.failure else []
    lines += [("note", f"Note: {note}") for note in result.notes]
    return "".join(f"<p class={kind}>{prose_html(line)}</p>" for kind, line in lines)


def notebook_html(result: Findings) -> str:
    """The answer, the charts and the first rows of each table."""
    parts = [lead_html(result)]
    with suppress(NoEngineError):
        for number, chart in enumerate(result.charts, 1):
            svg = base64.b64encode(picture(result.only_chart(number), "svg", Notes())).decode()
            image = f'src="data:image/svg+xml;base64,{svg}" alt="{escaped(chart.title)}"'
            parts.append(f'<p><img {image} style="max-width: 100%"></p>')
    parts += [f"<h4>{escaped(name)}</h4>{t._repr_html_()}" for name, t in result.tables.items()]
    return "".join(parts)
