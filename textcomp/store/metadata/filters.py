"""Chooses documents by `--corpus` and `--where`, with metadata as typed columns."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np

from textcomp.errors import TextcompError, some, unknown
from textcomp.ragged import Coded
from textcomp.reading.values import Typed, as_written, read_values
from textcomp.store.engine.connection import explained, identifier, literal
from textcomp.store.engine.database import Database
from textcomp.store.engine.query_guards import check_reading, noting_reads
from textcomp.store.metadata.columns import Column, Metadata
from textcomp.tables.arrow import fetch

OWN_COLUMNS = ("corpus", "name", "label", "language", "sentences", "tokens", "metadata")
READ_AS = ("reader", "encoding", "layout")  # columns too, unless the metadata has such a key
EQUALITIES = ("EQUAL", "NOTEQUAL", "IN", "NOT_IN", "DISTINCT_FROM", "NOT_DISTINCT_FROM")
TEXT_FUNCTION = re.compile(
    r"!?~~[*~]?|regexp_\w+|(try_)?strptime|(starts|ends)_with|contains|replace|split_part"
    r"|left|right|substr(ing)?|trim|lower|upper|length"
)
SQL_TYPES = {"number": "BIGINT", "truth": "BOOLEAN", "list": "JSON::VARCHAR[]", "text": "VARCHAR"}
EPOCH = datetime(1970, 1, 1)
SHORT_DATE = re.compile(r"\d\d?([-/. ])\w+\1\d\d\b")


class _Comparison(NamedTuple):
    """A column in a condition, and the strings that it is compared with."""

    column: str
    is_ordered: bool
    strings: list[str]
    is_raw: bool = False  # as in metadata ->> 'date'


def in_corpora(corpora: Sequence[str], column: str = "corpus") -> str:
    """The condition that `--corpus` sets."""
    return f"{column} IN ({', '.join(map(literal, corpora))})" if corpora else "true"


def choose_documents(
    database: Database,
    documents: str,
    corpora: Sequence[str],
    where: str | None,
    label_column: str | None = None,
) -> np.ndarray:
    """The ids, in a table of documents, of those in some corpora that meet `where`."""
    known = [name for (name,) in database.rows("SELECT corpus FROM db.store.corpora ORDER BY 1")]
    for name in corpora:
        if name not in known:
            raise unknown("corpus", name, known)
    documents = f"(FROM {documents} WHERE {in_corpora(corpora)})"
    ids = database.arrays(f"SELECT id FROM {documents} ORDER BY id")["id"]
    if not where:
        return ids
    metadata = Metadata(database, documents, label_column)
    where, columns = _typed_condition(database, unicodedata.normalize("NFC", where), metadata)
    values, listed = {"id": ids}, {name: name for name in (*OWN_COLUMNS, *READ_AS)}
    listed |= {name: f"nfc_normalize({name})" for name in ("name", "label")}
    for number, (name, column) in enumerate(columns.items()):
        values[f"c{number}"], listed[name] = _in_sql(column, ids, f"c{number}")
    shown = ", ".join(f"{sql} AS {identifier(name)}" for name, sql in listed.items())
    table = f"(SELECT id AS _id, {shown} FROM {documents} JOIN offered USING (id)) AS documents"
    query = f"SELECT _id AS id FROM {table} WHERE (\n{where}\n)"
    with (
        explained("--where: ", _advice(columns, [*OWN_COLUMNS, *metadata.names])),
        database.offered(values),
        noting_reads(database.connection, lock=True),
    ):
        if len(database.connection.extract_statements(query)) != 1:
            raise TextcompError("--where takes one condition. Remove the semicolon.")
        check_reading(query)
        chosen = database.connection.sql(query)
        kind = str(database.connection.sql(f"SELECT (\n{where}\n) FROM {table}").types[0])
        if kind != "BOOLEAN":
            raise TextcompError(
                f"--where must be true or false of each text, and this is {kind}. "
                "Write a comparison, such as tokens > 100."
            )
        return np.sort(fetch(chosen)["id"])


def _typed_condition(
    database: Database, where: str, metadata: Metadata
) -> tuple[str, dict[str, Column]]:
    """The condition with its dates and numbers as SQL writes them, and the columns it names."""
    tree = database.value("SELECT json_serialize_sql(?)", [f"SELECT (\n{where}\n)"])
    nodes = list(_nodes(json.loads(tree)))
    found = [each for node in nodes for each in _comparisons(node)]
    for each in found:
        if each.is_raw and each.is_ordered and (column := metadata.column(each.column)):
            _check_raw_order(column, each.strings)
    comparisons = [each for each in found if not each.is_raw]
    names = {node["column_names"][-1].lower() for node in nodes if "column_names" in node}
    names -= set(OWN_COLUMNS) - {"label" for c in comparisons if c[:2] == ("label", True)}
    columns = {name: column for name in sorted(names) if (column := metadata.column(name))}
    for name in set(_text_arguments(nodes)) & set(columns) - {each.column for each in comparisons}:
        if (column := columns[name]).typed.kind != "list":
            written = [as_written(value) or None for value in column.written]
            columns[name] = replace(column, typed=Typed("text", written))
    for name, is_ordered, strings, _ in comparisons:
        if column := columns.get(name):
            _check_comparison(column, is_ordered, strings)
            for string in strings if column.typed.kind in ("number", "date") else ():
                where = where.replace(literal(string), literal(_read_like(column, string)))
    return where, columns


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
    for child in tree.values() if isinstance(tree, dict) else tree:
        if isinstance(child, dict | list):
            yield from _nodes(child)


def _text_arguments(nodes: list[dict[str, Any]]) -> Iterator[str]:
    """The columns that LIKE or a function of text is applied to. These see values as written."""
    for node in nodes:
        if TEXT_FUNCTION.fullmatch(node.get("function_name", "")):
            for argument in node.get("arguments", ()):
                yield from map(str.lower, argument["expression"].get("column_names", ())[-1:])


def _comparisons(node: dict[str, Any]) -> Iterator[_Comparison]:
    """The columns that a node of DuckDB's syntax tree compares or casts."""
    kind = str(node.get("type"))
    if kind.startswith("COMPARE_") or kind == "OPERATOR_CAST":
        sides = [node.get(side) for side in ("left", "right", "input", "lower", "upper", "child")]
        operands = [each for each in (*sides, *node.get("children", ())) if each]
        constants = [each["literal"] for each in operands if "literal" in each]
        strings = [each["text"] for each in constants if each["kind"] == "STRING"]
        is_ordered = kind.removeprefix("COMPARE_") not in (*EQUALITIES, "OPERATOR_CAST")
        for each in operands:
            if "column_names" in each:
                yield _Comparison(each["column_names"][-1].lower(), is_ordered, strings)
            elif each.get("function_name") in ("->>", "json_extract_string"):
                key = each["arguments"][-1]["expression"].get("literal", {}).get("text", "")
                yield _Comparison(key.removeprefix("$."), is_ordered, strings, is_raw=True)


