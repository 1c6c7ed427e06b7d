"""The language of a grammar. A point is a set of states that the words so far can lead to."""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import islice

import numpy as np

from textcomp.vocabularies.jsgf import Grammar, Node
from textcomp.vocabularies.language import Language, Point
from textcomp.vocabularies.states import (
    END,
    MOST_RULES_DEEP,
    MOST_STATES,
    START,
    Arc,
    TooLargeError,
    Unfolding,
)

RECURSIONS = (12, 8, 5, 3, 2, 1)  # how often a rule may nest in itself; the most that fits is used
LONGEST_PHRASE = 40  # words, among the phrases that are compared whole


def language_of_grammar(grammar: Grammar, rules: Sequence[str], most: int) -> Language:
    references = [Node("rule", parts=[grammar.rules[name]]) for name in rules]
    start = Node("choice", parts=references, weights=[1.0] * len(rules))
    for depth in RECURSIONS:
        unfolding = Unfolding(depth)
        try:
            network = _Network(unfolding.arcs(start))
        except TooLargeError:
            if unfolding.recursed:
                continue
            break
        if not network.moves[0] or not network.weigh():
            raise grammar.error(
                "no phrase can be said to its end. Give the rules words, weights above 0 and "
                "a way out of each recursion."
            )
        count = None if unfolding.was_cut else network.count()
        cut = depth if unfolding.was_cut else None
        return Language([p for p in network.points if p.words], network.likeliest(most), count, cut)
    raise grammar.error(
        f"the grammar unfolds to over {MOST_STATES:,} states or {MOST_RULES_DEEP} rules deep, "
        "which are the limits. Check one rule at a time with --rule."
    )


class _Network:
    def __init__(self, arcs: list[list[Arc]]) -> None:
        self.arcs, self.size = arcs, 0
        self.points: list[Point] = []
        self.members: list[list[int]] = []
        self.moves: list[dict[str, int]] = []
        self.endings: dict[int, float] = {}
        self._by_seeds: dict[frozenset[int], int] = {}
        self._by_states: dict[frozenset[int], int] = {}
        self._point(frozenset([START]), "")
        for point, states in zip(self.points, self.members, strict=True):  # both grow meanwhile
            targets = defaultdict(set)
            for word, _, target in (arc for state in states for arc in arcs[state] if arc[0]):
                targets[word].add(target)
            before = point.after[-200:]
            self.moves.append(
                {
                    w: self._point(frozenset(targets[w]), f"{before} {w}".strip())
                    for w in sorted(targets)
                }
            )

    def _point(self, seeds: frozenset[int], after: str) -> int:
        if seeds not in self._by_seeds:
            reached, waiting = set(seeds), list(seeds)
            for state in waiting:
                self.size += 1 + len(self.arcs[state])
                waiting += (fresh := {to for word, _, to in self.arcs[state] if not word} - reached)
                reached |= fresh
            if self.size > 2 * MOST_STATES:
                raise TooLargeError
            key = frozenset(s for s in reached if s == END or any(arc[0] for arc in self.arcs[s]))
            if key not in self._by_states:
                self._by_states[key] = len(self.points)
                self.points.append(Point(after))
                self.members.append(sorted(key))
            self._by_seeds[seeds] = self._by_states[key]
        return self._by_seeds[seeds]

    def weigh(self) -> bool:
        """How often a phrase takes each word at each point, by solving the Markov chain."""
        from scipy import sparse
        from scipy.sparse.linalg import splu

        nodes, numbers, steps = [(0, START)], {(0, START): 0}, []
        for number, (point, state) in enumerate(nodes):
            for word, probability, target in self.arcs[state]:
                node = (self.moves[point][word] if word else point, target)
                if numbers.setdefault(node, len(nodes)) == len(nodes):
                    nodes.append(node)
                steps.append((number, numbers[node], probability, word))
        sources, targets, probabilities, _ = zip(*steps, strict=True)
        chain = sparse.csc_array((probabilities, (sources, targets)), shape=(len(nodes),) * 2)
        solver = splu(sparse.eye_array(len(nodes), format="csc") * (1 + 1e-14) - chain)
        visits = solver.solve(np.eye(1, len(nodes))[0], "T").tolist()
        finishes = solver.solve(np.array([state == END for _, state in nodes], float)).tolist()
        for source, target, probability, word in steps:
            if word and (weight := visits[source] * probability * finishes[target]) > 1e-200:
                self.points[nodes[source][0]].words[word] += weight
        self.endings = {
            point: visits[number]
            for number, (point, state) in enumerate(nodes)
            if state == END and visits[number] > 1e-200
        }
        return bool(self.points[0].words)

    def count(self) -> int | None:
        """The number of different phrases, or None if there is a loop."""
        ways: dict[int, int] = {}
        graph = {point: moves.values() for point, moves in enumerate(self.moves)}
        try:
            for point in TopologicalSorter(graph).static_order():
                ways[point] = (END in self.members[point]) + sum(ways[to] for to in graph[point])
        except CycleError:
            return None
        return ways[0] - (END in self.members[0])

    def likeliest(self, most: int) -> dict[str, float]:
        """A beam search, which is exact since each start is ranked by its best ending."""
        options = self._options()
        beam: list[tuple[float, float, tuple[str, ...], int]] = [(0.0, 0.0, (), 0)]
        for _ in range(LONGEST_PHRASE + 1):
            longer = (
                (round(cost + best, 9), cost + step, words + (word,) * bool(word), target)
                for rank, (_, cost, words, point) in enumerate(beam, 1)
                for best, step, word, target in islice(options[point], (most + 1) // rank)
            )
            beam = heapq.nsmallest(most + 1, longer, key=lambda start: start[0])
        found = [(" ".join(words), cost) for _, cost, words, point in beam if words and point < 0]
        return {phrase: math.exp(-cost) for phrase, cost in found[:most]}

    def _options(self) -> list[list[tuple[float, float, str, int]]]:
        """For each point: the cost of a word's best ending, its own cost, and where it leads."""
        steps, sources = [], defaultdict(list)
        for number, point in enumerate(self.points):
            weights = point.words | ({"": self.endings[number]} if number in self.endings else {})
            total = sum(weights.values())
            moves = self.moves[number]
            steps.append(
                [(-math.log(weights[w] / total), w, moves.get(w, -1)) for w in sorted(weights)]
            )
            for cost, _, target in steps[-1]:
                sources[target].append((cost, number))
        rest, waiting = {}, [(0.0, -1)]
        while waiting:
            cost, target = heapq.heappop(waiting)
            if target not in rest:
                rest[target] = cost
                for step, source in sources[target]:
                    heapq.heappush(waiting, (cost + step, source))
        ranked = [
            sorted((c + rest[to], c, w, to) for c, w, to in own if to in rest) for own in steps
        ]
        return [*ranked, [(0.0, 0.0, "", -1)]]  # point -1 is a finished phrase
