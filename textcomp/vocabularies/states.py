"""Unfolds a grammar's rules into a network of states, with a word or nothing on each arc."""

from collections import defaultdict
from itertools import pairwise

from textcomp.vocabularies.jsgf import Node
from textcomp.vocabularies.lexicons import folded

MOST_STATES = 300_000
MOST_RULES_DEEP = 500
END, START = 0, 1

Arc = tuple[str, float, int]  # a word or "", its probability and the next state


class TooLargeError(Exception):
    """The network passed a limit."""


class Unfolding:
    """Right recursion becomes a loop. Any other is followed `depth` deep, and then `was_cut`."""

    def __init__(self, depth: int) -> None:
        self.depth, self.recursed, self.was_cut = depth, False, False
        self._arcs: list[list[Arc]] = [[], []]
        self._entries: dict[tuple[Node, int], int] = {}
        self._waiting: list[tuple[Node, int, int, tuple[Node, ...]]] = []
        self._size = 0

    def arcs(self, start: Node) -> list[list[Arc]]:
        """Each state's arcs, less those from which `END` cannot be reached."""
        self._waiting.append((start, START, END, ()))
        while self._waiting:
            self._expand(*self._waiting.pop())
        sources = defaultdict(list)
        for state, arcs in enumerate(self._arcs):
            for _, _, target in arcs:
                sources[target].append(state)
        alive, waiting = {END}, [END]
        for state in waiting:
            waiting += (fresh := set(sources[state]) - alive)
            alive |= fresh
        return [[arc for arc in arcs if arc[2] in alive] for arcs in self._arcs]

    def _expand(self, node: Node, here: int, then: int, within: tuple[Node, ...]) -> None:
        self._size += len(node.parts)
        if self._size > MOST_STATES or len(within) > MOST_RULES_DEEP:
            raise TooLargeError
        arcs = self._arcs[here]
        if node.kind == "word" or (node.kind == "sequence" and not node.parts):
            arcs.append((folded(node.text), 1, then))
        elif node.kind == "sequence":
            stops = [here, *(self._state() for _ in node.parts[1:]), then]
            for part, (first, last) in zip(node.parts, pairwise(stops), strict=True):
                self._waiting.append((part, first, last, within))
        elif node.kind == "choice":
            total = sum(node.weights)
            for part, weight in zip(node.parts, node.weights, strict=True):
                if weight and part.kind == "word":
                    arcs.append((folded(part.text), weight / total, then))
                elif weight:
                    arcs.append(("", weight / total, branch := self._state()))
                    self._waiting.append((part, branch, then, within))
        elif node.kind == "repeat":
            again = self._state()
            self._arcs[again] += [("", 0.5, here), ("", 0.5, then)]
            self._waiting.append((node.parts[0], here, again, within))
        else:
            self._enter(node.parts[0], here, then, within)

    def _enter(self, rule: Node, here: int, then: int, within: tuple[Node, ...]) -> None:
        if (rule, then) in self._entries:
            self._arcs[here].append(("", 1, self._entries[rule, then]))
        elif (depth := within.count(rule)) >= self.depth:
            self.was_cut = True
        else:
            self.recursed |= depth > 0
            self._entries[rule, then] = here
            self._waiting.append((rule, here, then, (*within, rule)))

    def _state(self) -> int:
        self._arcs.append([])
        return len(self._arcs) - 1
