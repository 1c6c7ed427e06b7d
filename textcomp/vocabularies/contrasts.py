"""Searches a whole grammar for the commands that differ only in words which sound alike.

At each point, every stretch of words is tried with every rival, and both are followed to their
common endings. That is done on arrays. Only the meanings of examples are compared one by one.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, zip_longest

import numpy as np

from textcomp.phonetics.neighbours import ranges
from textcomp.vocabularies.dfa import LOW, Network, Nodes
from textcomp.vocabularies.endings import Endings, summed
from textcomp.vocabularies.nfa import Phrase
from textcomp.vocabularies.rivals import Cause, is_numeral

TRIES = 2  # pairs of phrases of the same intents that are found harmless before the rest are too
NODES_AT_ONCE = 12_000

Matters = Callable[[Phrase, Phrase], object]


@dataclass
class Contrast:
    """Two phrases that show a `cause`, and the `share` of utterances that they stand for."""

    cause: Cause
    spoken: Phrase
    heard: Phrase
    share: float = 0


def contrasts(
    network: Network,
    causes: Sequence[Cause],
    starts: Nodes,
    matters: Matters,
    groups: Collection[int] | None = None,
) -> list[Contrast]:
    """One for each cause, and groups of the spoken and the heard phrase, for which it `matters`.

    With `groups`, only their phrases are spoken, and no two numerals are compared. Otherwise, they
    are compared where they first compete.
    """
    numerals = set(filter(is_numeral, network.automaton.numbers))
    numeric = {(a, b): 0 for a, b in causes if a and a[0] in numerals and is_numeral("".join(b))}
    words = _Search(network, [each for each in causes if each not in numeric], matters, groups)
    numbers = _Search(network, list(numeric), matters, groups)
    compared: list[set[str]] = []  # sets of numerals, which many points have alike
    firsts, done = np.flatnonzero(np.diff(starts.point, prepend=-1, append=-1)).tolist(), 0
    for first, end in pairwise(firsts):
        if end - done >= NODES_AT_ONCE or end == firsts[-1]:
            words.run(starts.take(done, done := end))
        if groups is None and numeric:
            here = numerals.intersection(network.moves(int(starts.point[first])))
            is_new = len(here) > 1 and not any(here <= others for others in compared)
            if is_new and numbers.run(starts.take(first, end), is_one_enough=True):
                compared.append(here)
    return [*words.found.values(), *numbers.found.values()]


class _Search:
    """The contrasts that are `found` for some causes, by the numbers of the cause and the ends."""

    def __init__(
        self,
        network: Network,
        causes: Sequence[Cause],
        matters: Matters,
        groups: Collection[int] | None,
    ) -> None:
        self.network, self.causes, self.matters = network, causes, matters
        self.found, self._harmless = dict[int, Contrast](), dict[int, int]()
        self._ends: dict[tuple[int, frozenset[int]], int] = {}
        self._is_spoken = np.isin(network.automaton.groups, list(groups or ())) | (groups is None)
        said, heard = (_numbered([cause[side] for cause in causes], network) for side in (0, 1))
        self._order = np.lexsort((heard[0], keys := said[0] << 32 | said[1]))
        self._said, self._heard = keys[self._order], heard[:, self._order]

    def run(self, nodes: Nodes, is_one_enough: bool = False) -> bool:
        """Search some points, and say whether anything counted. One ending may be enough."""
        point, said, rank, state, visits = self._stretches(nodes)
        firsts = np.flatnonzero(np.diff(point, prepend=-1) | np.diff(said, prepend=-1))
        spans = (self._said.searchsorted(said[firsts] + side) for side in (0, 1))
        stretch, cause, other = self.network.spelling(point[firsts], *spans, phrases=self._heard)
        order = np.lexsort((cause := self._order[cause], rank[firsts[stretch]]))
        stretch, cause, other = stretch[order], cause[order], other[order]
        parting, node = ranges(firsts[stretch], np.r_[firsts, len(point)][stretch + 1])
        endings = Endings(self.network, state[node] << 32 | other[parting], self._ends)
        parting, node, ending = parting[endings.start], node[endings.start], endings.found
        keys = cause[parting] << 32 | endings.key[ending] & LOW
        columns = (keys, visits[node] * endings.share[ending], parting, point[node], ending)
        causes, found, harmless, last = self.causes, self.found, self._harmless, -1
        commands = self.network.automaton.grammar.commands
        has_intent = [bool(commands[group].tags) for group, _ in self._ends]
        way_to, suffix = cache(self.network.way_to), cache(endings.suffix)
        for key, share, at, start, end in zip(*(each.data for each in columns), strict=True):
            if (is_one_enough and at == last) or harmless.get(key) == TRIES:
                continue
            if key not in found:
                (said, heard), before, after = causes[key >> 32], way_to(start), suffix(end)
                pair = (before + said + after, before + heard + after)
                if not all(pair) or not self.matters(*pair):
                    harmless[key] = harmless.get(key, 0) + has_intent[key & LOW]
                    continue
                found[key] = Contrast((said, heard), *pair)
            found[key].share += share
            last = at
        return last >= 0

    def _stretches(self, nodes: Nodes) -> tuple[np.ndarray, ...]:
        """Each point with the causes' words that are said there, and the states that those reach.

        The rank is the words' order in the grammar, and the visits are those that come this way.
        """
        table, (point, state, visits) = self.network.automaton.table, nodes
        parts = [(point, 0 * point, np.full(len(point), LOW), state, visits)]
        for shift, wanted in ((32, self._said >> 32), (0, self._said & LOW)):
            point, said, rank, state, visits = parts[-1]
            going = np.flatnonzero(np.isin(said, self._said[wanted > 0] & ~LOW) | bool(shift))
            row, move = table.leaving(state[going])
            kept = np.isin(table.word[move], wanted) & self._is_spoken[table.target[move]]
            row, move = going[row[kept]], move[kept]
            rank = np.arange(len(row)) if shift else rank[row]
            said, visits = (
                said[row] | table.word[move] << shift,
                visits[row] * table.probability[move],
            )
            parts.append((point[row], said, rank, table.target[move], visits))
        point, said, rank, state, visits = map(np.concatenate, zip(*parts, strict=True))
        cause = self._said.searchsorted(said)
        kept = np.flatnonzero(np.r_[self._said, -1][cause] == said)
        stretch = (point * len(self._said) + cause)[kept]
        first, visits = summed(stretch * len(table.final) + state[kept], visits[kept])
        rows = kept[first[order := np.lexsort((first, stretch[first]))]]
        return point[rows], said[rows], rank[rows], state[rows], visits[order]


def _numbered(phrases: Sequence[Phrase], network: Network) -> np.ndarray:
    """A column for each phrase, with at least two rows, and 0 after its end."""
    rows, numbers = zip_longest(("", ""), *phrases, fillvalue=""), network.automaton.numbers
    return np.array([list(map(numbers.__getitem__, row)) for row in rows], np.int64)[:, 1:]
