"""Makes any SOURCE look the same: a database `db`, seen through views in the schema `store`."""

import os
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from textcomp.errors import UsageError
from textcomp.reading.discovery import find_inputs
from textcomp.reading.inputs import Input, stem
from textcomp.reading.options import ReadOptions
from textcomp.safety.databases import is_database
from textcomp.safety.scratch import scratch_folder
from textcomp.store.counts.counting import stored_features
from textcomp.store.counts.upkeep import name_distinctly, register_corpus
from textcomp.store.engine.connection import literal, script
from textcomp.store.engine.database import Database
from textcomp.store.engine.saved_results import note_documents
from textcomp.store.formats.files import attach, attach_temporary, open_database
from textcomp.store.ingestion.ingest import Entry
from textcomp.store.ingestion.merging import merge_shard, text_tables, write_shard
from textcomp.store.ingestion.shards import read_entries
from textcomp.store.metadata.filters import choose_documents, in_corpora
from textcomp.store.metadata.labels import labelled_documents, regroup, relabel, relabels
from textcomp.store.metadata.windows import cut_windows
from textcomp.text.options import TextOptions

BY_DOCUMENT = ("sentences", "annotations", "counted")
FILES_ONLY = ("reader", "encoding", "text_column", "role", "lines", "prose", "tokenizer")
DEFAULT_CORPUS = "texts"


def load_source(
    database: Database,
    source: Any,
    reading: ReadOptions,
    text: TextOptions,
    corpora: Sequence[str] = (),
) -> bool:
    """Attach a database as `db`, or make one in memory; return whether it is temporary."""
    listed = list(source) if isinstance(source, list | tuple) else [source]
    files = [Path(each) for each in listed[:1000] if is_database(each)]
    is_one_database = len(listed) == len(files) == 1
    if is_one_database and not (reading.group_by or text.window):
        attach(database.connection, files[0], database.runtime)
        _check_options(database, reading, text)
        if relabels(reading):
            relabel(database, reading, corpora)
        return False
    attach_temporary(database.connection)
    for file in sorted(set(files)):
        _copy_texts(database, file, corpora if is_one_database else ())
    if files:
        if len(files) == len(listed):
            _check_options(database, reading, text)
        _rearrange(database, reading, text, corpora)
    if len(files) < len(listed):
        _read_texts(
            database, [e for e in listed if not is_database(e)] if files else source, reading, text
        )
    database.execute("USE memory")
    return True


def _copy_texts(database: Database, path: Path, corpora: Sequence[str]) -> None:
    with (
        open_database(database.runtime, path) as other,
        tempfile.TemporaryDirectory(dir=scratch_folder()) as folder,
    ):
        note_documents(other.connection, in_corpora(corpora))
        tables = text_tables(other, with_counts=False)
        shard = write_shard(other, Path(folder), tables, in_corpora(corpora))
        merge_shard(database, shard, qualifier=path.stem)


def _rearrange(
    database: Database, reading: ReadOptions, text: TextOptions, corpora: Sequence[str]
) -> None:
    """Label, group and cut copies of stored texts, as files are when they are read."""
    if reading.group_by:
        regroup(database, reading, corpora)
    elif relabels(reading):
        relabel(database, reading, corpora)
        database.execute(script("groups/relabel"))
    if text.window:
        database.execute("DELETE FROM store.tags; DELETE FROM store.taggings")
        cut_windows(database, 0, text)


def corpus_of_each(source: Any, inputs: Sequence[Input]) -> list[str]:
    """The corpus that each input of a source belongs to."""
    given = source if isinstance(source, list | tuple) else [source]
    corpora = _corpus_names(given if all(each.path for each in inputs) else [])
    return [_corpus_of(each, corpora) for each in inputs]


def _read_texts(database: Database, source: Any, reading: ReadOptions, text: TextOptions) -> None:
    inputs = find_inputs(source, reading, database.runtime.registry, database.runtime.notes)
    entries = list(map(Entry, corpus_of_each(source, inputs), inputs))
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
    given = {name for name, value in (vars(reading) | vars(text)).items() if value}
    if idle := [name for name in FILES_ONLY if name in given]:
        flags = ", ".join("--" + name.replace("_", "-") for name in idle)
        database.runtime.notes.add(f"{flags}: only for files. Stored texts stay as they were read.")


def overlay(
    database: Database,
    corpora: Sequence[str],
    where: str | None,
    language: str | None,
    label_column: str | None = None,
) -> None:
    """Make the schema `store` show the chosen documents of `db`."""
    database.execute("CREATE SCHEMA store")
    documents = labelled_documents(database)
    if corpora or where:
        ids = choose_documents(database, documents, corpora, where, label_column)
        with database.offered({"id": ids}):
            database.execute("CREATE TABLE memory.store.chosen AS FROM offered")

    def chosen(column: str) -> str:
        return f"{column} IN (SELECT id FROM memory.store.chosen)" if corpora or where else "true"

    if database.value("SELECT path FROM duckdb_databases() WHERE database_name = 'db'"):
        note_documents(database.connection, chosen("id"))
    columns = f"* REPLACE ({literal(language)} AS language)" if language else "*"
    views = {name: f"FROM db.store.{name} WHERE {chosen('document')}" for name in BY_DOCUMENT}
    views |= {name: f"FROM db.store.{name}" for name in ("corpora", "features")}
    views["documents"] = f"SELECT {columns} FROM {documents} WHERE {chosen('id')}"
    statements = [f"CREATE VIEW store.{name} AS {query}" for name, query in views.items()]
    database.execute(";".join([*statements, script("overlay")]))


def word_rules(database: Database) -> set[tuple[bool, bool]]:
    """The pairs of `keep_case` and `keep_punctuation` among the corpora of the chosen documents."""
    used = "store.corpora WHERE corpus IN (SELECT corpus FROM store.documents)"
    return set(database.rows(f"SELECT keep_case, keep_punctuation FROM {used}"))


def expose_counts(database: Database) -> None:
    for id_ in stored_features(database.connection):
        database.execute(f"CREATE OR REPLACE VIEW store.counts_{id_} AS FROM db.store.counts_{id_}")
