"""`add`, `remove` and `list`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import textcomp
from textcomp import Corpus, Option, Result, Session
from textcomp.errors import some
from textcomp.store.engine.database import Database
from textcomp.store.updates.adding import AddOptions, add_texts
from textcomp.store.updates.removing import remove_texts
from textcomp.store.updates.rewriting import change_database, rewrite_database

from .stored import refuse_rearranging

DatabaseFile = Annotated[Path, Option(metavar="DB")]
USUAL = AddOptions()


def add(
    session: Session,
    database: DatabaseFile,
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


def remove(
    session: Session,
    database: DatabaseFile,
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


def list_corpora(source: Corpus) -> Result:
    """Show each corpus's size, and which tags and counts are stored for it.

    Args:
        source: A database, or files and folders.

    Example:
        textcomp list texts.duckdb
    """
    return Result({"corpora": source.summary()})


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("add", add))
    register(textcomp.Analysis("remove", remove))
    register(textcomp.Analysis("list", list_corpora))
