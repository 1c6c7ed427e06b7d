"""Reads an input's documents, with their metadata joined and their groups formed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from textcomp.errors import blame, some
from textcomp.extend.registry import Registry
from textcomp.reading.batches import DocumentBatch, each_document
from textcomp.reading.columns import as_text, find_column
from textcomp.reading.format_detection import PLAIN, choose_reader
from textcomp.reading.inputs import Input
from textcomp.reading.metadata import metadata_table
from textcomp.records import Document, Notes


def read_documents(source: Input, registry: Registry) -> Iterator[Document]:
    """The documents of an input. Those with the same name are parts of one."""
    return each_document(read_parts(source, registry))


def read_parts(source: Input, registry: Registry) -> Iterator[Document | DocumentBatch]:
    """As `read_documents`, but the rows of a table stay in batches where they can."""
    if source.parts:
        return _grouped(source, registry)
    parts = _unjoined(source, registry)
    if table := metadata_table(source.options):
        return (table.join(document, source) for document in each_document(parts))
    return parts


def check_join(inputs: Sequence[Input], registry: Registry, notes: Notes) -> None:
    """Refuse a metadata table that matches no document, and say which plain files have no row."""
    if not inputs or (table := metadata_table(options := inputs[0].options)) is None:
        return
    examples: list[str] = []
    for name, file in _names(inputs, registry):
        if table.row(name, file) is not None:
            break
        examples = [*examples, name][:3]
    else:
        raise table.sheet.error(
            f"the column '{table.key}' has {some(table.sheet.texts(table.key), 3)}, and none of "
            f"the documents' names, such as {some(examples)}. Spell them alike, or name the right "
            "column with --name-column."
        )
    if options.label_column and all(source.reader == PLAIN for source in inputs):
        table.sheet.column(options.label_column)
    if unmatched := [s.name for s in inputs if s.reader == PLAIN and table.row(s.name) is None]:
        notes.add(f"No row in {options.metadata} for {some(unmatched)}.")


def _names(inputs: Sequence[Input], registry: Registry) -> Iterator[tuple[str, str]]:
    """The name of each document and of its file."""
    for source in inputs:
        if source.reader == PLAIN:
            yield source.name, source.name
        else:
            yield from ((d.name, source.name) for d in each_document(_unjoined(source, registry)))


def _unjoined(source: Input, registry: Registry) -> Iterator[Document | DocumentBatch]:
    parts = iter(source.data) if source.data is not None else _read(source, registry)
    if pattern := source.options.label_pattern:
        return (_labelled(document, pattern) for document in each_document(parts))
    return parts


def _labelled(document: Document, pattern: str) -> Document:
    found = re.search(pattern, document.name)
    return replace(document, label=(found and found[min(found.re.groups, 1)]) or None)


def _read(source: Input, registry: Registry) -> Iterator[Document | DocumentBatch]:
    name = source.reader or source.options.reader
    name = name or choose_reader(source, registry.all("reader"))[0]
    with blame(name):
        parts = iter(registry.get("reader", name).read(source))
        # A file with nothing in it is an empty text, so that users hear of it.
        for part in chain([next(parts, Document(source.name))], parts):
            if not isinstance(part, DocumentBatch):
                part.label = source.label if part.label is None else part.label
            elif source.label:
                part.labels = [label or source.label for label in part.labels]
            yield part


def _grouped(source: Input, registry: Registry) -> Iterator[Document]:
    """Rename each part after its group. A first pass finds what all of a group's parts share."""
    shared: dict[str, tuple[str | None, dict[str, Any]]] = {}
    for group, part in _members(source, registry):
        metadata = part.metadata or {}
        label, common = shared.get(group, (part.label, metadata))
        common = {key: value for key, value in common.items() if metadata.get(key) == value}
        shared[group] = (label if label == part.label else None, common)
    for group, part in _members(source, registry):
        label, common = shared[group]
        yield replace(part, name=group, label=label, metadata=common or None)


def _members(source: Input, registry: Registry) -> Iterator[tuple[str, Document]]:
    """Each document with its group. Those with no value form a group that says so."""
    options = source.options
    column = options.group_by or ""
    places: dict[tuple[str, ...], int | None] = {}
    is_found = False
    for part in source.parts:
        for document in read_documents(part, registry):
            values = {"label": document.label, "file": part.name} | (document.metadata or {})
            values.setdefault(options.label_column or "label", document.label)
            values.setdefault(options.name_column or "id", document.name)
            if (keys := tuple(values)) not in places:
                places[keys] = find_column(keys, column)
            group = "" if (at := places[keys]) is None else as_text(values[keys[at]]).strip()
            is_found = is_found or bool(group)
            yield group or f"(no {column})", document
    if not is_found and not source.is_share:
        known = dict.fromkeys(key for keys in places for key in keys if key != column)
        raise source.error(f"no text has a '{column}' to group by. Choose from {some(known, 12)}.")