def _check_comparison(column: Column, is_ordered: bool, strings: list[str]) -> None:
    """Refuse to compare as text what the condition takes for numbers or dates."""
    typed = column.typed
    if typed.kind != "text" or not any(typed.values):
        return
    meant = [
        s for s in strings if (one := read_values([s])).doubt or one.kind in ("number", "date")
    ]
    is_textual = not is_ordered and strings and set(meant) <= set(typed.values)
    if typed.doubt and not is_textual:
        raise TextcompError(f"--where: '{column.name}' can be read two ways: {typed.doubt}")
    if is_ordered and (meant or any(_sorts_wrongly(typed.values, each) for each in strings)):
        raise TextcompError(f"--where: {_why_text(column)}Correct it, or compare for equality.")


def _sorts_wrongly(values: list[str | None], string: str) -> bool:
    """Whether a constant such as 9:30, 12% or 25/12/99 has figures that text order gets wrong."""
    shapes = {re.sub(r"\d", "0", each) for each in (string, *values) if each}
    return bool(SHORT_DATE.match(string) or (re.match(r"\W?\d", string) and len(shapes) > 1))


def _check_raw_order(column: Column, strings: list[str]) -> None:
    """Refuse to order `metadata ->> 'x'`, which is text, where its type gives another order."""
    if column.typed.kind == "text":
        _check_comparison(column, True, strings)
    for string in strings if column.typed.kind in ("number", "date") else ():
        bound = _read_like(column, string)
        pairs = zip(map(as_written, column.written), column.typed.values, strict=True)
        if bound != string and any(
            value is not None and value != bound and (text < string) != (value < bound)
            for text, value in pairs
        ):
            raise TextcompError(
                f"--where: metadata ->> '{column.name}' is text, which is not in the order of "
                f"its {column.typed.kind}s. Write {identifier(column.name)} in its place."
            )


def _read_like(column: Column, string: str) -> Any:
    """A constant, read as the column's own values are where it could be read two ways."""
    alone = read_values([string])
    typed = alone if alone.kind == column.typed.kind else read_values([*column.written, string])
    if typed.doubt:
        raise TextcompError(f"--where: {typed.doubt}")
    value = typed.values[-1] if typed.kind == column.typed.kind else None
    return string if value is None else value


def _in_sql(column: Column, ids: np.ndarray, name: str) -> tuple[Any, str]:
    """Some documents' values to offer under a name, and the SQL that gives them their type."""
    kind, values, places = column.typed.kind, column.typed.values, column.places[ids]
    if kind == "date":
        seconds = np.array([each and (each - EPOCH).total_seconds() for each in values], float)
        cast = "" if (seconds % (24 * 3600) > 0).any() else "::DATE"
        return seconds[places], f"make_timestamp(({name} * 1e6)::BIGINT){cast}"
    known = (each for each in values if each is not None)
    if kind == "number" and not all(isinstance(n, int) and abs(n) < 2**63 for n in known):
        return np.array(values, float)[places], name
    spelt = Coded(["" if value is None else str(value) for value in values], places)
    return spelt, f"nullif({name}, '')::{SQL_TYPES[kind]}"


def _why_text(column: Column) -> str:
    if column.typed.doubt:
        return f"'{column.name}' can be read two ways: {column.typed.doubt} "
    odd = column.typed.odd
    held = f"'{odd[:40]}'" if odd else "both numbers and dates"
    return f"'{column.name}' is text, since it holds {held}. "


def _advice(columns: dict[str, Column], names: list[str]) -> str:
    texts = [_why_text(c) for c in columns.values() if c.typed.doubt or c.typed.odd]
    dates = (column.name for column in columns.values() if column.typed.kind == "date")
    texts += [f"'{name}' holds dates, such as '1945-05-08'. " for name in dates]
    return f"{''.join(texts)}Give a condition on {some(names, 20)}."
