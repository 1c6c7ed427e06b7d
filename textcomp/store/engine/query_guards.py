"""Guards a user's SQL: what it may write, and which files it reads.

Without --write the database is attached read-only. SQL has two other ways to write: COPY ... TO
and its relatives, which are refused by their words, and settings that name a file, which are
locked.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import dropwhile, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from textcomp.errors import TextcompError
from textcomp.safety.ledger import current_ledger, note_read
from textcomp.safety.scratch import scratch_folder
from textcomp.safety.writing import check_not_database
from textcomp.store.engine.connection import script

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

READING = re.compile(
    r"(select|from|with|values|table|(un)?pivot\w*|desc|describe|summarize|show|call|pragma"
    r"|set|reset|use|create (or replace )?(local )?temp(orary)?) "
)
# These run SQL that they are given as text, or from a file, whose words cannot be seen here.
INDIRECT = ("import_database", "copy_database", "json_execute_serialized_sql", "query")


def check_reading(statement: str) -> None:
    """Refuse a statement that could write."""
    words = [word.lower() for word in _words(statement)]
    if words[:1] == ["explain"]:
        has_options = words[1:2] == ["("] and not READING.match(" ".join([*words[2:5], ""]))
        words = words[words.index(")") + 1 :] if has_options else words[1:]
    start = list(dropwhile(lambda word: word in ("analyze", "analyse", "verbose", "("), words))
    copies = "copy" in words and "to" in words[words.index("copy") :]
    called = {word.strip('"') for word, following in pairwise(words) if following == "("}
    if copies or called & set(INDIRECT) or not READING.match(" ".join([*start[:5], ""])):
        raise TextcompError(
            "this SQL writes, and the database is open read-only. Give --write to change it, "
            "or --output to save the rows."
        )


def check_writing(statement: str) -> None:
    """Refuse what --write does not allow: to commit early, or to copy over a database or input."""
    words = _words(statement)
    if words[0].lower() in ("begin", "start", "commit", "end", "rollback", "abort"):
        raise TextcompError(f"the query is one transaction already. Leave out {words[0]}.")
    if "copy" in map(str.lower, words):
        for word, following in pairwise(words):
            if word.lower() == "to" and following[0] in "'\"":
                path = Path(following[1:-1].replace("''", "'")).expanduser()
                check_not_database(path)
                current_ledger().check_output(path)


@contextmanager
def noting_reads(connection: "DuckDBPyConnection", *, lock: bool) -> Iterator[None]:
    """Note each file that SQL opens inside. With `lock`, no setting can name a file from now on."""
    is_locked = connection.execute("SELECT current_setting('lock_configuration')").fetchall()[0][0]
    if not is_locked:
        connection.execute("CALL enable_logging('FileSystem')")
    if lock and not is_locked:
        harmless = connection.execute(script("harmless_settings")).fetchall()[0][0]
        connection.execute(f"SET allowed_configs = {harmless}; SET lock_configuration = true")
    yield
    for (path,) in connection.execute(script("opened_files")).fetchall():
        if not Path(path).is_relative_to(scratch_folder()):
            note_read(Path(path).expanduser())
    connection.execute("CALL truncate_duckdb_logs()")


def _words(sql: str) -> list[str]:
    """The tokens of some SQL, without its comments."""
    import duckdb

    encoded, tokens = sql.encode(), duckdb.tokenize(sql)
    return [
        encoded[start:end].decode().strip()
        for (start, kind), (end, _) in pairwise([*tokens, (len(encoded), None)])
        if kind != duckdb.token_type.comment
    ]
