"""Keeps the groups of `add --group-by` in step with their files.

Each file is read on its own, and store.parts records its place in each group. The groups belong
to an input of their own, the parent of the files that were added together.
"""

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from textcomp.errors import TextcompError
from textcomp.reading.documents import read_documents
from textcomp.reading.groups import group_names
from textcomp.reading.inputs import Input
from textcomp.store.engine.connection import literal, script
from textcomp.store.engine.database import Database
from textcomp.store.engine.schema import delete_documents
from textcomp.store.metadata.groups import Part, join_parts
from textcomp.store.updates.changes import Given, is_path


def parent_for(database: Database, corpus: str, whole: Input, given: Sequence[Given]) -> int:
    """The parent that these files or their folder had under the same option, or else a new one."""
    had = list({row.parent for each in given for row in each.earlier})
    row = {"corpus": corpus, "group_by": whole.options.group_by, "origin": whole.origin}
    known = database.value(script("groups/parent"), row | {"had": had, "separator": os.sep})
    if known is not None:
        return int(known)
    id_ = database.next_id("inputs")
    database.execute(
        "INSERT INTO store.inputs (corpus, group_by, origin, name, label_column, id) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        [*row.values(), whole.name, whole.options.label_column, id_],
    )
    return id_


def windowed_parents(database: Database) -> set[int]:
    """The parents whose groups cannot be taken apart, so that all their files are read again."""
    return {parent for (parent,) in database.rows(script("groups/windowed"))}


def check_groups(database: Database, whole: Input, first: int) -> None:
    """If no document from id `first` on has a value to group by, see that some other has."""
    query = "SELECT bool_and(starts_with(given_name, ?)) FROM store.documents WHERE id >= ?"
    if database.value(query, [f"(no {whole.options.group_by})", first]):
        next(read_documents(whole, database.runtime.registry), None)


def respell_groups(database: Database, parent: int, column: str) -> None:
    """Name the parts just read after their groups, since files may spell one value differently."""
    written = [name for (name,) in database.rows(script("groups/names"), {"parent": parent})]
    if changed := {old: new for old, new in group_names(column, written).items() if old != new}:
        with database.offered({"old": list(changed), "new": list(changed.values())}):
            database.execute(script("groups/respell"), {"parent": parent})


def rebuild_groups(database: Database, parent: int, *, may_drop: bool) -> None:
    """Join again each group that has lost or gained a part. `may_drop` gives up a lost one."""
    database.execute(script("groups/stale"), {"parent": parent})
    stale = f"parent = {parent} AND name IN (FROM stale_groups)"
    groups: dict[str, list[Part]] = defaultdict(list)
    ends: dict[str, int] = defaultdict(int)
    placed = []
    found = database.rows(script("groups/parts"), {"parent": parent})
    for name, input_, origin, document, first, length, label, metadata in found:
        if document is not None:
            groups[name].append(Part(document, first, length, label, json.loads(metadata or "{}")))
            placed.append((parent, input_, name, ends[name] + 1, length, label, metadata))
            ends[name] += length
        elif not may_drop:
            raise TextcompError(
                f"its text is in the windows of '{name}', which must be cut again. Add it too, "
                "or give --replace to go on without its text.",
                file=origin,
            )
    database.execute(f"DELETE FROM store.parts WHERE {stale}")
    if placed:
        names = ("parent", "input", "name", "first", "sentences", "label", "metadata")
        database.append("store.parts", dict(zip(names, zip(*placed, strict=True), strict=True)))
    older = f"input = {parent} AND id < {database.next_id('documents')}"
    join_parts(database, groups, parent)
    group = "coalesce(metadata ->> 'window_of', given_name)"
    delete_documents(database, f"{older} AND {group} IN (FROM stale_groups)")
    database.execute("DROP TABLE stale_groups")


def name_parents(database: Database) -> None:
    """Call each parent after its only file, or after the folder that holds its files."""
    query = "SELECT parent, list(origin) FROM store.inputs WHERE parent IS NOT NULL GROUP BY 1"
    for parent, origins in database.rows(query):
        paths = list(filter(is_path, origins))
        place = os.path.commonpath(paths) if paths else origins[0]
        update = "UPDATE store.inputs SET origin = ?, name = ? WHERE id = ?"
        database.execute(update, [place, Path(place).name, parent])


def superseded_groups(
    database: Database, corpus: str, given: Sequence[Given], first: int, *, may_drop: bool
) -> list[int]:
    """The groups from format 1 that the documents from id `first` on take the place of.

    That format kept only the paths as they were typed, joined by ` + `, and not the files.
    """
    early = (
        f"i.corpus = {literal(corpus)} AND i.content IS NULL AND i.group_by IS NULL "
        "AND i.name = parse_filename(i.origin)"
    )
    if not database.value(f"SELECT count(*) FROM store.inputs i WHERE {early}"):
        return []
    files = [Path(each.source.origin) for each in given]
    places = {str(place) for file in files for place in (file, *file.parents)}
    found, query = [], script("inputs/early_groups").format(first=first, early=early)
    for id_, origin, has_some, has_all in database.rows(query):
        paths = origin.split(" + ")
        has_moved = has_some and is_path(origin) and not all(map(os.path.exists, paths))
        if not has_moved and places.isdisjoint(paths):
            continue
        if not has_all and not may_drop:
            raise TextcompError(
                "textcomp 0.1 stored this as groups, and they hold text that the given files do "
                "not. Add all of its files, or give --replace to put the given ones in its place.",
                file=origin,
            )
        found.append(id_)
    return found
