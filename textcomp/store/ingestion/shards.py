"""Reads texts here, or on a cluster whose workers each fill a database of their own."""

import shutil
import tempfile
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from textcomp.extend.features import Features
from textcomp.extend.registry import Registry
from textcomp.resources import MB, Resources
from textcomp.runtime import Runtime
from textcomp.store.counts import counting
from textcomp.store.counts.tags import ensure_tags
from textcomp.store.counts.upkeep import kept_features, register_corpus
from textcomp.store.engine.connection import connect, explained, script
from textcomp.store.engine.database import Database
from textcomp.store.formats.files import attach_temporary
from textcomp.store.ingestion.ingest import Entry, ingest
from textcomp.store.ingestion.merging import Shard, merge_shard, portions, text_tables, write_shard
from textcomp.text.options import TextOptions
from textcomp.text.tokenising import WordRules

SHARD_BYTES = 32 * MB
FEWEST_SHARDS = 8
COUNTED_TOKENS = 500_000  # by one query


def read_entries(
    database: Database, entries: Sequence[Entry], rules: WordRules, text: TextOptions
) -> None:
    if entries:
        read = _read_on_cluster if database.runtime.resources.scheduler else ingest
        read(database, entries, rules, text)


def _read_on_cluster(
    database: Database, entries: Sequence[Entry], rules: WordRules, text: TextOptions
) -> None:
    runtime, tasks = database.runtime, _tasks(entries)
    path = database.value("SELECT path FROM duckdb_databases() WHERE database_name = 'db'")
    # A plugin's query sees the whole corpus, so shards count only runs of tokens.
    is_counted = path and not entries[0].source.is_share  # groups are counted once they are whole
    kept = [f for f in kept_features(database, entries[0].corpus) if is_counted and not f.sql]
    wanted = {counting.table_for(database, features): features for features in kept}
    resources = Resources(threads=1, memory_limit=runtime.resources.memory_limit)
    corpora = database.rows("FROM store.corpora")
    folder = runtime.resources.shared_folder or (Path(path).parent if path else None)
    with (
        tempfile.TemporaryDirectory(prefix=".textcomp-shards-", dir=folder) as shards,
        runtime.progress("Reading on the cluster", len(tasks)) as advance,
    ):
        job = _ShardJob(runtime.registry, resources, text, corpora, wanted, Path(shards).resolve())
        for shard, notes in runtime.map(job, tasks):
            merge_shard(database, shard)
            shutil.rmtree(shard.folder)
            for note in notes:
                runtime.notes.add(note)
            advance(1)


@dataclass(frozen=True)
class _ShardJob:
    """Reads, tags and counts some inputs in a database of their own."""

    registry: Registry
    resources: Resources
    text: TextOptions
    corpora: list[tuple[Any, ...]]
    wanted: dict[int, Features]  # by the id of their table
    folder: Path

    def __call__(self, entries: Sequence[Entry]) -> tuple[Shard, list[str]]:
        runtime = Runtime(self.registry, self.resources)
        with explained(), closing(connect(self.resources)) as connection:
            attach_temporary(connection)
            database = Database(runtime, connection)
            names = {entry.corpus for entry in entries}
            rows = [row for row in self.corpora if row[0] in names]
            places = ", ".join("?" * len(rows[0]))
            connection.executemany(f"INSERT INTO store.corpora VALUES ({places})", rows)
            corpus = entries[0].corpus
            ingest(database, entries, register_corpus(database, self.text, corpus), self.text)
            if self.wanted:
                needed = set().union(*map(counting.tags_needed, self.wanted.values()))
                # What a shard lacks is judged for the whole corpus, after the merge.
                with suppress(counting.MissingAnnotationError):
                    ensure_tags(database, needed, None, corpus)
            # A new folder for each attempt: only the shard of the one that finishes is merged.
            folder = Path(tempfile.mkdtemp(dir=self.folder))
            shard = write_shard(database, folder, text_tables(database, with_counts=False))
            self._count(database, shard)
        return shard, runtime.notes.messages

    def _count(self, database: Database, shard: Shard) -> None:
        """Counts go straight into the shard, for the client's tables."""
        database.execute(script("tagged"))
        sql, spans = database.connection.sql, portions(database, COUNTED_TOKENS)
        for id_, features in self.wanted.items():
            for span in spans:
                shard.write(f"counts_{id_}", sql(counting.counting_sql(features, span)))
            ledger = f"SELECT {id_} AS features, id AS document FROM store.documents"
            shard.write("counted", sql(ledger))


def _tasks(entries: Sequence[Entry]) -> list[list[Entry]]:
    sizes = np.array([entry.source.size + 1 for entry in entries])
    portion = (np.cumsum(sizes) - sizes) // min(SHARD_BYTES, sizes.sum() // FEWEST_SHARDS + 1)
    cuts = np.flatnonzero(np.diff(portion)) + 1
    return [[entries[n] for n in part] for part in np.split(np.arange(len(entries)), cuts)]
