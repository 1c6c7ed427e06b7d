"""Adds, replaces and removes texts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from textcomp.errors import TextcompError, unknown
from textcomp.options import Option
from textcomp.reading.inputs import Input
from textcomp.store.counts.upkeep import kept_features, name_distinctly, refresh, register_corpus
from textcomp.store.engine.connection import literal, script
from textcomp.store.engine.database import Database
from textcomp.store.engine.saved_results import drop_results
from textcomp.store.engine.schema import delete_documents
from textcomp.store.engine.spans import among
from textcomp.store.ingestion.ingest import Entry
from textcomp.store.ingestion.shards import read_entries
from textcomp.store.metadata.filters import choose_documents
from textcomp.store.metadata.windows import cut_windows
from textcomp.store.updates.changes import Given, match_inputs
from textcomp.store.updates.stored_groups import (
    check_groups,
    name_parents,
    parent_for,
    rebuild_groups,
    respell_groups,
    windowed_parents,
)
from textcomp.text.options import TextOptions


@dataclass(frozen=True)
class Changes:
    """How many inputs were new, read again, or skipped as unchanged."""

    new: int
    changed: int
    unchanged: int


@dataclass(frozen=True)
class Removal:
    """How many documents were removed, the results dropped with them, and the user's tables."""

    documents: int
    dropped: list[str]
    kept: list[str]


@dataclass(frozen=True)
class AddOptions:
    """What `add` stores besides the usual, and whether new documents replace their namesakes.

    Args:
        tag: Also store parts of speech and lemmas, now and for later texts.
        features: Also store the counts of these features, such as pos-bigram.
        replace: Let new documents replace those of the same name from other files.
    """

    tag: bool = False
    features: Annotated[Sequence[str], Option(metavar="NAME")] = ()
    replace: bool = False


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
    changes = _update_inputs(database, corpus, inputs, text, options.replace)
    is_changed = bool(changes.new or changes.changed)
    if is_changed:
        name_distinctly(database, [corpus])
    refresh(database, corpus, wanted, texts_changed=is_changed)
    return changes


def remove_texts(
    database: Database, corpora: Sequence[str], names: Sequence[str], where: str | None
) -> Removal:
    """Remove the documents of `corpora` that have one of `names` and meet `where`.

    Their bytes leave the file only if it was opened with `rewrite_database`.
    """
    condition = among(choose_documents(database, "store.documents", corpora, where), "id")
    if names:
        known = database.arrays(f"SELECT name FROM store.documents WHERE {condition}")["name"]
        for name in set(names) - set(known):
            raise unknown("document", name, known)
        condition += f" AND name IN ({', '.join(map(literal, names))})"
        shared = (
            f"SELECT name FROM store.documents WHERE {condition} GROUP BY 1 HAVING count(*) > 1"
        )
        if len(corpora) != 1 and (name := database.value(shared)):
            raise TextcompError(f"several corpora have a document '{name}'. Give --corpus.")
    touched = database.rows(
        f"SELECT corpus, count(*) FROM store.documents WHERE {condition} GROUP BY 1"
    )
    dropped = drop_results(database.connection, condition)
    _withdraw(database, condition)
    _tidy(database)
    emptied = "corpus NOT IN (SELECT corpus FROM store.documents)"
    database.execute(f"DELETE FROM store.corpora WHERE {emptied}")
    for corpus, _ in touched:
        if database.value("SELECT 1 FROM store.corpora WHERE corpus = ?", [corpus]):
            name_distinctly(database, [corpus])
            refresh(database, corpus, kept_features(database, corpus), texts_changed=True)
    kept = [name for (name,) in database.rows(script("results/own_tables"))]
    return Removal(sum(count for _, count in touched), dropped, kept)


