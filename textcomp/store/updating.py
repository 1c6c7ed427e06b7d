"""Adds, replaces and removes texts."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from textcomp.errors import TextcompError, unknown
from textcomp.kernels.threads import in_threads
from textcomp.reading.inputs import Input
from textcomp.store import counting
from textcomp.store.connection import literal
from textcomp.store.database import Database
from textcomp.store.ingest import Entry
from textcomp.store.shards import read_entries
from textcomp.store.spans import among, choose_documents
from textcomp.store.upkeep import kept_features, name_distinctly, refresh, register_corpus
from textcomp.text.options import TextOptions

BY_DOCUMENT = ("sentences", "annotations", "tags", "taggings", "counted")


@dataclass(frozen=True)
class Changes:
    """How many inputs were new, read again, or skipped as unchanged."""

    new: int
    changed: int
    unchanged: int


@dataclass(frozen=True)
class AddOptions:
    """What `add` stores besides the usual, and whether new documents replace their namesakes."""

    tag: bool = False
    features: Sequence[str] = ()
    replace: bool = False


def add_texts(
    database: Database,
    corpus: str,
    inputs: Sequence[Input],
    text: TextOptions,
    options: AddOptions,
) -> Changes:
    """Store the inputs that are new or changed, then whatever tags and counts the corpus lacks."""
    rules = register_corpus(database, text, corpus)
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
    entries, outdated = _what_changed(database, corpus, inputs, text)
    _delete(database, f"input IN (SELECT unnest({outdated}::INTEGER[]))")
    database.execute(f"DELETE FROM store.inputs WHERE list_contains({outdated}::INTEGER[], id)")
    first = database.next_id("documents")
    read_entries(database, entries, rules, text)
    if options.replace:
        fresh = f"SELECT given_name FROM store.documents WHERE id >= {first}"
        older = f"corpus = {literal(corpus)} AND id < {first} AND given_name IN ({fresh})"
        _delete(database, older)
    if entries:
        name_distinctly(database, [corpus])
    refresh(database, corpus, wanted, texts_changed=bool(entries))
    return Changes(len(entries) - len(outdated), len(outdated), len(inputs) - len(entries))


def remove_texts(
    database: Database, corpora: Sequence[str], names: Sequence[str], where: str | None
) -> int:
    """Remove the documents of `corpora` that have one of `names` and meet `where`; count them."""
    choose_documents(database, corpora, where, "TEMP TABLE chosen")
    condition = "id IN (FROM chosen)"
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
    _delete(database, condition)
    for table in ("corpora", "inputs"):
        database.execute(
            f"DELETE FROM store.{table} WHERE corpus NOT IN (SELECT corpus FROM store.documents)"
        )
    for corpus, _ in touched:
        if database.value("SELECT 1 FROM store.corpora WHERE corpus = ?", [corpus]):
            name_distinctly(database, [corpus])
            refresh(database, corpus, kept_features(database, corpus), texts_changed=True)
    return sum(count for _, count in touched)


def _what_changed(
    database: Database, corpus: str, inputs: Sequence[Input], text: TextOptions
) -> tuple[list[Entry], list[int]]:
    """The entries to read, and the ids of the stored inputs that they replace."""
    runtime = database.runtime
    plugins = [
        (name, runtime.registry.version(kind, name))
        for kind, name in runtime.registry.origins
        if kind == "tokenizer"
    ]
    text = replace(text, tagger=None, keep_case=False, keep_punctuation=False)

    def entry_of(source: Input) -> Entry:
        reader = source.reader and runtime.registry.version("reader", source.reader)
        described = repr((source.fingerprint(), reader, text, plugins)).encode()
        return Entry(corpus, source, hashlib.sha256(described).hexdigest()[:32])

    query = "SELECT id, origin, fingerprint FROM store.inputs WHERE corpus = ?"
    rows = database.rows(query, [corpus])
    # Standard input and Python data have no path, so they never replace earlier texts.
    by_origin = {origin: (id_, known) for id_, origin, known in rows if not origin.startswith("<")}
    by_content = {known: (id_, origin) for id_, origin, known in rows}
    entries, outdated = [], []
    for entry in in_threads(entry_of, inputs):
        origin = entry.source.origin
        id_, known = by_origin.get(origin, (None, None))
        twin, old_place = by_content.get(entry.fingerprint, (None, None))
        if id_ is None and old_place and not Path(old_place).exists():  # it has moved
            database.execute("UPDATE store.inputs SET origin = ? WHERE id = ?", [origin, twin])
        elif known != entry.fingerprint:
            entries.append(entry)
            outdated += [] if id_ is None else [id_]
    return entries, outdated


def _delete(database: Database, condition: str) -> None:
    ids = database.arrays(f"SELECT id FROM store.documents WHERE {condition} ORDER BY id")["id"]
    if not len(ids):
        return
    counts = [f"counts_{id_}" for id_ in counting.stored_features(database.connection)]
    for table in (*BY_DOCUMENT, *counts):
        database.execute(f"DELETE FROM store.{table} WHERE {among(ids)}")
    # Their files are no longer stored whole, so `add` reads them again.
    inputs = f"SELECT input FROM store.documents WHERE {among(ids, 'id')}"
    database.execute(f"UPDATE store.inputs SET fingerprint = NULL WHERE id IN ({inputs})")
    database.execute(f"DELETE FROM store.documents WHERE {among(ids, 'id')}")
