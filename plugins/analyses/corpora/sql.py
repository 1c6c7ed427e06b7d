"""`sql`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import textcomp
from textcomp import Option, Result, Session, Table
from textcomp.store.engine.queries import run_query

from .rearrangements import refuse_rearranging

COMPLETIONS = """
SELECT table_name FROM information_schema.tables WHERE table_schema = 'main'
UNION SELECT column_name FROM information_schema.columns WHERE table_schema = 'main'
UNION SELECT function_name FROM duckdb_functions() WHERE NOT internal
ORDER BY 1
"""


def sql(
    session: Session,
    source: Annotated[Sequence[Path], Option(metavar="SOURCE")],
    query: str | None = None,
    *,
    corpus: Annotated[Sequence[str], Option(metavar="NAME", repeats=True)] = (),
    where: Annotated[str | None, Option(metavar="SQL")] = None,
    write: bool = False,
) -> Result:
    """Run SQL on the views documents, sentences, tokens and ngrams.

    Args:
        source: A database, or files and folders.
        query: The SQL. Without it, a prompt opens, or standard input is read.
        corpus: Show only this corpus in the views; repeatable.
        where: Show only documents that meet this condition in the views.
        write: Let the SQL change the database, for instance to make a table of your own.

    Example:
        textcomp sql examples/texts "SELECT name, tokens FROM documents ORDER BY tokens DESC"
    """

    def answer(run: Callable[[str], Table]) -> Result:
        if query is not None:
            return Result({"rows": run(query)})
        words = run(COMPLETIONS)["table_name"].tolist()
        return session.converse(lambda typed: Result({"rows": run(typed)}), words)

    if isinstance(source, textcomp.Corpus) and not write:
        return answer(lambda text: source.query(text, with_counts=True))
    if not write:
        with session.open(source, corpus=corpus, where=where) as texts:
            return answer(lambda text: texts.query(text, with_counts=True))
    if len(source) != 1 or not Path(source[0]).is_file() or corpus or where:
        raise textcomp.UsageError(
            "--write needs one existing database, without --corpus or --where."
        )

    refuse_rearranging(session, "--write")

    def run_and_commit(text: str) -> Table:
        with session.database(source[0], write=True) as database:
            return run_query(database, text, write=True)

    return answer(run_and_commit)


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("sql", sql))
