"""Writes CSV, TSV and Parquet files again, without some of their rows."""

import csv
import glob
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np

from textcomp.reading.columns import text_columns
from textcomp.reading.grid import read_grids
from textcomp.reading.inputs import Input
from textcomp.runtime import Runtime
from textcomp.store.engine.connection import connect, explained, literal, script
from textcomp.store.engine.database import Database

Gaps = Sequence[tuple[Input, np.ndarray]]  # each file, with the rows to leave out, from 0


def write_delimited(files: Gaps, separator: str, path: Path) -> None:
    header: list[str] = []
    with path.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out, delimiter=separator, lineterminator="\n")
        for source, dropped in files:
            for grid in read_grids(source, text_columns(source.options)):
                if not header:
                    writer.writerow(header := grid.header.cells)
                if grid.header.cells != header:
                    raise source.error("its columns are not the first file's. Write .jsonl.")
                gone = set(dropped.tolist())
                writer.writerows(row.cells for n, row in enumerate(grid.rows) if n not in gone)


def write_parquet(files: Gaps, runtime: Runtime, path: Path) -> None:
    """All columns keep their types, also those that textcomp does not read, such as audio."""
    with ExitStack() as stack, explained():
        database = Database(runtime, stack.enter_context(closing(connect(runtime.resources))))
        database.execute("CREATE TABLE gone (file INTEGER, row BIGINT)")
        for number, (_, dropped) in enumerate(files):
            database.append("gone", {"file": np.full(len(dropped), number), "row": dropped})
        paths = [glob.escape(str(stack.enter_context(source.on_disk()))) for source, _ in files]
        database.execute(script("overlap/kept_parquet").format(path=literal(path)), [paths])
