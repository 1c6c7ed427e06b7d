"""Chooses documents by `--corpus` and `--where`, with metadata as typed columns."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from textcomp.errors import TextcompError, some, unknown
from textcomp.store.engine.connection import explained, identifier, literal, script
from textcomp.store.engine.database import Database
from textcomp.store.engine.query_guards import check_reading, noting_reads
from textcomp.tables.arrow import fetch

OWN_COLUMNS = ("corpus", "name", "label", "language", "sentences", "tokens", "metadata")
READ_AS = ("reader", "encoding", "layout")  # columns too, unless the metadata has such a key
MISSING = ("", "-", "?", "n.d.", "n/a", "na", "nan", "none", "null", "unknown")


class TypedColumn(NamedTuple):
    """A metadata column as SQL, with its type and a value that is no number or date."""

    sql: str
    kind: str
    odd_value: str | None


def in_corpora(corpora: Sequence[str], column: str = "corpus") -> str:
    """The condition that `--corpus` sets."""
    return f"{column} IN ({', '.join(map(literal, corpora))})" if corpora else "true"


def metadata_keys(database: Database, documents: str) -> dict[str, list[str]]:
    """The metadata keys in a table of documents, by their lower case, as SQL matches names."""
    keys = defaultdict(list)
    for (key,) in database.rows(script("where/keys").format(documents=documents)):
        keys[key.lower()].append(key)
    return keys


def typed_column(database: Database, documents: str, keys: Sequence[str]) -> TypedColumn:
    """The values under some spellings of a key: as numbers, dates, truth values, lists or text."""
    pointers = [literal("/" + key.replace("~", "~0").replace("/", "~1")) for key in keys]
    return _typed(database, documents, [f"(metadata ->> {each})" for each in pointers])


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
    if not where:
        return database.arrays(f"SELECT id FROM {documents} ORDER BY id")["id"]
    keys = {k: v for k, v in metadata_keys(database, documents).items() if k not in OWN_COLUMNS}
    named = where.lower()
    typed = {k: typed_column(database, documents, v) for k, v in keys.items() if k and k in named}
    stored = database.rows("SELECT DISTINCT label_column FROM db.store.inputs")
    for column in [label_column] if label_column else [name for (name,) in stored if name]:
        if column.lower() in named and column.lower() not in (*keys, *OWN_COLUMNS):
            typed[column.lower()] = _typed(database, documents, ["label"])
    own = [*OWN_COLUMNS, *(column for column in READ_AS if column not in typed)]
    listed = [*own, *(f"{each.sql} AS {identifier(key)}" for key, each in typed.items())]
    table = f"(SELECT id AS _id, {', '.join(listed)} FROM {documents}) AS documents"
    query = f"SELECT _id AS id FROM {table} WHERE (\n{where}\n)"
    with (
        explained("--where: ", _advice(typed, [*OWN_COLUMNS, *keys])),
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


def _typed(database: Database, documents: str, values: Sequence[str]) -> TypedColumn:
    value = f"coalesce({', '.join(values)})"
    query = script("where/type").format(documents=documents, value=value, missing=list(MISSING))
    kind, odd_value = database.rows(query)[0]
    if kind != "VARCHAR":
        source = f"try_cast({value} AS JSON)" if kind.endswith("[]") else f"trim({value})"
        known = f"lower(trim({value})) NOT IN {list(MISSING)}"
        value = f"if({known}, try_cast({source} AS {kind}), NULL)"
    return TypedColumn(value, kind, odd_value)


def _advice(typed: dict[str, TypedColumn], columns: list[str]) -> str:
    texts = [
        f"'{key}' is text, since it holds '{each.odd_value[:40]}'. "
        for key, each in typed.items()
        if each.kind == "VARCHAR" and each.odd_value
    ]
    return f"{''.join(texts)}Give a condition on {some(columns, 20)}."
