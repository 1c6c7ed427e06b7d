"""Keeps the labels and metadata of files that `add` reads again without the options for them."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from textcomp.errors import TextcompError
from textcomp.reading.inputs import Input
from textcomp.reading.metadata import metadata_table
from textcomp.store.engine.connection import script
from textcomp.store.engine.database import Database
from textcomp.store.updates.changes import Given, StoredInput

LABEL = ""  # among the joined columns, it says that the table gave the label


class Labelling(NamedTuple):
    """A file's labelling in this run: the columns of store.inputs, and where to copy from."""

    source: Input
    label_column: str | None
    labelling: str | None
    joined: list[str] | None
    copied: StoredInput | None = None
    copies_label: bool = False


def labelling_of(given: Given, *, afresh: bool) -> Labelling:
    """The options that were given, or else those that the file had."""
    source, options = given.source, given.source.options
    old, own = given.predecessor, Labelling(source, options.label_column, given.labelling, [])
    if table := metadata_table(options):
        gives_label = table.label_column or options.label_pattern or options.label_column
        return own._replace(joined=[*table.columns, *[LABEL] * bool(gives_label)])
    if afresh or old is None:
        return own
    is_unknown = old.joined is None and old.content in (None, given.content)  # an older format
    if old.joined and (old.parent is not None or options.group_by):
        raise TextcompError(
            "it was grouped or labelled with --metadata. Give that again, or --afresh to do "
            "without.",
            file=source.file,
        )
    if old.joined or (is_unknown and old.group_by == options.group_by):
        if given.labelling:
            return own._replace(joined=old.joined, copied=old)
        copies_label = old.joined is None or LABEL in old.joined
        return Labelling(source, old.label_column, old.labelling, old.joined, old, copies_label)
    if given.labelling:
        return own
    options = replace(options, label_column=old.label_column, label_pattern=old.label_pattern)
    return Labelling(replace(source, options=options), old.label_column, old.labelling, [])


def hold_labels(database: Database, files: Sequence[Labelling]) -> None:
    """Set aside what is to be copied, before the files' documents are deleted."""
    rows = [(at, each.copied.id, each.copies_label) for at, each in enumerate(files) if each.copied]
    if rows:
        columns = dict(zip(("place", "id", "keeps_label"), zip(*rows, strict=True), strict=True))
        with database.offered(columns):
            database.execute(_with_documents("inputs/hold_labels"))


def restore_labels(database: Database, files: Sequence[Labelling], first: int) -> None:
    """Copy it to the documents of the inputs from id `first` on."""
    if any(each.copied for each in files):
        database.execute(_with_documents("inputs/restore_labels", first=first))


def described(files: Sequence[Labelling]) -> dict[str, list[str | None]]:
    """The columns of store.inputs that say how some files were labelled."""
    return {
        "label": [each.source.label for each in files],
        "label_column": [each.label_column for each in files],
        "label_pattern": [each.source.options.label_pattern for each in files],
        "labelling": [each.labelling for each in files],
        "joined": [None if each.joined is None else json.dumps(each.joined) for each in files],
    }


def _with_documents(name: str, **values: int) -> str:
    return script(name).format(documents=script("inputs/own_names"), **values)
