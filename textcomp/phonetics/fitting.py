"""Fits a channel to what a recogniser heard."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from textcomp.phonetics.alignment import Steps, align, numbered
from textcomp.phonetics.channels import Channel

REALIGNMENTS = 5
JOIN_FEWEST, JOIN_LIFT = 3, 3.0  # a merge or split recurs, and this many times oftener than chance


def fit_channel(
    name: str, spoken: Sequence[Sequence[str]], heard: Sequence[Sequence[str]]
) -> Channel:
    """Count the steps of Levenshtein alignments, then realign under the channel itself."""
    symbols = sorted({phone for string in (*spoken, *heard) for phone in string})
    numbers = {phone: number for number, phone in enumerate(symbols)}
    references, hypotheses = numbered(spoken, numbers), numbered(heard, numbers)
    symbols.append(Channel.GAP)
    costs = 1 - np.eye(len(symbols))
    for _ in range(1 + REALIGNMENTS):
        steps = align(references, hypotheses, np.stack([costs] * 3))
        counts = np.zeros_like(costs)
        np.add.at(counts, (steps.spoken, steps.heard), 1)
        counts[-1, -1] = len(references.values) + len(spoken)  # each place where insertion ended
        costs = -np.log((counts + 0.5) / (counts + 0.5).sum(axis=1, keepdims=True))
        costs[:-1] += costs[-1, -1]
    cells = {(symbols[a], symbols[b]): counts[a, b] for a, b in np.argwhere(counts)}
    joins = {
        ((symbols[a], symbols[b]), (symbols[c], symbols[d])): count
        for (a, b, c, d), count in _joins(steps, counts).items()
    }
    return Channel.from_counts(name, cells, joins)


def _joins(steps: Steps, counts: np.ndarray) -> dict[tuple[int, int, int, int], int]:
    """Two phones heard as a third, or one as two others, more often than chance explains."""
    gapped = (steps.spoken < 0) | (steps.heard < 0)
    wrong = steps.spoken != steps.heard
    adjacent = (steps.pair[1:] == steps.pair[:-1]) & wrong[1:] & wrong[:-1]
    places = np.flatnonzero(adjacent & (gapped[1:] != gapped[:-1]))
    places = places[np.diff(places, prepend=-2) > 1]  # no step is in two of them
    sides = (steps.spoken[places], steps.heard[places])
    after = (steps.spoken[places + 1], steps.heard[places + 1])
    seen = Counter(zip(*(side.tolist() for side in (*sides, *after)), strict=True))
    contexts = np.zeros_like(counts)
    np.add.at(contexts, (steps.spoken[:-1], steps.spoken[1:]), 1)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)

    def expected(a: int, b: int, c: int, d: int) -> float:
        chances = contexts[a, c] if min(a, c) >= 0 else counts[max(a, c)].sum()
        return chances * shares[a, b] * shares[c, d]

    return {
        join: count
        for join, count in seen.items()
        if count >= max(JOIN_FEWEST, JOIN_LIFT * expected(*join))
    }
