"""A grammar as a deterministic network: a point is the states that some words can lead to."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

import numpy as np

from textcomp.vocabularies.language import Language, Point
from textcomp.vocabularies.nfa import Automaton, Phrase

MOST_MOVES = 3_000_000  # looked at in exploring a whole network
MOST_WORDS = 2000  # for which an endless phrase is followed
START = 0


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
        for word in words:
            if (point := self.moves(point).get(word, -1)) < 0:
                break
        return point

    def accepts(self, point: int, words: Sequence[str]) -> bool:
        return self.after(point, [*words, ""]) >= 0

    def ends(self, point: int) -> frozenset[int]:
        """The groups of the commands that can end at a point."""
        if point not in self._ends:
            ending = (state for state in self.members[point] if "" in self.automaton.moves(state))
            self._ends[point] = frozenset(self.automaton.groups[state] for state in ending)
        return self._ends[point]

    def reached_by(self, groups: Collection[int]) -> tuple[dict[int, dict[int, float]], list[str]]:
        """The points that some groups pass, with their states there, and their words."""
        automaton, words = self.automaton, dict[str, None]()
        found, waiting = {START: {automaton.start: 1.0}}, [START]
        for point in waiting:
            if self._size > MOST_MOVES:
                raise automaton.too_large()
            for state in found[point]:
                for word, ways in automaton.moves(state).items():
                    if any(automaton.groups[target] in groups for target, _ in ways):
                        words[word] = None
                        if (following := self.moves(point)[word]) not in found:
                            own = (
                                s for s in self.members[following] if automaton.groups[s] in groups
                            )
                            found[following] = dict.fromkeys(sorted(own), 1.0)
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
    def visits(self) -> dict[int, dict[int, float]]:
        """How often a phrase passes each state of each point."""
        self.explore()
        nodes = [
            (point, state) for point in self.explored() for state in sorted(self.members[point])
        ]
        numbers = {node: number for number, node in enumerate(nodes)}
        steps = [
            (number, numbers[node], probability)
            for number, (point, state) in enumerate(nodes)
            for word, ways in self.automaton.moves(state).items()
            for (target, _), probability in ways.items()
            if word and (node := (self._moves[point][word], target)) in numbers
        ]
        sources, targets, probabilities = np.array(steps).reshape(-1, 3).T
        counts = _expected_visits(
            sources.astype(int), targets.astype(int), probabilities, len(nodes)
        )
        found: dict[int, dict[int, float]] = defaultdict(dict)
        for (point, state), count in zip(nodes, counts, strict=True):
            found[point][state] = count
        return dict(found)

    def language(self) -> Language:
        """How often a phrase takes each word at each point."""
        points = []
        for point, states in self.visits.items():
            points.append(Point(" ".join(self.way_to(point))[-200:]))
            for state, visits in states.items():
                for word, ways in self.automaton.moves(state).items():
                    if word and (weight := visits * sum(ways.values())) > 1e-200:
                        points[-1].words[word] += weight
        return Language([point for point in points if point.words], self.count())

    def _point(self, states: frozenset[int], origin: tuple[int, str]) -> int:
        if states not in self._numbers:
            self._numbers[states] = len(self.members)
            self.members.append(states)
            self._origins.append(origin)
        return self._numbers[states]


def _expected_visits(
    sources: np.ndarray, targets: np.ndarray, probabilities: np.ndarray, size: int
) -> list[float]:
    """Of each node of a Markov chain that starts at node 0, summed word by word."""
    reached = np.eye(1, size)[0]
    total = reached.copy()
    for _ in range(MOST_WORDS):
        reached = np.bincount(targets, reached[sources] * probabilities, size)
        total += reached
        if reached.sum() < 1e-30:
            break
    return total.tolist()
