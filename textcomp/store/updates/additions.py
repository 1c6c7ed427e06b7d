"""Adds texts to a corpus, and replaces those whose files have changed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from textcomp.errors import TextcompError, some
from textcomp.options import Option, after_metrics
from textcomp.reading.inputs import Input
from textcomp.store.counts.upkeep import kept_features, name_distinctly, refresh, register_corpus
from textcomp.store.engine.connection import literal, script
from textcomp.store.engine.database import Database
from textcomp.store.engine.schema import delete_documents
from textcomp.store.engine.spans import among
from textcomp.store.ingestion.ingest import Entry
from textcomp.store.ingestion.shards import read_entries
from textcomp.store.metadata.windows import cut_windows
from textcomp.store.updates import kept_labels
from textcomp.store.updates.changes import Given, StoredInput, match_inputs
from textcomp.store.updates.losses import Losses
from textcomp.store.updates.removals import prune_inputs, remove_again, renew_removals
from textcomp.store.updates.rewrites import need_rewrite
from textcomp.store.updates.stored_groups import (
    check_groups,
    parent_for,
    rebuild_groups,
    respell_groups,
    superseded_groups,
    windowed_parents,
)
from textcomp.text.options import TextOptions


@dataclass(frozen=True)
class Changes:
    """The numbers of inputs that were new, read again, or skipped as unchanged."""

    new: int
    changed: int
    unchanged: int


@dataclass(frozen=True)
class AddOptions:
    """The options of `add`: what else it stores, and what new documents replace.

    Args:
        tag: Also store parts of speech and lemmas, now and for later texts.
        features: Also store the counts of these features, such as pos-bigram.
        replace: Let new documents replace those of the same name from other files.
        afresh: Read every file again: bring back texts that were removed, and drop the labels
            that earlier options gave.
    """

    tag: bool = False
    features: Annotated[Sequence[str], Option(metavar="NAME", ends=after_metrics)] = ()
    replace: bool = False
    afresh: bool = False


def add_texts(
    database: Database,
    corpus: str,
    inputs: Sequence[Input],
    text: TextOptions,
    options: AddOptions,
) -> Changes:
    """Store the inputs that are new or changed, then whatever tags and counts the corpus lacks."""
    register_corpus(database, text, corpus)
    names = [each.name for each in kept_features(database, corpus)]
    tagger = text.tagger
    database.execute(
        "UPDATE store.corpora SET tagged = tagged OR ?, tagger = coalesce(?, tagger), features = ? "
        "WHERE corpus = ?",
        [
            options.tag or bool(tagger),
            tagger,
            list(dict.fromkeys([*names, *options.features])),
            corpus,
        ],
    )
    wanted = kept_features(database, corpus)
    changes = _update_inputs(database, corpus, inputs, text, options)
    is_changed = bool(changes.new or changes.changed)
    if is_changed:
        name_distinctly(database, [corpus])
    refresh(database, corpus, wanted, texts_changed=is_changed)
    return changes


def _update_inputs(
    database: Database, corpus: str, inputs: Sequence[Input], text: TextOptions, options: AddOptions
) -> Changes:
    """Read the files that are new or changed, in place of what they gave before."""
    whole = inputs[0] if inputs and inputs[0].parts else None  # all the files, under --group-by
    given = match_inputs(database, corpus, whole.parts if whole else inputs, text)
    if not options.afresh and (removed := [each.source.file for each in given if each.is_removed]):
        database.runtime.notes.add(
            f"Removed earlier, so left out: {some(removed)}. --afresh adds them."
        )
        given = [each for each in given if not each.is_removed]
    parent = parent_for(database, corpus, whole, given) if whole else None
    due = [each for each in given if options.afresh or not each.is_unchanged(parent)]
    if due and parent in windowed_parents(database):
        due = given
    losses = Losses(database)
    losses.watch_files(due, afresh=options.afresh)
    moved = [(each.moved, each.source.origin) for each in given if each.moved]
    _follow(database, "inputs/move", moved)
    if due:
        first = _replace(database, corpus, due, text, options, parent)
        if whole:
            check_groups(database, whole, first)
        _drop_superseded(database, corpus, given, first, losses, may_drop=options.replace)
        losses.wipe(first)
    changed = [(each.here, each.source.origin) for each in due if each.here]
    # A result from a copy knows the file by the hash of the bytes that it had.
    copied = [(row._replace(origin=row.content), now) for row, now in changed if row.content]
    _follow(database, "results/follow", changed + moved + copied)
    prune_inputs(database)
    new = sum(not each.earlier for each in due)
    return Changes(new, len(due) - new, len(given) - len(due))


def _replace(
    database: Database,
    corpus: str,
    due: Sequence[Given],
    text: TextOptions,
    options: AddOptions,
    parent: int | None,
) -> int:
    """Store some files in place of what they gave before, and return the first new document."""
    if removals := renew_removals(database, corpus, due, forget=options.afresh):
        need_rewrite(database)  # since those texts are read, and then deleted again
    files = [kept_labels.labelling_of(each, afresh=options.afresh) for each in due]
    kept_labels.hold_labels(database, files)
    outdated = [row for each in due for row in each.earlier]
    _forget_inputs(database, [row.id for row in outdated])
    for other in {row.parent for row in outdated if row.parent is not None} - {parent}:
        rebuild_groups(database, other, may_drop=options.replace)
    first = database.next_id("documents")
    uncut = replace(text, window=None, step=None)
    _read(database, corpus, due, files, text if parent is None else uncut, parent)
    if parent is not None:
        respell_groups(database, parent, due[0].source.options.group_by or "")
    left_out = remove_again(database, first, removals)
    if parent is not None:
        rebuild_groups(database, parent, may_drop=options.replace)
        cut_windows(database, first, text)
        left_out += remove_again(database, first, removals)
    for file in removals.values():
        raise TextcompError(
            "texts were removed from it, and cannot be found to leave out when it is named, "
            "grouped or cut in this way. Add it as before, or give --afresh to bring them back.",
            file=file,
        )
    if left_out:
        database.runtime.notes.add(
            f"Left out {left_out:,} of the texts read, which were removed earlier. "
            "--afresh adds them."
        )
    return first


def _read(
    database: Database,
    corpus: str,
    due: Sequence[Given],
    files: Sequence[kept_labels.Labelling],
    text: TextOptions,
    parent: int | None,
) -> None:
    """Store the files' documents. With a `parent`, each file gives its own part of each group."""
    sources, first = [each.source for each in files], database.next_id("inputs")
    if parent is not None:
        sources = [replace(each, parts=(each,), is_share=True) for each in sources]
    entries = [Entry(corpus, s, each.fingerprint) for s, each in zip(sources, due, strict=True)]
    read_entries(database, entries, register_corpus(database, text, corpus), text)
    columns = {"id": np.arange(first, first + len(due)), "content": [each.content for each in due]}
    with database.offered(columns | kept_labels.described(files)):
        common = {"group_by": sources[0].options.group_by, "parent": parent}
        database.execute(script("inputs/describe"), common)
    kept_labels.restore_labels(database, files, first)


