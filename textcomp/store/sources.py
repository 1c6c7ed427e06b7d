"""Makes any SOURCE look the same: a database `db`, seen through views in the schema `store`."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from textcomp.errors import UsageError
from textcomp.reading.discover import find_inputs
from textcomp.reading.inputs import Input, stem
from textcomp.reading.options import ReadOptions
from textcomp.safety.databases import is_database
from textcomp.store.connection import literal, script
from textcomp.store.counting import stored_features
from textcomp.store.database import Database
from textcomp.store.files import ROW_GROUP, attach
from textcomp.store.ingest import Entry
from textcomp.store.merging import merge_file
from textcomp.store.shards import read_entries
from textcomp.store.spans import choose_documents
from textcomp.store.upkeep import name_distinctly, register_corpus
from textcomp.text.options import TextOptions

BY_DOCUMENT = ("sentences", "annotations", "counted")
DEFAULT_CORPUS = "texts"


def load_source(database: Database, source: Any, reading: ReadOptions, text: TextOptions) -> bool:
    """Attach a database as `db`, or make one in memory; return whether it is temporary."""
    listed = list(source) if isinstance(source, list | tuple) else [source]
    files = [Path(each) for each in listed[:1000] if is_database(each)]
    if len(listed) == len(files) == 1:
        attach(database.connection, files[0])
        _check_options(database, reading, text)
        return False
    database.execute(f"ATTACH ':memory:' AS db (ROW_GROUP_SIZE {ROW_GROUP}); USE db")
    database.execute(script("schema"))
    for file in sorted(set(files)):
        merge_file(database, file, with_counts=False, qualifier=file.stem)
    if len(files) < len(listed):
        _read_texts(
            database, [e for e in listed if not is_database(e)] if files else source, reading, text
        )
    database.execute("USE memory")
    return True


def _read_texts(database: Database, source: Any, reading: ReadOptions, text: TextOptions) -> None:
    inputs = find_inputs(source, reading, database.runtime.registry, database.runtime.notes)
    given = source if isinstance(source, list | tuple) else [source]
    corpora = _corpus_names(given if all(each.path for each in inputs) else [])
    entries = [Entry(_corpus_of(each, corpora), each) for each in inputs]
    names = list(dict.fromkeys(entry.corpus for entry in entries))
    if not names:
        return
    rules = register_corpus(database, text, *names)
    read_entries(database, entries, rules, text)
    by_corpus = Counter(entry.corpus for entry in entries)
    if database.next_id("documents"):
        name_distinctly(database, [name for name in names if by_corpus[name] > 1])


def _corpus_names(paths: Sequence[Any]) -> dict[Path, str]:
    """Each given file or folder is a corpus of its name, or of its path if names repeat."""
    named: dict[str, dict[Path, str]] = defaultdict(dict)
    for path in (Path(each) for each in paths if isinstance(each, str | os.PathLike)):
        full = path.resolve()
        named[full.name if full.is_dir() else stem(full.name)][full] = str(path)
    return {
        full: name if len(sharing) == 1 else typed
        for name, sharing in named.items()
        for full, typed in sharing.items()
    }


def _corpus_of(source: Input, corpora: dict[Path, str]) -> str:
    if len(corpora) == 1 and source.origin != "<stdin>":
        return next(iter(corpora.values()))
    for place in (Path(source.origin), *Path(source.origin).parents):
        if place in corpora:
            return corpora[place]
    return DEFAULT_CORPUS


def _check_options(database: Database, reading: ReadOptions, text: TextOptions) -> None:
    """Stored texts were split when they were added. Say so, where options suggest otherwise."""
    for option in ("keep_case", "keep_punctuation"):
        lacks = f"SELECT bool_or({option}) = false FROM db.store.corpora"
        if getattr(text, option) and database.value(lacks):
            flag = "--" + option.replace("_", "-")
            raise UsageError(f"this database was made without {flag}. Give it to `add`.")
    if any([text.lines, text.prose, text.window, text.tokenizer, *vars(reading).values()]):
        database.runtime.notes.add("Reading options apply to files; stored texts stay as added.")


def overlay(
    database: Database, corpora: Sequence[str], where: str | None, language: str | None
) -> None:
    """Make the schema `store` show the chosen documents of `db`."""
    database.execute("CREATE SCHEMA store")
    chosen = "true"
    if corpora or where:
        choose_documents(database, corpora, where, "TABLE memory.store.chosen")
        chosen = "document IN (SELECT id FROM memory.store.chosen)"
    columns = f"* REPLACE ({literal(language)} AS language)" if language else "*"
    views = {name: f"FROM db.store.{name} WHERE {chosen}" for name in BY_DOCUMENT}
    views |= {name: f"FROM db.store.{name}" for name in ("corpora", "features")}
    picked = chosen.replace("document", "id")
    views["documents"] = f"SELECT {columns} FROM db.store.documents WHERE {picked}"
    statements = [f"CREATE VIEW store.{name} AS {query}" for name, query in views.items()]
    database.execute(";".join([*statements, script("overlay")]))


def expose_counts(database: Database) -> None:
    for id_ in stored_features(database.connection):
        database.execute(f"CREATE OR REPLACE VIEW store.counts_{id_} AS FROM db.store.counts_{id_}")
