"""Writes CSV, TSV and Parquet files again, without some of their rows."""

import csv
import glob
from collections.abc import Sequence
from contextlib import ExitStack, closing
from itertools import compress
from pathlib import Path

import numpy as np

from textcomp.reading.columns import text_columns
from textcomp.reading.grid import read_grids
from textcomp.reading.inputs import Input
from textcomp.runtime import Runtime
from textcomp.store.engine.connection import connect, explained, literal, script
from textcomp.store.engine.database import Database

MarkedFiles = Sequence[tuple[Input, bytearray]]  # each file, with 1 for each row that stays


def write_delimited(files: MarkedFiles, separator: str, path: Path) -> None:
    header: list[str] = []
    with path.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out, delimiter=separator, lineterminator="\n")
        for source, stays in files:
            for grid in read_grids(source, text_columns(source.options)):
                if not header:
                    writer.writerow(header := grid.header.cells)
                if grid.header.cells != header:
                    raise source.error("its columns are not the first file's. Write .jsonl.")
                writer.writerows(row.cells for row in compress(grid.rows, stays))


def write_parquet(files: MarkedFiles, runtime: Runtime, path: Path) -> None:
    """Write the rows that stay. All columns keep their types, also unread ones such as audio."""
    with ExitStack() as stack, explained():
        database = Database(runtime, stack.enter_context(closing(connect(runtime.resources))))
        database.execute("CREATE TABLE marks (stays INTEGER)")
        for _, stays in files:
            database.append("marks", {"stays": np.frombuffer(stays, np.uint8).astype(np.int32)})
        paths = [glob.escape(str(stack.enter_context(source.on_disk()))) for source, _ in files]
        database.execute(script("overlap/kept_parquet").format(path=literal(path)), [paths])
