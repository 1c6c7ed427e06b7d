"""Hands columns to DuckDB and takes them back, through Arrow, without a copy per row."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from textcomp.ragged import Coded, Ragged, Texts, offsets_of


class Stream:
    """Blocks of columns that DuckDB scans after `connection.register(name, Stream(columns))`.

    A column is a numpy array (NaN becomes NULL), `Coded`, `Texts`, `Ragged` or a list of values.
    """

    def __init__(self, *blocks: Mapping[str, Any]) -> None:
        self._batches = list(map(_record_batch, blocks))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        from nanoarrow.c_array_stream import CArrayStream

        schema = self._batches[0].schema
        return CArrayStream.from_c_arrays(self._batches, schema).__arrow_c_stream__()

    def close(self) -> None:
        """Free the columns. DuckDB holds on to a registered object until its transaction ends."""
        del self._batches


def _record_batch(columns: Mapping[str, Any]) -> Any:
    import nanoarrow as na

    arrays = {name: _to_arrow(column) for name, column in columns.items()}
    schema = na.struct({name: array.schema for name, array in arrays.items()})
    children = list(arrays.values())
    return na.c_array_from_buffers(schema, len(children[0]), [None], children=children)


def batches(relation: Any) -> Iterator[dict[str, Any]]:
    """A query's rows in blocks, as arrays, `Texts` and `Ragged`. No value may be NULL."""
    import nanoarrow as na

    with na.c_array_stream(relation) as stream:
        names = [child.name for child in stream.get_schema().children]
        for batch in stream:
            yield dict(zip(names, map(_from_arrow, batch.view().children), strict=True))


def fetch(relation: Any) -> dict[str, Any]:
    """All the rows of a query, as `batches` gives them."""
    kinds = dict(zip(relation.columns, map(str, relation.types), strict=True))
    blocks = list(batches(relation))
    return {name: _joined([block[name] for block in blocks], kind) for name, kind in kinds.items()}


def _joined(parts: list[Any], kind: str) -> Any:
    if kind != "VARCHAR" and not kind.endswith("[]"):
        return np.concatenate(parts) if parts else np.empty(0, np.int32)
    offsets = offsets_of(np.concatenate([np.empty(0, int), *(np.diff(p.offsets) for p in parts)]))
    if kind == "VARCHAR":
        return Texts(np.concatenate([np.empty(0, np.uint8), *(p.values for p in parts)]), offsets)
    return Ragged(np.concatenate([np.empty(0, np.int32), *(p.values for p in parts)]), offsets)


def _from_arrow(view: Any) -> Any:
    """A copy, since a view does not keep its batch alive."""
    if view.storage_type not in ("list", "string"):
        return np.array(view.buffer(1))[: len(view)]
    offsets = np.asarray(view.buffer(1))[: len(view) + 1].astype(np.int64)
    if view.storage_type == "list":
        return Ragged(_from_arrow(view.child(0)), offsets)
    return Texts(np.frombuffer(view.buffer(2), np.uint8).copy(), offsets)


def _to_arrow(column: Any) -> Any:
    import nanoarrow as na

    if isinstance(column, Ragged) and not isinstance(column, Texts):
        values, buffers = _to_arrow(column.values), [None, column.offsets]
        kind = na.large_list(values.schema)
        return na.c_array_from_buffers(kind, len(column), buffers, children=[values])
    if isinstance(column, Texts):
        buffers = [None, column.offsets, column.values]
        return na.c_array_from_buffers(na.large_string(), len(column), buffers)
    if isinstance(column, Coded):
        # A string view is 16 bytes that hold or point to the string, so rows can share one.
        distinct = na.c_array(list(column.values), na.string_view())
        _, views, *data = (bytes(buffer) for buffer in distinct.view().buffers)
        chosen = np.frombuffer(views, "V16").take(column.codes).view(np.uint8)
        return na.c_array_from_buffers(na.string_view(), len(column), [None, chosen, *data])
    if isinstance(column, np.ndarray) and column.dtype.kind in "iuf":
        column = np.ascontiguousarray(column)
        valid = _bitmap(~np.isnan(column)) if column.dtype.kind == "f" else None
        kind = getattr(na, column.dtype.name)()
        return na.c_array_from_buffers(kind, len(column), [valid, column])
    return _values_to_arrow(column.tolist() if isinstance(column, np.ndarray) else column)


def _values_to_arrow(values: Any) -> Any:
    import nanoarrow as na

    kinds = set(map(type, values)) - {type(None)}
    for scalars, kind in (
        ((bool, np.bool_), na.bool_()),
        ((int, np.integer), na.int64()),
        ((int, float, np.number), na.float64()),
    ):
        if kinds and all(issubclass(each, scalars) for each in kinds):
            with suppress(OverflowError, ValueError):  # beyond 64 bits
                return na.c_array([value if value == value else None for value in values], kind)
    if not kinds <= {str, np.str_} and len(kinds) == 1 and (typed := _typed_by_duckdb(values)):
        return typed[0]
    texts = Texts.of("" if value is None else str(value) for value in values)
    valid = _bitmap(np.array([value is not None for value in values], bool))
    return na.c_array_from_buffers(
        na.large_string(), len(texts), [valid, texts.offsets, texts.values]
    )


def _typed_by_duckdb(values: Any) -> list[Any]:
    """Dates, decimals, lists and the like as one array, or nothing if only text can hold them."""
    import duckdb
    import nanoarrow as na

    with suppress(duckdb.Error), duckdb.connect() as connection:
        relation = connection.sql("SELECT ?", params=[list(values)])
        if not re.search("INTERVAL|UNION", str(relation.types[0])):  # Parquet has neither
            return [batch.child(0).child(0) for batch in na.c_array_stream(relation)]
    return []


def _bitmap(valid: np.ndarray) -> np.ndarray | None:
    return None if valid.all() else np.packbits(valid, bitorder="little")
