"""`add` of a large table in the formats that jobs.py does not time."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import duckdb
from inputs import Inputs
from jobs import Job
from measuring import function, terminal


def tables(inputs: Inputs, scale: float) -> Iterator[Job]:
    lines, new = inputs.table(rows := int(1_000_000 * scale), 10), inputs.work / "new.duckdb"
    for title, ending in (("CSV", ".csv"), ("Parquet", ".parquet")):
        source = inputs._cached(lines.stem + ending, partial(_convert, lines))
        peer = function("pandas, scikit-learn, counting only", "peers_files.count", source)
        ours = terminal("add", new, source, fresh=[(None, new)])
        yield Job(f"`add` a table of {rows:,} rows, {title}", [ours], (peer,))


def _convert(lines: Path, table: Path) -> None:
    duckdb.execute(
        "COPY (FROM read_json($lines)) TO $table", {"lines": str(lines), "table": str(table)}
    )


GROUPS = {"tables": tables}
