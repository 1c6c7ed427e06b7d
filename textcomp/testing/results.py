"""Checks of analyses and exporters."""

import io
import tempfile
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from textcomp.commands.arguments import command_parser
from textcomp.export.exporter import Exporter
from textcomp.extend.signature import Analysis
from textcomp.results import Result
from textcomp.testing.harness import TEXTS, expect, registered


def check_analysis(analysis: Analysis, *arguments: Any, **options: Any) -> Result:
    """Check an analysis on these arguments, and return its result for checks of your own."""
    expect(analysis.summary, "the function needs a docstring, which is the command's help")
    with registered("analysis", analysis) as (session, name), tempfile.TemporaryDirectory() as out:
        command_parser(analysis).format_help()
        with redirect_stdout(io.StringIO()) as printed:
            result = session.run(name, *arguments, **options)
        expect(not printed.getvalue(), "an analysis must print nothing; return tables and notes")
        for extension in (".json", ".html"):
            result.save(Path(out, "result").with_suffix(extension))
    return result


def check_exporter(exporter: Exporter) -> None:
    """Check that an exporter writes real results, with undefined values and empty tables too."""
    expect(exporter.extensions, "an exporter needs an extension")
    odd = "SELECT 'é|<猫>' AS text, NULL AS nothing, 0.5 AS share, 2 AS count"
    with registered("exporter", exporter) as (session, _), tempfile.TemporaryDirectory() as out:
        results = [session.run("qiv", TEXTS, axes=2)]
        if exporter.holds != "charts":
            results += [session.run("sql", TEXTS, query) for query in (odd, f"{odd} LIMIT 0")]
        for result in results:
            result.save(path := Path(out, f"result{exporter.extensions[0]}"))
            expect(path.stat().st_size or not len(result.first), "the file must not be empty")
