"""Applies the options that label and group files to texts that are already stored.

Stored documents pass through the same code as a reader's, with their ids in place of their text.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from textcomp.errors import TextcompError, some
from textcomp.reading.columns import as_text, find_column, find_key
from textcomp.reading.documents import check_join, read_documents
from textcomp.reading.format_detection import PLAIN
from textcomp.reading.inputs import Input
from textcomp.reading.metadata import metadata_table
from textcomp.reading.options import ReadOptions
from textcomp.records import Document
from textcomp.store.engine.connection import script
from textcomp.store.engine.database import Database
from textcomp.store.metadata.filters import in_corpora
from textcomp.store.metadata.groups import Part, join_parts, metadata_json

OWN_NAME = "\0"  # a column that no metadata has, to stand for a document's name


class _Stored(NamedTuple):
    """A row of groups/stored.sql."""

    input: int
    file: str
    folder: str | None
    label_column: str | None
    group_by: str | None
    id: int
    name: str
    label: str | None
    metadata: str | None
    sentences: int
    corpus: str


def relabels(options: ReadOptions) -> bool:
    return bool(options.label_column or options.label_pattern or options.metadata)


def relabel(database: Database, options: ReadOptions, corpora: Sequence[str]) -> None:
    """Put each document's new label and metadata into the table `relabelled.documents`."""
    registry = database.runtime.registry
    inputs = _inputs(database, _stored(database, corpora), options)
    documents = [document for source in inputs for document in read_documents(source, registry)]
    columns = {
        "id": np.array([int(str(document.text)) for document in documents], np.int32),
        "label": [document.label for document in documents],
        "metadata": [metadata_json(document.metadata) for document in documents],
    }
    database.execute("CREATE SCHEMA memory.relabelled")
    with database.offered(columns):
        database.execute("CREATE TABLE memory.relabelled.documents AS FROM offered")


def labelled_documents(database: Database) -> str:
    """The table of all the documents of `db`, with any labels and metadata that `relabel` gave."""
    found = "FROM duckdb_schemas() WHERE database_name = 'memory' AND schema_name = 'relabelled'"
    return f"({script('groups/relabelled')})" if database.value(found) else "db.store.documents"


def regroup(database: Database, options: ReadOptions, corpora: Sequence[str]) -> None:
    """Join the documents of a temporary database by `options.group_by`."""
    stored = _stored(database, corpora)
    if not stored or all(each.group_by == options.group_by for each in stored):
        # They were grouped when they were added, so only those of one name are still to join.
        options = replace(options, group_by=OWN_NAME, name_column=OWN_NAME)
    _check_groups(database, stored, options, corpora)
    inputs = tuple(_inputs(database, stored, options))
    whole = Input("", "", "the database", options=options, parts=inputs)
    lengths = {each.id: each.sentences for each in stored}
    groups = defaultdict(list)
    for part in read_documents(whole, database.runtime.registry) if inputs else ():
        id_ = int(str(part.text))
        groups[part.name].append(Part(id_, 1, lengths[id_], part.label, part.metadata))
    join_parts(database, groups)


def _check_groups(
    database: Database, stored: list[_Stored], options: ReadOptions, corpora: Sequence[str]
) -> None:
    rules = "count(DISTINCT (keep_case, keep_punctuation))"
    if database.value(f"SELECT {rules} FROM store.corpora WHERE {in_corpora(corpora)}") > 1:
        raise TextcompError(
            "these corpora differ in --keep-case or --keep-punctuation, so they cannot be "
            "grouped together. Choose some with --corpus."
        )
    if find_column(["speaker"], options.group_by or "") is None or options.metadata:
        return
    for each in stored:
        if len(json.loads(each.metadata or "{}").get("speakers", ())) > 1:
            raise TextcompError(
                f"'{each.name}' was stored whole, with all its speakers. Give --group-by "
                f"{options.group_by} to `add`, or name the files."
            )


def _stored(database: Database, corpora: Sequence[str]) -> list[_Stored]:
    query = script("groups/stored").format(corpora=in_corpora(corpora, "d.corpus"))
    return list(map(_Stored._make, database.rows(query)))


def _inputs(database: Database, stored: list[_Stored], options: ReadOptions) -> list[Input]:
    """An input for each stored file, whose documents have the label that `options` ask for."""
    _check_label_column(stored, options)
    inputs = []
    for _, members in groupby(stored, attrgetter("input")):
        rows = list(members)
        name, documents = rows[0].file, [_document(each, options) for each in rows]
        reader = PLAIN if [each.name for each in rows] == [name] else None
        inputs.append(Input(name, name, name, options=options, reader=reader, data=documents))
    unlabelled = replace(options, label_column=None)  # that column may be a stored one
    checked = [replace(source, options=unlabelled) for source in inputs if options.metadata]
    check_join(checked, database.runtime.registry, database.runtime.notes)
    return inputs


def _document(stored: _Stored, options: ReadOptions) -> Document:
    label, metadata = stored.label, json.loads(stored.metadata or "{}")
    if options.group_by == "corpus":
        metadata.setdefault("corpus", stored.corpus)
    elif options.group_by == "speaker" and len(speakers := metadata.get("speakers", ())) == 1:
        metadata.setdefault("speaker", speakers[0])
    if options.label_column and label != stored.folder and label is not None:
        metadata.setdefault(stored.label_column or "label", label)
    if options.label_column:
        key = find_key(metadata, options.label_column)
        own = as_text(metadata.pop(key)).strip() if key else None
        label = own or (label if options.label_column == "label" else stored.folder)
    elif stored.label_column and find_key({stored.label_column: label}, options.group_by or ""):
        metadata.setdefault(stored.label_column, label)
    return Document(stored.name, str(stored.id), label=label, metadata=metadata or None)


def _check_label_column(stored: list[_Stored], options: ReadOptions) -> None:
    if not (column := options.label_column) or not stored:
        return
    known = dict.fromkeys(table.sheet.header if (table := metadata_table(options)) else ())
    for each in stored:
        known |= json.loads(each.metadata or "{}") | {each.label_column or "label": None}
        if find_key(known, column):
            return
    raise TextcompError(
        f"no column '{column}' among {some(known, 12)}. Name the right one with --label-column."
    )
