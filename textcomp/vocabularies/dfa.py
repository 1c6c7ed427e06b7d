"""A grammar as a deterministic network: a point is the states that some words can lead to."""

from collections import defaultdict
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

import numpy as np

from textcomp.vocabularies.language import Language, Point
from textcomp.vocabularies.nfa import Automaton, Phrase, TooLargeError

MOST_MOVES = 3_000_000  # looked at in exploring a whole network
START = 0


class Network:
    """Points are made as they are reached. The word "" leads from a phrase's end to nowhere."""

    def __init__(self, automaton: Automaton) -> None:
        self.automaton = automaton
        self.members = [frozenset([automaton.start])]
        self._numbers = {self.members[START]: START}
        self._origins: list[tuple[int, str]] = [(START, "")]
        self._moves: dict[int, dict[str, int]] = {}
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

    def accepts(self, point: int, words: Sequence[str]) -> bool:
        for word in words:
            if (point := self.moves(point).get(word, -1)) < 0:
                return False
        return "" in self.moves(point)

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

    def language(self) -> Language:
        """How often a phrase takes each word at each point, by solving the Markov chain."""
        from scipy import sparse
        from scipy.sparse.linalg import spsolve

        if not self.explore():
            raise TooLargeError
        nodes, steps = [(START, self.automaton.start)], []
        numbers = {nodes[0]: 0}
        for number, (point, state) in enumerate(nodes):
            for word, ways in self.automaton.moves(state).items():
                for (target, _), probability in ways.items() if word else ():
                    node = (self._moves[point][word], target)
                    if numbers.setdefault(node, len(nodes)) == len(nodes):
                        nodes.append(node)
                    steps.append((number, numbers[node], probability, word))
        sources, targets, probabilities, _ = zip(*steps, strict=True)
        chain = sparse.csc_array((probabilities, (targets, sources)), shape=(len(nodes),) * 2)
        staying = sparse.eye_array(len(nodes), format="csc") * (1 + 1e-14) - chain
        visits = spsolve(staying, np.eye(1, len(nodes))[0]).tolist()
        points: dict[int, Point] = {}
        for source, _, probability, word in steps:
            if (weight := visits[source] * probability) > 1e-200:
                if (point := nodes[source][0]) not in points:
                    points[point] = Point(" ".join(self.way_to(point))[-200:])
                points[point].words[word] += weight
        return Language(list(points.values()), self.count())

    def _point(self, states: frozenset[int], origin: tuple[int, str]) -> int:
        if states not in self._numbers:
            self._numbers[states] = len(self.members)
            self.members.append(states)
            self._origins.append(origin)
        return self._numbers[states]