def _drop_superseded(
    database: Database,
    corpus: str,
    given: Sequence[Given],
    first: int,
    losses: Losses,
    *,
    may_drop: bool,
) -> None:
    """Delete what other files gave, where the documents from id `first` on take its place."""
    early = superseded_groups(database, corpus, given, first, may_drop=may_drop)
    losses.watch(early, is_edited=may_drop)
    _forget_inputs(database, early)
    if may_drop:
        fresh = f"SELECT given_name FROM store.documents WHERE id >= {first}"
        namesakes = f"corpus = {literal(corpus)} AND id < {first} AND given_name IN ({fresh})"
        owners = database.arrays(f"SELECT DISTINCT input FROM store.documents WHERE {namesakes}")
        losses.watch(owners["input"].tolist(), is_edited=True, documents=namesakes)
        database.execute(script("inputs/unfinish").format(condition=namesakes))
        delete_documents(database, namesakes)


def _follow(database: Database, statement: str, moves: Sequence[tuple[StoredInput, str]]) -> None:
    """Keep records pointing at files that have moved or changed."""
    if moves:
        rows = [(row.id, row.origin, now) for row, now in moves]
        with database.offered(
            dict(zip(("id", "was", "now"), zip(*rows, strict=True), strict=True))
        ):
            database.execute(script(statement))


def _forget_inputs(database: Database, ids: Sequence[int]) -> None:
    if ids:
        delete_documents(database, among(np.sort(ids), "input"))
        database.execute(script("inputs/forget").format(condition=among(np.sort(ids), "id")))