def _update_inputs(
    database: Database, corpus: str, inputs: Sequence[Input], text: TextOptions, replaces: bool
) -> Changes:
    """Read the files that are new or changed, in place of what they gave before."""
    in_corpus = f"corpus = {literal(corpus)}"
    whole = inputs[0] if inputs and inputs[0].parts else None  # all the files, under --group-by
    if whole:  # format 1 stored such files as one input
        unrecorded = f"origin = {literal(whole.origin)} AND content IS NULL AND group_by IS NULL"
        _forget_inputs(database, f"{in_corpus} AND {unrecorded}")
    given = match_inputs(database, corpus, whole.parts if whole else inputs, text)
    parent = parent_for(database, corpus, whole, given) if whole else None
    due = [each for each in given if not each.is_unchanged(parent)]
    if due and parent in windowed_parents(database):
        due = given
    _follow_moves(database, given, due)
    if due:
        outdated = [row for each in due for row in each.earlier]
        _forget_inputs(database, among(np.sort([row.id for row in outdated]), "id"))
        for other in {row.parent for row in outdated if row.parent is not None} - {parent}:
            rebuild_groups(database, other, may_drop=replaces)
        first = database.next_id("documents")
        if whole and parent is not None:
            _read(database, corpus, due, replace(text, window=None, step=None), parent)
            check_groups(database, whole, first)
            respell_groups(database, parent, whole.options.group_by or "")
            rebuild_groups(database, parent, may_drop=replaces)
            cut_windows(database, first, text)
        else:
            _read(database, corpus, due, text, None)
        if replaces:
            fresh = f"SELECT given_name FROM store.documents WHERE id >= {first}"
            _withdraw(database, f"{in_corpus} AND id < {first} AND given_name IN ({fresh})")
    _tidy(database)
    new = sum(not each.earlier for each in due)
    return Changes(new, len(due) - new, len(given) - len(due))


def _read(
    database: Database, corpus: str, due: Sequence[Given], text: TextOptions, parent: int | None
) -> None:
    """Store the files' documents. With a `parent`, each file gives its own part of each group."""
    sources, first = [each.source for each in due], database.next_id("inputs")
    if parent is not None:
        sources = [replace(each, parts=(each,), is_share=True) for each in sources]
    entries = [Entry(corpus, s, each.fingerprint) for s, each in zip(sources, due, strict=True)]
    read_entries(database, entries, register_corpus(database, text, corpus), text)
    options = sources[0].options
    described = {
        "id": np.arange(first, first + len(due)),
        "content": [each.content for each in due],
        "label": [each.label for each in sources],
    }
    common = {"label_column": options.label_column, "group_by": options.group_by, "parent": parent}
    with database.offered(described):
        database.execute(script("inputs/describe"), common)


def _follow_moves(database: Database, given: Sequence[Given], due: Sequence[Given]) -> None:
    """Keep the records of files, and of results, pointing at texts that have moved or changed."""
    moved = [(each.moved, each.source.origin) for each in given if each.moved]
    changed = [(each.here, each.source.origin) for each in due if each.here]
    # A result from a copy knows the file by the hash of the bytes that it had.
    copied = [(row._replace(origin=row.content), now) for row, now in changed if row.content]
    for rows, statement in (moved, "inputs/move"), (changed + moved + copied, "results/follow"):
        columns = {
            "id": [row.id for row, _ in rows],
            "was": [row.origin for row, _ in rows],
            "now": [origin for _, origin in rows],
        }
        if rows:
            with database.offered(columns):
                database.execute(script(statement))


def _forget_inputs(database: Database, condition: str) -> None:
    delete_documents(database, f"input IN (SELECT id FROM store.inputs WHERE {condition})")
    database.execute(script("inputs/forget").format(condition=condition))


def _withdraw(database: Database, condition: str) -> None:
    """Delete documents whose files may give others that stay."""
    database.execute(script("inputs/unfinish").format(condition=condition))
    delete_documents(database, condition)


def _tidy(database: Database) -> None:
    database.execute(script("inputs/prune"))
    name_parents(database)
