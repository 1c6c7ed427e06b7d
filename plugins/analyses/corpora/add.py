"""`add`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import textcomp
from textcomp import Option, Result, Session
from textcomp.errors import some
from textcomp.store.engine.database import Database
from textcomp.store.updates.additions import AddOptions, add_texts
from textcomp.store.updates.rewrites import change_database

USUAL = AddOptions()


def add(
    session: Session,
    database: Annotated[Path, Option(metavar="DB")],
    paths: Annotated[Sequence[Path], Option(metavar="PATH")] = (),
    *,
    corpus: Annotated[str, Option(metavar="NAME")] = "texts",
    options: AddOptions = USUAL,
) -> Result:
    """Read texts into a database, with their word, bigram and trigram counts.

    A file that has changed replaces its earlier documents, and what it has lost is wiped. An
    unchanged one is skipped, so removed texts stay out. If anything fails, the database stays as
    it was.

    Args:
        database: The .duckdb file. It is made if it does not exist.
        paths: Files and folders; - is standard input. None are needed to tag or count more.
        corpus: The corpus to add to.

    Example:
        textcomp add texts.duckdb examples/texts --corpus demo
    """
    is_given = not isinstance(paths, Sequence) or len(paths) > 0
    inputs = session.inputs(paths) if is_given else []
    if not corpus.strip():
        raise textcomp.UsageError("--corpus is empty. Give the corpus a name.")

    def change(opened: Database) -> Result:
        known = opened.summary()["corpus"].tolist()
        if not inputs and corpus not in known:
            advice = f"Name files to add, or give --corpus {some(known)}."
            raise textcomp.UsageError(f"nothing to add. {advice if known else 'Name some files.'}")
        changes = add_texts(opened, corpus, inputs, session.text, options)
        headline = (
            f"'{corpus}' is up to date. Files: {changes.new:,} new, {changes.changed:,} changed, "
            f"{changes.unchanged:,} unchanged."
        )
        return Result({"corpora": opened.summary()}, headline)

    return change_database(session.runtime, database, change)


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("add", add))
