"""Turns a command line into an analysis's arguments, by its words alone and never the disk."""

import difflib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from textcomp.commands.arguments import Parser
from textcomp.errors import UsageError
from textcomp.extend.registry import Registry
from textcomp.options import PATH


def parse(parser: Parser, words: list[str], registry: Registry) -> dict[str, Any]:
    """The arguments that were given, by parameter name."""
    namespace, extra = parser.parse_known_intermixed_args(_ended_lists(parser, words, registry))
    for word in extra:
        close = difflib.get_close_matches(word.partition("=")[0], [*parser.flags, "--help"], 1)
        if word.startswith("-") and close:
            raise UsageError(f"unknown option '{word}'. Did you mean '{close[0]}'?")
        parser.error(f"unexpected '{word}'")
    given = {name: value for name, value in vars(namespace).items() if value not in (None, [])}
    # Where the last argument is optional, argparse gives its word to a list of paths before it.
    for at, paths in enumerate(parser.places[:-1]):
        if (paths.nargs, parser.places[-1].nargs) == ("+", "?") and given[paths.dest][1:]:
            *sources, last = given[paths.dest]
            word = next(word for word in reversed(words) if Path(word) == last)
            later = [place.dest for place in parser.places[at + 1 :]]
            following = [given[name] for name in later if name in given]
            if _is_argument(word, sources, following):
                given |= zip([paths.dest, *later], [sources, word, *following], strict=False)
    return given


def _is_argument(word: str, sources: list[Path], following: list[Any]) -> bool:
    """Whether a word after some sources is no further one. Arguments may name their texts."""
    names = {each for path in sources for each in (str(path), path.name, path.stem)}
    if following and word in names:
        return True
    if not (names | {Path(word).name, Path(word).stem}).isdisjoint(following):
        return False
    is_like_the_next = "/" in "".join(map(str, following)) and not Path(word).suffix
    return " " in word or not PATH.fullmatch(word) or is_like_the_next


def _ended_lists(parser: Parser, words: list[str], registry: Registry) -> list[str]:
    """Let `-m word bigram texts` work, by ending an option's list where the arguments start."""
    runs = list(_runs(words))
    placed = sum(len(values) - _taken(parser, flag, values) for flag, values in runs)
    required = sum(place.nargs not in ("?", "*") for place in parser.places)
    wanted = sum(place.nargs not in ("?", "*") or place.type is Path for place in parser.places)
    is_endless = any(place.nargs in ("+", "*") for place in parser.places)
    # Where a list of paths ends is plain only if every list must make do with one word.
    spare = sum(max(_taken(parser, flag, values) - 1, 0) for flag, values in runs)
    is_plain = spare == required - placed
    spelt: list[str] = []
    for flag, values in reversed(runs):
        loose = 0
        if (ends := parser.list_ends.get(flag)) and values:
            room = len(values) if is_endless else len(parser.places) - placed
            loose = len(values) - ends(values, placed < wanted, registry)
            loose = min(max(loose, required - placed), room, len(values) - 1)
        elif is_plain:
            loose = _taken(parser, flag, values) - 1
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
