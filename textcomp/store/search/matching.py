"""Finds where a CQL pattern matches, for all the tokens of some sentences at once.

Each sentence is followed by an empty slot, which no token matches. Working from the pattern's end,
an array says for each slot where the rest of the pattern would end if it began there.
"""

from collections.abc import Mapping
from functools import reduce

import numpy as np

from textcomp.store.search.cql import Choice, Condition, Edge, Logic, Pattern, Repeat, Value

NOWHERE = np.iinfo(np.int32).max


def matches(
    pattern: Choice, passes: Mapping[Value, np.ndarray], offsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each hit's sentence, and its first and last place there, given which tokens pass each test.

    A token starts one hit at most: the shortest, except that a repetition at either end of the
    pattern takes all that it can.
    """
    starts = offsets + np.arange(len(offsets))
    is_token = np.ones(starts[-1], bool)
    is_token[starts[1:] - 1] = False
    is_greedy = any(_repeats_at(branch[-1], -1) for branch in pattern.branches)
    ends = np.arange(starts[-1], dtype=np.int32) * (-1 if is_greedy else 1)
    ends = _Matcher(passes, is_token).ends(pattern, ends)
    first = np.flatnonzero(ends != NOWHERE)
    end = abs(ends[first])
    if any(_repeats_at(branch[0], 0) for branch in pattern.branches):
        earliest = np.sort(np.unique(end, return_index=True)[1])
        first, end = first[earliest], end[earliest]
    sentence = np.searchsorted(starts, first, "right") - 1
    return sentence, first - starts[sentence] + 1, end - starts[sentence]


def _repeats_at(pattern: Pattern, side: int) -> bool:
    if isinstance(pattern, Choice):
        return any(_repeats_at(branch[side], side) for branch in pattern.branches)
    return isinstance(pattern, Repeat) and pattern.least != pattern.most


class _Matcher:
    def __init__(self, passes: Mapping[Value, np.ndarray], is_token: np.ndarray) -> None:
        self.passes, self.is_token = passes, is_token
        self._slots: dict[Condition, np.ndarray] = {}

    def ends(self, pattern: Pattern, later: np.ndarray) -> np.ndarray:
        """The least of `later` that the pattern leads to from each slot."""
        match pattern:
            case Choice(branches):
                each = (
                    reduce(lambda e, part: self.ends(part, e), b[::-1], later) for b in branches
                )
                return reduce(np.minimum, each)
            case Edge(is_start):
                return np.where(np.roll(self.is_token, int(is_start)), NOWHERE, later)
            case Repeat(part, least, most):
                later = self._optional(part, later, None if most is None else most - least)
                return reduce(lambda ends, _: self.ends(part, ends), range(least), later)
        return np.where(self._meeting(pattern), np.roll(later, -1), NOWHERE)

    def _optional(self, part: Pattern, later: np.ndarray, most: int | None) -> np.ndarray:
        if most is None and isinstance(part, Condition):
            # The least value up to the end of each run. Lifting later runs keeps them out of it.
            stops = ~self._meeting(part)
            lift = (np.cumsum(stops) - stops) << 33
            return (np.minimum.accumulate((later + lift)[::-1])[::-1] - lift).astype(np.int32)
        for _ in range(len(later) if most is None else most):
            earlier, later = later, np.minimum(later, self.ends(part, later))
            if np.array_equal(earlier, later):
                break
        return later

    def _meeting(self, condition: Condition) -> np.ndarray:
        if condition not in self._slots:
            self._slots[condition] = slots = np.zeros_like(self.is_token)
            slots[self.is_token] = self._tokens(condition)
        return self._slots[condition]

    def _tokens(self, condition: Condition) -> np.ndarray:
        if not isinstance(condition, Logic):
            return self.passes[condition]
        parts = map(self._tokens, condition.parts)
        if condition.needs == "all":
            return reduce(np.logical_and, parts, np.array(True))
        found = reduce(np.logical_or, parts)
        return found if condition.needs == "any" else ~found
