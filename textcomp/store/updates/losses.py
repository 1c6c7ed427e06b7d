"""Finds out whether `add` takes any text away. Only then must the file be rewritten."""

from collections.abc import Iterable, Sequence

import numpy as np

from textcomp.store.engine.connection import script
from textcomp.store.engine.database import Database
from textcomp.store.engine.saved_results import sources_of
from textcomp.store.engine.spans import among
from textcomp.store.updates.changes import Given
from textcomp.store.updates.removals import wipe
from textcomp.store.updates.rewrites import need_rewrite


class Losses:
    """Hashes of what some inputs hold before they are replaced, to compare with what follows."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._inputs: set[int] = set()

    def watch_files(self, due: Sequence[Given], *, afresh: bool) -> None:
        """Note what some files gave before, unless they have only grown."""
        owners: dict[bool, set[int]] = {True: set(), False: set()}
        for each in due:
            for row in each.earlier:
                has_grown = each.has_grown and row is each.here
                if not afresh and (has_grown or each.is_unchanged(row.parent)):
                    continue
                if row.joined is None:  # older formats left what a file had lost in unused space
                    need_rewrite(self._database)
                owner = row.id if row.parent is None else row.parent
                owners[each.is_edited(row, afresh=afresh)].add(owner)
        for is_edited, inputs in owners.items():
            self.watch(inputs, is_edited=is_edited)

    def watch(self, inputs: Iterable[int], *, is_edited: bool, documents: str = "true") -> None:
        """Note what some inputs hold. Unless `is_edited`, their files only moved or read anew."""
        if not (ids := np.array(sorted(set(inputs)))).size:
            return
        documents = f"{among(ids, 'input')} AND {documents}"
        windows = f"FROM store.documents WHERE {documents} AND json_exists(metadata, 'window_of')"
        if is_edited and self._database.value(f"SELECT EXISTS ({windows})"):
            need_rewrite(self._database)  # the words after the last window are only in unused space
        pieces = script("inputs/pieces").format(documents=documents, parts=among(ids, "parent"))
        queries = {
            "watched": f"SELECT name, piece FROM ({pieces}) WHERE {is_edited} OR NOT is_name",
            "watched_sources": f"FROM ({sources_of(documents)}) WHERE {is_edited}",
        }
        for table, query in queries.items():
            into = f"INSERT INTO {table}" if self._inputs else f"CREATE TEMP TABLE {table} AS"
            self._database.execute(f"{into} {query}")
        self._inputs.update(ids.tolist())

    def wipe(self, first: int) -> None:
        """Wipe what neither those inputs nor the documents from id `first` on hold now."""
        if not self._inputs:
            return
        database, ids = self._database, np.array(sorted(self._inputs))
        documents = f"{among(ids, 'input')} OR id >= {first}"
        parts = f"parent IN (SELECT input FROM store.documents WHERE {documents})"
        pieces = script("inputs/pieces").format(documents=documents, parts=parts)
        database.execute(f"DELETE FROM watched WHERE piece IN (SELECT piece FROM ({pieces}))")
        if database.value("SELECT count(*) FROM watched"):
            wipe(database, "FROM watched_sources WHERE name IN (SELECT name FROM watched)")
        database.execute("DROP TABLE watched; DROP TABLE watched_sources")
