"""Python data as a source: texts, Documents, records and data frames."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from textcomp.errors import TextcompError
from textcomp.reading.batches import BATCH_ROWS, DocumentBatch
from textcomp.reading.columns import as_text, find_column, text_columns
from textcomp.reading.inputs import Input
from textcomp.reading.nested_records import Items, Records
from textcomp.reading.options import ReadOptions
from textcomp.records import Document
from textcomp.tables.table import Table, plain

_PATH = re.compile(r"(?:\.{0,2}/|[A-Z]:\\).*|\S*(?:/\S*|\.[A-Za-z]\w*)")


def split_sources(sources: Any, options: ReadOptions) -> tuple[list[str | Path], list[Any]]:
    """The paths and the Python data in one source, or in a list of sources."""
    if isinstance(sources, str | os.PathLike):
        return [os.fspath(sources)], []
    if hasattr(sources, "items") or _is_frame(sources):
        return [], [sources]
    if not isinstance(sources, Iterable) or isinstance(sources, bytes):
        return [], [[sources]]
    items = sources.to_pylist() if hasattr(sources, "to_pylist") else list(sources)
    if _are_texts(items) or any(isinstance(item, Document) for item in items):
        return [], [items]
    if _are_records(items, options):
        return [], [items]
    split = [split_sources(item, options) for item in items]
    return [p for paths, _ in split for p in paths], [o for _, objects in split for o in objects]


def object_input(data: Any, number: int, options: ReadOptions) -> Input:
    """The input for Python data. It holds the documents themselves."""
    name = f"data{number + 1}" if number else "data"
    source = Input(name, f"<{name}>", "Python data", options=options)
    parts = list(_parts(data, source))
    return replace(source, size=sum(map(_size, parts)), data=parts)


def _size(part: Document | DocumentBatch) -> int:
    return sum(map(len, part.texts)) if isinstance(part, DocumentBatch) else len(str(part.text))


def _is_frame(data: Any) -> bool:
    return isinstance(data, Table) or hasattr(data, "columns") or hasattr(data, "read_next_batch")


def _are_texts(items: list[Any]) -> bool:
    """Strings are paths if most exist, or if a file is among them, or if all look like paths."""
    strings = [item for item in items[:100] if isinstance(item, str)]
    if not strings or any(isinstance(item, os.PathLike | Mapping | list) for item in items):
        return False
    found = [item for item in strings if item == "-" or os.path.lexists(item)]
    if 2 * len(found) >= len(strings) or any(map(_PATH.fullmatch, found)):
        return False
    is_one_word = len(items) == 1 and strings[0].isascii() and " " not in strings[0]
    return not is_one_word and not all(map(_PATH.fullmatch, strings))


def _are_records(items: list[Any], options: ReadOptions) -> bool:
    """Rows of a table, rather than several sources that each map names to texts."""
    if not items or not all(isinstance(item, Mapping) for item in items):
        return False
    has_text = find_column(items[0], *text_columns(options)) is not None
    are_alike = len(items) > 2 and items[0].keys() == items[1].keys()
    lists = (value for value in items[0].values() if isinstance(value, list) and value)
    return has_text or are_alike or any(isinstance(value[0], dict) for value in lists)  # a chat


def _parts(data: Any, source: Input) -> Iterable[Document | DocumentBatch]:
    """Text that lies deeper than a row's own columns is sought as in a JSON file."""
    records, names = Records(source), text_columns(source.options)
    if _is_frame(data):
        columns = _columns(data)
        starts = range(0, max(map(len, columns.values()), default=0), BATCH_ROWS)
        blocks = ({k: v[at : at + BATCH_ROWS] for k, v in columns.items()} for at in starts)
        is_flat = find_column(columns, *names) is not None
        return records.rows(blocks) if is_flat else records.documents(map(Items, blocks))
    if hasattr(data, "items"):  # a dict, or a pandas Series
        return (_document(str(name), text, source) for name, text in data.items())
    if data and isinstance(data[0], Mapping):
        is_flat = find_column(data[0], *names) is not None
        return records.rows([data]) if is_flat else records.documents([Items([*map(dict, data)])])
    width = len(str(len(data)))
    return (_document(f"{n:0{width}}", item, source) for n, item in enumerate(data, 1))


def _columns(frame: Any) -> dict[Any, list[Any]]:
    if isinstance(frame, Table):
        return {name: plain(frame[name]) for name in frame.names}
    if hasattr(frame, "lazy"):  # polars
        return frame.lazy().collect().to_dict(as_series=False)
    if not hasattr(frame, "reset_index"):  # Arrow, DuckDB and whatever else speaks Arrow
        import nanoarrow

        children = nanoarrow.Array(frame).iter_children()
        return {child.schema.name: child.to_pylist() for child in children}
    frame = frame.reset_index() if any(frame.index.names) else frame  # pandas needs pyarrow for it
    cells = frame.astype(object).where(frame.notna(), None)
    return {name: list(map(_plain, column.tolist())) for name, column in cells.items()}


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _document(name: str, item: Any, source: Input) -> Document:
    if isinstance(item, Document):
        return item if isinstance(item.text, str) else replace(item, text="".join(item.text))
    if isinstance(item, list | tuple) and all(isinstance(line, str) for line in item):
        return Document(name, "\n".join(item), layout="lines")
    if not isinstance(item, str) and as_text(item):  # None and NaN are empty texts
        raise TextcompError(
            f"the text '{name}' is a {type(item).__name__}. Give strings, Documents or a table.",
            file=source.file,
        )
    return Document(name, as_text(item))
