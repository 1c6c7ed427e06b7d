"""Reads an input's documents, with their metadata joined and their groups formed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from textcomp.errors import blame, some
from textcomp.extend.registry import Registry
from textcomp.reading.batches import DocumentBatch, each_document
from textcomp.reading.format_detection import PLAIN, choose_reader
from textcomp.reading.groups import grouped
from textcomp.reading.inputs import Input
from textcomp.reading.metadata import metadata_table
from textcomp.reading.roles import of_role, role_of
from textcomp.records import Document, Notes


def read_documents(source: Input, registry: Registry) -> Iterator[Document]:
    """The documents of an input. Those with the same name are parts of one."""
    return each_document(read_parts(source, registry))


def read_parts(source: Input, registry: Registry) -> Iterator[Document | DocumentBatch]:
    """As `read_documents`, but the rows of a table stay in batches where they can."""
    if source.parts:
        return grouped(source, lambda part: read_documents(part, registry))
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


def check_role(inputs: Sequence[Input], registry: Registry, notes: Notes) -> None:
    """Say if a source starts with text to which --role cannot apply."""
    if inputs and inputs[0].options.role:
        first = next(each_document(_unjoined(inputs[0], registry)), None)
        if first and first.text and not role_of(first):
            notes.add(f"--role does not apply to {inputs[0].file}, whose text has no roles.")


def _names(inputs: Sequence[Input], registry: Registry) -> Iterator[tuple[str, str]]:
    """The name of each document and of its file."""
    for source in inputs:
        if source.reader == PLAIN:
            yield source.name, source.name
        else:
            yield from ((d.name, source.name) for d in each_document(_unjoined(source, registry)))


def _unjoined(source: Input, registry: Registry) -> Iterator[Document | DocumentBatch]:
    parts = iter(source.data) if source.data is not None else _read(source, registry)
    if source.options.role:
        parts = of_role(source, parts)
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
