"""Removes texts, and remembers them by their hashes so that `add` does not bring them back."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from textcomp.errors import TextcompError, some, unknown
from textcomp.reading.inputs import file_input
from textcomp.store.counts.upkeep import kept_features, name_distinctly, refresh
from textcomp.store.engine.connection import literal, script
from textcomp.store.engine.database import Database
from textcomp.store.engine.saved_results import drop_results, sources_of
from textcomp.store.engine.schema import delete_documents
from textcomp.store.engine.spans import among
from textcomp.store.metadata.filters import choose_documents
from textcomp.store.updates.changes import Given, hashed
from textcomp.store.updates.rewrites import need_rewrite
from textcomp.store.updates.stored_groups import name_parents

Removals = dict[tuple[str, ...], str]  # the origin, content and name in store.removed: the file


def remove_texts(
    database: Database, corpora: Sequence[str], names: Sequence[str], where: str | None
) -> int:
    """Remove the documents of `corpora` that have one of `names` and meet `where`; count them."""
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
    if touched:
        wipe(database, sources_of(condition))
    _remember(database, condition)
    delete_documents(database, condition)
    prune_inputs(database)
    database.execute(script("removed/whole_files"))
    if not names and not where:  # a corpus that is made again starts afresh
        database.execute(
            "DELETE FROM store.removed WHERE corpus IN ?", [list(map(hashed, corpora))]
        )
    emptied = "corpus NOT IN (SELECT corpus FROM store.documents)"
    database.execute(f"DELETE FROM store.corpora WHERE {emptied}")
    for corpus, _ in touched:
        if database.value("SELECT 1 FROM store.corpora WHERE corpus = ?", [corpus]):
            name_distinctly(database, [corpus])
            refresh(database, corpus, kept_features(database, corpus), texts_changed=True)
    return sum(count for _, count in touched)


def wipe(database: Database, sources: str) -> None:
    """Leave nothing of the texts in a query like `sources_of` in results or in unused space."""
    need_rewrite(database)
    notes = database.runtime.notes
    if dropped := drop_results(database, sources):
        notes.add(f"Dropped the results stored from the texts that are gone: {', '.join(dropped)}.")
    if kept := [name for (name,) in database.rows(script("results/own_tables"))]:
        notes.add(f"Your own tables stay, with any text in them: {some(kept)}.")


def prune_inputs(database: Database) -> None:
    """Forget the files of which no text is left."""
    database.execute(script("inputs/prune"))
    name_parents(database)


def renew_removals(
    database: Database, corpus: str, due: Sequence[Given], *, forget: bool
) -> Removals:
    """Forget what was removed from files that have changed since, or from all with `forget`.

    Return the texts that are still to be left out of those files.
    """
    query = "SELECT DISTINCT origin, content FROM store.removed WHERE corpus = md5(?)"
    if not (removed := database.rows(query, [corpus])):
        return {}
    files = {hashed(each.source.origin): each for each in due if each.source.path}
    current = {(hashed(each.source.origin), each.content): each.source.file for each in due}
    moved = {each.content for each in due if each.is_removed}
    changed = [(at, was) for at, was in removed if at in files and (at, was) not in current]
    if names := [files[at].source.file for at, _ in changed if files[at].here or not forget]:
        database.runtime.notes.add(f"Changed since `remove`, so read whole again: {some(names)}.")
    lapsed = [row for row in removed if forget and (row in current or row[1] in moved)]
    for row in (*changed, *lapsed):
        delete = "DELETE FROM store.removed WHERE corpus = md5(?) AND origin = ? AND content = ?"
        database.execute(delete, [corpus, *row])
    query = "SELECT origin, content, name FROM store.removed WHERE corpus = md5(?) AND name NOTNULL"
    return {row: current[row[:2]] for row in database.rows(query, [corpus]) if row[:2] in current}


def remove_again(database: Database, first: int, removals: Removals) -> int:
    """Delete and count the documents from id `first` on that are in `removals`, and strike them."""
    found = database.rows(_with_hashes("removed/documents", f"id >= {first}")) if removals else []
    for row in found:
        removals.pop(row[1:], None)
    if ids := sorted({row[0] for row in found}):
        delete_documents(database, among(np.array(ids), "id"))
    return len(ids)


def _remember(database: Database, condition: str) -> None:
    unhashed = (  # by format 1
        "SELECT id, origin FROM store.inputs WHERE content IS NULL AND group_by IS NULL "
        f"AND id IN (SELECT input FROM store.documents WHERE {condition})"
    )
    for id_, origin in database.rows(unhashed):
        if Path(origin).is_file():
            content = file_input(origin).content_hash()
            database.execute("UPDATE store.inputs SET content = ? WHERE id = ?", [content, id_])
    database.execute(_with_hashes("removed/remember", condition))


def _with_hashes(name: str, condition: str) -> str:
    chosen = {"documents": script("inputs/own_names"), "condition": condition}
    return script(name).format(hashes=script("removed/hashes").format(**chosen), **chosen)
