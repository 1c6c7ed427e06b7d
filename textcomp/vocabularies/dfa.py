"""A grammar as a deterministic network: a point is the states that some words can lead to."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from textcomp.phonetics.neighbours import ranges
from textcomp.vocabularies.language import Language, Point
from textcomp.vocabularies.nfa import Automaton, Phrase

MOST_MOVES = 3_000_000  # looked at in exploring a whole network
MOST_WORDS = 2000  # for which an endless phrase is followed
STEPS_AT_ONCE = 50_000
START = 0
LOW = (1 << 32) - 1  # two numbers make one key, as `high << 32 | low`


class Nodes(NamedTuple):
    """States within points, point by point, and how often a phrase passes each."""

    point: np.ndarray
    state: np.ndarray
    visits: np.ndarray

    @classmethod
    def of(cls, states: Mapping[int, Collection[int]]) -> "Nodes":
        point = np.repeat(list(states), list(map(len, states.values())))
        state = np.fromiter(chain.from_iterable(map(sorted, states.values())), np.int64)
        return cls(point, state, np.ones(len(point)))

    def take(self, first: int, end: int) -> "Nodes":
        return Nodes(*(column[first:end] for column in self))


class Network:
    """Points are made as they are reached. The word "" leads from a phrase's end to nowhere."""

    def __init__(self, automaton: Automaton) -> None:
        self.automaton = automaton
        self.members = [frozenset([automaton.start])]
        self._numbers = {self.members[START]: START}
        self._origins: list[tuple[int, str]] = [(START, "")]
        self._moves: dict[int, dict[str, int]] = {}
        self._ends: dict[int, frozenset[int]] = {}
        self._size = 0
        # The moves of the points that have a row, in order of their row and word.
        self._rows: dict[int, int] = {}
        self._keys, self._targets = np.empty((2, 0), np.int64)

    def moves(self, point: int) -> dict[str, int]:
        if point not in self._moves:
            targets = defaultdict(set)
            for state in self.members[point]:
                for word, ways in self.automaton.moves(state).items():
                    self._size += len(ways)
                    for target, _ in ways:
                        targets[word].add(target)
            self._moves[point] = {
                word: self._point(frozenset(targets[word]), (point, word))
                for word in sorted(targets)
            }
        return self._moves[point]

    def explore(self) -> bool:
        """Make every point, and say whether that was possible within the limit."""
        for point, _ in enumerate(self.members):  # which grow meanwhile
            if point not in self._moves and self._size > MOST_MOVES:
                return False
            self.moves(point)
        return True

    def explored(self) -> list[int]:
        return sorted(self._moves)

    def after(self, point: int, words: Sequence[str]) -> int:
        """The point to which some words lead, or -1."""
        known = self._moves
        for word in words:
            if (point := (known.get(point) or self.moves(point)).get(word, -1)) < 0:
                break
        return point

    def follow(self, points: np.ndarray, words: np.ndarray) -> np.ndarray:
        """The point to which each word, by its number, leads from its point, or -1."""
        rows, keys, targets = np.bincount(points), list[int](), list[int]()
        for point in np.flatnonzero(rows).tolist():
            if point not in self._rows:
                self._rows[point] = row = len(self._rows) << 32
                keys += [row | self.automaton.numbers[word] for word in self.moves(point)]
                targets += self.moves(point).values()
            rows[point] = self._rows[point]
        if keys:
            self._keys, self._targets = np.r_[self._keys, keys], np.r_[self._targets, targets]
        return _looked_up(self._keys, self._targets, rows[points] | words)

    def spelling(
        self, points: np.ndarray, *spans: np.ndarray, phrases: np.ndarray
    ) -> tuple[np.ndarray, ...]:
        """Try each point with a range of the columns of `phrases`, in which 0 is no word.

        For those that can be said there, gives the places of both and the point that is reached.
        """
        (firsts, ends), found = spans, []
        cuts = np.flatnonzero(np.diff(np.cumsum(ends - firsts) // STEPS_AT_ONCE)) + 1
        for start, end in pairwise([0, *cuts, len(points)]):
            row, phrase = ranges(firsts[start:end], ends[start:end])
            point = points[start:end][row]
            for words in phrases:
                point = np.where(words[phrase], self.follow(point, words[phrase]), point)
                kept = np.flatnonzero(point >= 0)
                row, phrase, point = row[kept], phrase[kept], point[kept]
            found.append((start + row, phrase, point))
        return tuple(map(np.concatenate, zip(*found, strict=True)))

    def accepts(self, point: int, words: Sequence[str]) -> bool:
        return (point := self.after(point, words)) >= 0 and "" in self.moves(point)

    def ends(self, point: int) -> frozenset[int]:
        """The groups of the commands that can end at a point."""
        if point not in self._ends:
            ending = (state for state in self.members[point] if "" in self.automaton.moves(state))
            self._ends[point] = frozenset(self.automaton.groups[state] for state in ending)
        return self._ends[point]

    def reached_by(self, groups: Collection[int]) -> tuple[dict[int, list[int]], list[str]]:
        """The points that some groups pass, with their states there, and their words."""
        automaton, words = self.automaton, dict[str, None]()
        found, waiting = {START: [automaton.start]}, [START]
        for point in waiting:
            if self._size > MOST_MOVES:
                raise automaton.too_large()
            for state in found[point]:
                for word, ways in automaton.moves(state).items():
                    if any(automaton.groups[target] in groups for target, _ in ways):
                        words[word] = None
                        if (following := self.moves(point)[word]) not in found:
                            own = sorted(self.members[following])
                            found[following] = [s for s in own if automaton.groups[s] in groups]
                            waiting.append(following)
        return found, list(words)

    def way_to(self, point: int) -> Phrase:
        """Some words that lead to a point."""
        words = []
        while point != START:
            point, word = self._origins[point]
            words.append(word)
        return tuple(reversed(words))

    def count(self) -> int | None:
        """The number of different phrases, or None if they are endless or too many to count."""
        if self.automaton.recursion or not self.explore():
            return None
        ways: dict[int, int] = {}
        graph = {p: [to for w, to in moves.items() if w] for p, moves in self._moves.items()}
        try:
            for point in TopologicalSorter(graph).static_order():
                ways[point] = ("" in self._moves[point]) + sum(ways[to] for to in graph[point])
        except CycleError:
            return None
        return ways[START] - ("" in self._moves[START])

    @cached_property
    def nodes(self) -> Nodes:
        self.explore()
        return Nodes.of({point: self.members[point] for point in self.explored()})

    @cached_property
    def visits(self) -> Nodes:
        """The nodes with their expected visits, summed word by word."""
        (point, state, _), table = self.nodes, self.automaton.table
        source, move = table.leaving(state)
        keys = self.follow(point[source], table.word[move]) << 32 | table.target[move]
        target = _looked_up(point << 32 | state, np.arange(1, len(point) + 1), keys).clip(0)
        total = reached = np.eye(1, len(point))[0]
        for _ in range(MOST_WORDS):
            reached = np.bincount(
                target, reached[source] * table.probability[move], len(point) + 1
            )[1:]
            total = total + reached
            if reached.sum() < 1e-30:
                break
        return Nodes(point, state, total)

    def language(self) -> Language:
        """How often a phrase takes each word at each point."""
        self.explore()
        points = {point: Point(" ".join(self.way_to(point))[-200:]) for point in self.explored()}
        for point, state, visits in zip(*(column.tolist() for column in self.visits), strict=True):
            for word, ways in self.automaton.moves(state).items():
                if word and (weight := visits * sum(ways.values())) > 1e-200:
                    points[point].words[word] += weight
        return Language([point for point in points.values() if point.words], self.count())

    def _point(self, states: frozenset[int], origin: tuple[int, str]) -> int:
        if states not in self._numbers:
            self._numbers[states] = len(self.members)
            self.members.append(states)
            self._origins.append(origin)
        return self._numbers[states]


def _looked_up(keys: np.ndarray, values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The values of some of the sorted keys, with -1 for the others."""
    places = keys[:-1].searchsorted(wanted)
    return np.where(keys[places] == wanted, values[places], -1)
