"""Large tables as lines of text, which DuckDB spells in blocks, side by side."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from textcomp.kernels.threads import in_threads
from textcomp.ragged import Coded
from textcomp.runtime import Runtime
from textcomp.safety.scratch import scratch_folder
from textcomp.store.engine.connection import connect, explained, literal
from textcomp.tables.arrow import Stream
from textcomp.tables.table import Table, plain

BLOCK_CELLS, LEAST_ROWS = 500_000, 1_000
AS_THEY_ARE = "FORMAT csv, HEADER false, QUOTE '', ESCAPE ''"

Block = Sequence[Any]  # some rows of each column


def bulk_lines(
    table: Table, runtime: Runtime, frame: Sequence[str], spell: Callable[[Any], str]
) -> Iterator[str]:
    """Blocks of lines, each with the table's cells between the pieces of `frame`.

    DuckDB spells numbers; `spell` does everything else, once for each distinct string.
    """

    def select(block: Block) -> str:
        pieces = [literal(frame[0])]
        for i, column in enumerate(block):
            has_gaps = _is_numeric(column) and not np.isfinite(column).all()
            pieces += [_with_gaps(f"c{i}", spell) if has_gaps else f"c{i}", literal(frame[i + 1])]
        return f"SELECT concat({', '.join(pieces)}) FROM block"

    def spelt(numbered: tuple[int, Block]) -> str:
        path, block = Path(folder, str(numbered[0])), numbered[1]
        columns = {f"c{i}": _spelt(column, spell) for i, column in enumerate(block)}
        with connection.cursor() as cursor:
            cursor.execute("SET enable_progress_bar = false")
            cursor.register("block", Stream(columns))
            cursor.execute(f"COPY ({select(block)}) TO {literal(path)} ({AS_THEY_ARE})")
        written = path.read_bytes()
        path.unlink()
        return written.decode()

    with (
        explained(),
        closing(connect(runtime.resources)) as connection,
        tempfile.TemporaryDirectory(dir=scratch_folder(), ignore_cleanup_errors=True) as folder,
    ):
        yield from in_threads(spelt, enumerate(_blocks(table)))


def _blocks(table: Table) -> Iterator[Block]:
    size = max(BLOCK_CELLS // len(table.names), LEAST_ROWS)
    for batch in table.batches():
        for start in range(0, len(batch[table.names[0]]), size):
            yield [batch[name][start : start + size] for name in table.names]


def _is_numeric(column: Any) -> bool:
    return isinstance(column, np.ndarray) and column.dtype.kind in "iuf"


def _spelt(column: Any, spell: Callable[[Any], str]) -> Any:
    if _is_numeric(column):
        return column.astype(float, copy=False) if column.dtype.kind == "f" else column
    if isinstance(column, Coded):
        used = np.flatnonzero(np.bincount(column.codes, minlength=len(column.values)))
        codes = np.zeros(len(column.values), np.int32)
        codes[used] = np.arange(len(used))
        return Coded([spell(column.values[code]) for code in used.tolist()], codes[column.codes])
    return Coded.of(map(spell, plain(column)))


def _with_gaps(column: str, spell: Callable[[Any], str]) -> str:
    """SQL that spells a column of numbers, some of them infinite or undefined."""
    above, below, undefined = (literal(spell(value)) for value in (np.inf, -np.inf, None))
    return (
        f"CASE WHEN isfinite({column}) THEN {column}::VARCHAR WHEN {column} > 0 THEN {above} "
        f"WHEN {column} < 0 THEN {below} ELSE {undefined} END"
    )
