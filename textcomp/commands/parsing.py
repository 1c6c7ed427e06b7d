"""Turns a command line into an analysis's arguments, by its words alone and never the disk."""

import difflib
import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Any

from textcomp.commands.arguments import Parser
from textcomp.errors import UsageError
from textcomp.extend.registry import Registry

# Standard input, a dot or two, or something with a slash or an extension.
_PATH = re.compile(r"-|\.\.?|[^'\"*]*[/\\][^'\"*]*|\S*\.[A-Za-z]\w+")
_DATA_FILE = re.compile(r"[/\\]|\.(?:[ct]sv|jsonl?|parquet|xlsx|gz|zip)$", re.IGNORECASE)
_METRIC_FLAGS = ("--metric", "--features")


def parse(parser: Parser, words: list[str], registry: Registry) -> dict[str, Any]:
    """The arguments that were given, by parameter name."""
    namespace, extra = parser.parse_known_intermixed_args(_ended_lists(parser, words, registry))
    for word in extra:
        close = difflib.get_close_matches(word.partition("=")[0], [*parser.flags, "--help"], 1)
        if word.startswith("-") and close:
            raise UsageError(f"unknown option '{word}'. Did you mean '{close[0]}'?")
        parser.error(f"unexpected '{word}'")
    given = {name: value for name, value in vars(namespace).items() if value not in (None, [])}
    # In `SOURCE... [QUERY]` the list takes every word. The last is the query unless it is a path.
    for paths, text in pairwise(parser.places):
        listed = given.get(paths.dest, [])
        if paths.nargs == "+" and text.nargs == "?" and listed[1:]:
            last = next(word for word in reversed(words) if Path(word) == listed[-1])
            if " " in last or not _PATH.fullmatch(last):
                given[text.dest] = last
                listed.pop()
    # In `SOURCE... TARGET [REFERENCE]` it leaves only the last word.
    for paths, first, second in zip(*(parser.places[n:] for n in range(3)), strict=False):
        listed = given.get(paths.dest, [])
        if (paths.nargs, first.type, second.nargs) == ("+", str, "?") and listed[1:]:
            last = next(word for word in words if Path(word) == listed[-1])
            if _is_name(last, listed[:-1], given[first.dest]):
                given |= {first.dest: last, second.dest: given[first.dest]}
                listed.pop()
    return given


def _is_name(word: str, sources: list[Path], following: str) -> bool:
    """Whether a word after some sources names texts in them, and is no further source."""
    names = {each for path in sources for each in (str(path), path.name, path.stem)}
    if word in names or following in names | {Path(word).name, Path(word).stem}:
        return word in names
    is_like_the_next = "/" in following and not Path(word).suffix
    return " " in word or not _PATH.fullmatch(word) or is_like_the_next


def _ended_lists(parser: Parser, words: list[str], registry: Registry) -> list[str]:
    """Let `-m word bigram texts` work, by ending an option's list where the arguments start."""
    runs = list(_runs(words))
    placed = sum(len(values) - _taken(parser, flag, values) for flag, values in runs)
    required = sum(place.nargs not in ("?", "*") for place in parser.places)
    is_endless = any(place.nargs in ("+", "*") for place in parser.places)
    spelt: list[str] = []
    for flag, values in reversed(runs):
        action, loose = parser.flags.get(flag), 0
        if action and action.nargs == "+" and action.type is str and values:
            room = len(values) if is_endless else len(parser.places) - placed
            if action.option_strings[-1] in _METRIC_FLAGS:
                loose = len([*takewhile(lambda w: not _is_metric(w, registry), values[::-1])])
            elif flag == "--text-column":  # several only if it is plain where they end
                path = _PATH.fullmatch if placed < required else _DATA_FILE.search
                starts = (at for at, word in enumerate(values) if at and path(word))
                loose = len(values) - next(starts, 1 if placed < required else len(values))
            elif placed < len(parser.places):
                loose = len([*takewhile(_PATH.fullmatch, values[::-1])])
            loose = min(max(loose, required - placed), room, len(values) - 1)
        if loose > 0:  # an option takes no more words after a value that is joined to it
            spelt[:0] = [f"{flag}={value}" for value in values[:-loose]] + values[-loose:]
            placed += loose
        else:
            spelt[:0] = [flag, *values] if flag else values
    return spelt


def _runs(words: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each option with the words that follow it. The first words follow the option ""."""
    flag, values = "", list[str]()
    for word in words:
        if flag != "--" and re.match(r"--|-[A-Za-z]", word) and " " not in word.partition("=")[0]:
            yield flag, values
            flag, values = word, []
        else:
            values.append(word)
    yield flag, values


def _taken(parser: Parser, flag: str, values: list[str]) -> int:
    """How many of the words after an option argparse gives to it."""
    action = parser.flags.get(flag)
    if action is None or action.nargs == 0:
        return 0
    return len(values) if action.nargs == "+" else min(1, len(values))


def _is_metric(word: str, registry: Registry) -> bool:
    """Whether a word is meant as features or a metric, even if misspelt."""
    features = re.sub(r"-\d+$", "-N", word.partition(":")[0])
    known = [each.name for kind in ("features", "measure") for each in registry.all(kind)]
    is_close = difflib.get_close_matches(features, known, 1, cutoff=0.85)
    return not _PATH.fullmatch(word) and (":" in word or bool(is_close))
