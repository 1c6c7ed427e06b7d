"""The points at which words compete."""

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
    """The points of a set of phrases, and the `count` of phrases, which is None if endless."""

    points: list[Point]
    count: int | None


def language_of_phrases(
    phrases: Iterable[tuple[Sequence[str], float]], history: int | None
) -> Language:
    """Words compete where the last `history` words are the same, or all the words before."""
    points: dict[tuple[str, ...], Point] = {}
    distinct = set()
    for words, weight in phrases:
        distinct.add(tuple(words))
        for at, word in enumerate(words):
            before = tuple(words[0 if history is None else max(0, at - history) : at])
            if before not in points:
                points[before] = Point(" ".join(before))
            points[before].words[word] += weight
    return Language(list(points.values()), len(distinct))
