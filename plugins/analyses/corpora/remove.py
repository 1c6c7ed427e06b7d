"""`remove`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import textcomp
from textcomp import Option, Result, Session
from textcomp.store.updates.removals import remove_texts
from textcomp.store.updates.rewrites import rewrite_database

from .rearrangements import refuse_rearranging


def remove(
    session: Session,
    database: Annotated[Path, Option(metavar="DB")],
    names: Annotated[Sequence[str], Option(metavar="DOCUMENT")] = (),
    *,
    corpus: Annotated[Sequence[str], Option(metavar="NAME", repeats=True)] = (),
    where: Annotated[str | None, Option(metavar="SQL")] = None,
) -> Result:
    """Remove documents, or whole corpora, and leave no trace of them in the file.

    What --store and --save kept from them is dropped too. Your own tables stay.

    Args:
        database: The .duckdb file.
        names: The documents to remove (default: all that the options choose).
        corpus: Remove from this corpus only; repeatable.
        where: Remove only documents that meet this condition.

    Example:
        textcomp remove texts.duckdb --corpus demo --where "label = 'travel'"
    """
    if where is not None and not where.strip():
        raise textcomp.UsageError("--where is empty. Give a condition, or leave it out.")
    if not (names or corpus or where):
        raise textcomp.UsageError("say what to remove: document names, --corpus or --where.")
    refuse_rearranging(session, "remove")
    if not database.exists():
        raise textcomp.TextcompError("no such database. Check the path.", file=database)
    with rewrite_database(session.runtime, database) as opened:
        count = remove_texts(opened, corpus, names, where)
        return Result({"corpora": opened.summary()}, f"Documents removed: {count:,}.")


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("remove", remove))
