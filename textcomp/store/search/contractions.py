"""Finds a phrase as written where a treebank has other words for it, as "de le" for "du"."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from fnmatch import fnmatchcase

_RUN = re.compile(r"\w+")
_PART = re.compile(r"[\w*?|]+")


def contracted_hits(phrase: str, written: str, words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The first and last word, from 1, of each hit in a sentence that holds a contraction."""
    runs = _RUN.findall(written.lower())
    pieces = [(run, n) for n, word in enumerate(words, 1) for run in _RUN.findall(word.lower())]
    places: dict[int, tuple[int, int]] = {}  # for each run as written, its words
    contracted: set[int] = set()
    matcher = SequenceMatcher(None, runs, [run for run, _ in pieces], autojunk=False)
    for change, start, end, first, last in matcher.get_opcodes():
        if change == "equal":
            places |= {start + n: (pieces[first + n][1],) * 2 for n in range(end - start)}
        elif change == "replace":
            places |= dict.fromkeys(range(start, end), (pieces[first][1], pieces[last - 1][1]))
            if "".join(runs[start:end]) != "".join(run for run, _ in pieces[first:last]):
                contracted.update(range(start, end))
    for branch in phrase.lower().split(" | "):
        parts = [part.split("|") for part in _PART.findall(branch) if part != "?"]
        for start in range(len(runs) - len(parts) + 1):
            span = range(start, start + len(parts))
            if contracted.intersection(span) and all(
                at in places and any(fnmatchcase(runs[at], choice) for choice in part)
                for at, part in zip(span, parts, strict=True)
            ):
                yield places[span[0]][0], places[span[-1]][1]
