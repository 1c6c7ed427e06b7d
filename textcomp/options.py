"""How a parameter is spelt in the terminal, and where a list of values ends."""

import difflib
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Standard input, a dot or two, or something with a slash or an extension.
PATH = re.compile(r"-|\.\.?|[^'\"*]*[/\\][^'\"*]*|\S*\.[A-Za-z]\w+")
_DATA_FILE = re.compile(r"[/\\]|\.(?:[ct]sv|jsonl?|parquet|xlsx|gz|zip)$", re.IGNORECASE)


def option_path(word: str) -> Path:
    """An option's value as a path. `./english` becomes absolute, since `Path` drops the slash."""
    return Path(word).absolute() if re.fullmatch(r"\./\w+/?|\w+/", word) else Path(word)


def before_paths(words: list[str], lacks_path: bool, registry: Any) -> int:
    """The length of a list of any words, which leaves the paths at its end if one is lacking."""
    own = (at for at, word in enumerate(words, 1) if not (lacks_path and PATH.fullmatch(word)))
    return max(own, default=1)


def before_data(words: list[str], lacks_path: bool, registry: Any) -> int:
    """The length of a list of columns, which has several only if it is plain where they end."""
    is_path = PATH.fullmatch if lacks_path else _DATA_FILE.search
    ends = (at for at, word in enumerate(words) if at and is_path(word))
    return next(ends, 1 if lacks_path else len(words))


def after_metrics(words: list[str], lacks_path: bool, registry: Any) -> int:
    """The length of a list of features or metrics, of which some may be misspelt."""
    known = [each.name for kind in ("features", "measure") for each in registry.all(kind)]

    def is_metric(word: str) -> bool:
        is_close = difflib.get_close_matches(re.sub(r"-\d+$", "-N", word), known, 1, cutoff=0.85)
        return not PATH.fullmatch(word) and (":" in word or bool(is_close))

    return max((at for at, word in enumerate(words, 1) if is_metric(word)), default=1)


@dataclass(frozen=True)
class Option:
    """A mark in `Annotated[...]` for how a parameter is spelt in the terminal, and checked.

    A source's `admit(runtime, count)` is told how many texts have been read so far, and may refuse.
    A list's `ends(words, lacks_path, registry)` counts its own among the words that follow its
    flag, given whether the command still lacks a path. The rest are the command's arguments.
    """

    flag: str | None = None
    short: str | None = None
    metavar: str | None = None
    repeats: bool = False  # a list whose option takes one value each time
    writes: bool = False  # a path that the analysis writes, so not one of its inputs
    admit: Callable[[Any, int], None] | None = None
    stores: bool = False  # it may also be a database, DB or DB:NAME, which is added to
    ends: Callable[[list[str], bool, Any], int] = before_paths
