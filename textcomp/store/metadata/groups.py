"""Joins stored documents, or runs of their sentences, into groups."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from textcomp.reading.batches import as_json
from textcomp.reading.groups import shared
from textcomp.store.engine.connection import script
from textcomp.store.engine.database import Database
from textcomp.store.engine.schema import delete_documents, tables_with


class Part(NamedTuple):
    """A run of a stored document's sentences, with its label and metadata."""

    document: int
    first: int
    sentences: int
    label: str | None
    metadata: dict[str, Any] | None


def metadata_json(metadata: dict[str, Any] | None) -> str | None:
    return as_json(metadata) if metadata else None


def join_parts(
    database: Database, groups: Mapping[str, Sequence[Part]], owner: int | None = None
) -> None:
    """Make a document of each group's parts, in place of the documents that they are in.

    It keeps the label and metadata that all its parts share, and belongs to the input `owner`.
    """
    if not groups:
        return
    first = database.next_id("documents")
    moves = []
    for new, parts in enumerate(groups.values(), first):
        start = 1
        for part in parts:
            moves.append((part.document, part.first, part.sentences, new, start))
            start += part.sentences
    names = ("old", "first", "sentences", "new", "start")
    with database.offered(dict(zip(names, np.array(moves).T, strict=True))):
        database.execute("CREATE TEMP TABLE moves AS FROM offered")
    for table in tables_with(database, "document", "sentence"):
        database.execute(script("groups/sentences").format(table=table))
    labels, metadata = zip(*map(_shared, groups.values()), strict=True)
    described = {
        "id": np.arange(first, first + len(groups)),
        "input": [owner] * len(groups),
        "name": list(groups),
        "label": labels,
        "metadata": metadata,
    }
    with database.offered(described):
        database.execute(script("groups/documents").format(first=first))
    delete_documents(database, "id IN (SELECT old FROM moves)")
    database.execute("DROP TABLE moves")


def _shared(parts: Sequence[Part]) -> tuple[str | None, str | None]:
    label, metadata = reduce(shared, ((part.label, part.metadata or {}) for part in parts))
    return label, metadata_json(metadata)
