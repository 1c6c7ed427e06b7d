"""The cheapest alignment of pairs of phone strings, step by step."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from textcomp.kernels.jit import compiled, inlined
from textcomp.ragged import Ragged, offsets_of

FIRST, MIDDLE, LAST = range(3)  # where in the spoken string a step falls


def numbered(strings: Sequence[Sequence[str]], numbers: Mapping[str, int]) -> Ragged:
    """Strings of phones as rows of their numbers."""
    values = np.fromiter(map(numbers.__getitem__, chain.from_iterable(strings)), np.int64)
    return Ragged(values, offsets_of(np.array([len(string) for string in strings], np.int64)))


def unit_costs(phones: int) -> np.ndarray:
    """Levenshtein's costs, as `align` takes them."""
    return np.stack([1 - np.eye(phones + 1)] * 3)


class Steps(NamedTuple):
    """The steps of many alignments, in order. -1 stands for the gap."""

    pair: np.ndarray
    place: np.ndarray
    spoken: np.ndarray
    heard: np.ndarray


def align(spoken: Ragged, heard: Ragged, costs: np.ndarray) -> Steps:
    """Align string i of each side under `costs[place, spoken, heard]`, whose last is the gap."""
    steps = np.empty((4, len(spoken.values) + len(heard.values)), np.int64)
    work = float(spoken.lengths @ heard.lengths)
    strings = (spoken.values, spoken.offsets, heard.values, heard.offsets)
    start = _trace(*strings, np.ascontiguousarray(costs, float), steps, work=work)
    return Steps(*steps[:, start:])


@compiled
def _trace(
    spoken: np.ndarray,
    spoken_offsets: np.ndarray,
    heard: np.ndarray,
    heard_offsets: np.ndarray,
    costs: np.ndarray,
    steps: np.ndarray,
) -> int:
    at = steps.shape[1]  # filled from the end, since paths are traced backwards
    for pair in range(len(spoken_offsets) - 2, -1, -1):
        a = spoken[spoken_offsets[pair] : spoken_offsets[pair + 1]]
        b = heard[heard_offsets[pair] : heard_offsets[pair + 1]]
        n, m = len(a), len(b)
        moves = np.zeros((n + 1, m + 1), np.int8)  # 1 takes a spoken phone, 2 a heard one, 3 both
        above, row = np.zeros(m + 1), np.zeros(m + 1)
        for i in range(n + 1):
            above, row = row, above
            own, after = _place(i, 1, n), _place(i, 0, n)
            for j in range(m + 1):
                best, move = (np.inf if i or j else 0.0), 0
                if i and j:
                    best, move = above[j - 1] + costs[own, a[i - 1], b[j - 1]], 3
                if i and (move == 0 or above[j] + costs[own, a[i - 1], -1] < best):
                    best, move = above[j] + costs[own, a[i - 1], -1], 1
                if j and (move == 0 or row[j - 1] + costs[after, -1, b[j - 1]] < best):
                    best, move = row[j - 1] + costs[after, -1, b[j - 1]], 2
                row[j], moves[i, j] = best, move
        i, j = n, m
        while i or j:
            down, across = int(moves[i, j]) & 1, int(moves[i, j]) >> 1
            at -= 1
            steps[0, at], steps[1, at] = pair, _place(i, down, n)
            steps[2, at] = a[i - 1] if down else -1
            steps[3, at] = b[j - 1] if across else -1
            i, j = i - down, j - across
    return at


@inlined
def _place(taken: int, first: int, length: int) -> int:
    return FIRST if taken == first else LAST if taken == length else MIDDLE
