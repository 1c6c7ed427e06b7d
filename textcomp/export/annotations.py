"""GitHub's workflow commands, which show a finding beside its line in a pull request."""

from collections.abc import Iterator

from textcomp.findings import Findings
from textcomp.tables.cells import printable

MOST_ANNOTATIONS = 50  # of one table; GitHub shows no more for a job


def annotations(result: Findings) -> Iterator[str]:
    """One for each row that has a `file`, a `line` and a `message`, and one for the whole result.

    A row is an error if its `fails` is true, and otherwise a warning. Of a table in which `fails`
    tells the rows apart, only those that fail are given.
    """
    for table in result.tables.values():
        if {"file", "line", "message"} <= set(table.names):
            rows = [row for row in table.rows() if row.get("fails", True)]
            for row in rows[:MOST_ANNOTATIONS]:
                level = "error" if "fails" in row else "warning"
                place = f" file={_escaped(row['file'], ':,')},line={row['line']}"
                yield f"::{level}{place * bool(row['line'])}::{_escaped(row['message'])}\n"
    level = "error" if result.failure else "notice"
    yield f"::{level}::{_escaped(result.failure or result.headline)}\n"


def _escaped(text: str, marks: str = "") -> str:
    lines = "\n".join(map(printable, str(text).split("\n")))
    return "".join(f"%{ord(each):02X}" if each in f"%\r\n{marks}" else each for each in lines)
