"""What can be said: the points at which words compete, and the likeliest whole phrases."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field


@dataclass
class Point:
    """A place in a phrase, some words that lead there, and how often each word follows."""

    after: str
    words: dict[str, float] = field(default_factory=lambda: defaultdict(float))


@dataclass(frozen=True)
class Language:
    """`count` is None if phrases are endless. `phrases` are the likeliest, with probabilities."""

    points: list[Point]
    phrases: dict[str, float]
    count: int | None
    recursion: int | None = None  # the depth at which recursion was cut, if it was


def language_of_phrases(
    phrases: Iterable[tuple[Sequence[str], float]], history: int | None, most: int
) -> Language:
    """Words compete where the last `history` words are the same, or all the words before."""
    points: dict[tuple[str, ...], Point] = {}
    totals: dict[str, float] = defaultdict(float)
    for words, weight in phrases:
        totals[" ".join(words)] += weight
        for at, word in enumerate(words):
            before = tuple(words[0 if history is None else max(0, at - history) : at])
            if before not in points:
                points[before] = Point(" ".join(before))
            points[before].words[word] += weight
    whole = sum(totals.values())
    commonest = heapq.nlargest(most, totals, key=lambda phrase: (totals[phrase], -len(phrase)))
    return Language(list(points.values()), {p: totals[p] / whole for p in commonest}, len(totals))
