"""The SQL prompt, with history and completion."""

import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import duckdb

from textcomp.display.screen import Screen
from textcomp.errors import TextcompError
from textcomp.results import Result
from textcomp.tables.cells import printable

WELCOME = """\
End each query with ; and leave with Ctrl-D. Tab completes. Try:
  FROM documents;
  FROM frequencies() LIMIT 20;
  FROM concordance('the');"""
KEYWORDS = "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category <> 'unreserved'"
LEAVING = {"exit", "quit", ".exit", ".quit", "\\q"}


class _PromptScreen(Screen):
    def how_to_see_all(self, name: str) -> str:
        return "Narrow the query, or page with LIMIT and OFFSET."


def prompt(run: Callable[[str], Result], words: list[str]) -> None:
    """Run and show queries until the user leaves. `words` are offered as completions."""
    screen = _PromptScreen()
    for query in _typed(words):
        try:
            screen.result(result := run(query))
            screen.closing(result.notes)
        except (TextcompError, duckdb.Error) as error:
            print(printable(error, keep="\n"), file=sys.stderr)
        except KeyboardInterrupt:
            print("Interrupted.", file=sys.stderr)


def is_complete(text: str) -> bool:
    """Whether the last token is a semicolon, as opposed to one in a string or comment."""
    starts = [start for start, kind in duckdb.tokenize(text) if kind != duckdb.token_type.comment]
    return bool(starts) and text.encode()[starts[-1] :].startswith(b";")


def _typed(words: list[str]) -> Iterator[str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import WordCompleter
    from prompt_toolkit.filters import Condition
    from prompt_toolkit.history import FileHistory

    def unfinished() -> bool:
        text = session.default_buffer.text.strip()
        return bool(text) and text.lower() not in LEAVING and not is_complete(text)

    with duckdb.connect() as connection:
        keywords = [keyword.upper() for (keyword,) in connection.sql(KEYWORDS).fetchall()]
    session: PromptSession[str] = PromptSession(
        "sql> ",
        prompt_continuation="...> ",
        multiline=Condition(unfinished),
        history=FileHistory(_history_file()),
        completer=WordCompleter([*dict.fromkeys([*words, *keywords])], ignore_case=True),
        complete_while_typing=False,
    )
    print(WELCOME)
    while True:
        try:
            text = session.prompt().strip()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
        if text.lower().rstrip("; ") in LEAVING:
            return
        if text:
            yield text


def _history_file() -> str:
    """Private, since queries quote the user's texts. A read-only home keeps no history."""
    file = Path(
        os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state", "textcomp/history"
    )
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(mode=0o600)
    except OSError:
        return os.devnull
    return str(file)
