"""Word networks: chains of words that branch where a text can be read in several ways."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textcomp.ragged import Ragged, offsets_of, row_places

START, JOIN, EMPTY, FIRST_WORD = range(4)  # the symbols of nodes that are no words, then words
SYMBOL, BACK, OTHER, WEIGHT, FLAGS = range(5)  # the columns of a node
USUAL = 1  # on the first branch of every alternation around it
FREE = 2  # every path passes it
OPTIONAL = 4  # correct even if it is left out
RARE = 8  # of a rare reading, which must not be matched with another rare one
STRICT = 16  # of a reading shorter than the usual one, which would hide errors if it had any

# Alternations are written with Unicode's noncharacters, which no text is meant to hold.
READINGS, CHOICES, OR, OR_RARELY, CLOSE, NEXT_SEGMENT = map(chr, range(0xFDD0, 0xFDD6))
OPERATOR = re.compile(f" ?([{READINGS}-{CLOSE}]) ?")

Node = list[int]


def either(usual: str, *others: str, rarely: Iterable[str] = ()) -> str:
    """An alternation of the readings of one text. It counts as many words as the usual one has."""
    branches = dict.fromkeys([usual, *others], OR)
    for way in rarely:
        branches.setdefault(way, OR_RARELY)
    rest = "".join(f" {operator} {way}" for way, operator in list(branches.items())[1:])
    return f"{READINGS} {usual}{rest} {CLOSE}" if rest else usual


@dataclass(frozen=True)
class Networks:
    """Each utterance's nodes from its START, as rows of a `table` that later networks extend.

    A node follows the one BACK places before it. A JOIN ends two branches, whose last nodes are
    BACK and OTHER places before it. The WEIGHTs along a path add up to its number of words.
    `segments` numbers the segment of each node.
    """

    table: np.ndarray
    nodes: np.ndarray
    offsets: np.ndarray
    segments: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def symbols(self) -> np.ndarray:
        return self.table[:, SYMBOL].copy()[self.nodes]

    def flagged(self, flag: int) -> np.ndarray:
        return (self.table[:, FLAGS] & flag != 0)[self.nodes]

    @cached_property
    def free(self) -> np.ndarray:
        """The nodes that every path passes."""
        return np.flatnonzero(self.flagged(FREE))

    @cached_property
    def usual(self) -> Ragged:
        """The nodes of the words of each utterance's usual reading."""
        places = np.flatnonzero(self.flagged(USUAL) & (self.symbols >= FIRST_WORD))
        return Ragged(places, places.searchsorted(self.offsets))

    def utterance_of(self, nodes: np.ndarray) -> np.ndarray:
        return self.offsets.searchsorted(nodes, "right") - 1

    def take(self, rows: np.ndarray) -> "Networks":
        places, lengths = row_places(self.offsets, rows), np.diff(self.offsets)[rows]
        return Networks(self.table, self.nodes[places], offsets_of(lengths), self.segments[places])


def chain(symbols: np.ndarray) -> np.ndarray:
    """The nodes of words that follow one another. An optional word's symbol is negated."""
    nodes = np.tile(np.array([0, 1, 0, 1, USUAL | FREE], np.int32), (len(symbols), 1))
    nodes[:, SYMBOL] = np.abs(symbols)
    nodes[symbols < 0, FLAGS] |= OPTIONAL
    return nodes


@dataclass
class _Alternation:
    """One that is still open: where it and its branch start, and where the branches before end."""

    kind: str
    start: int
    flags: int
    first: int
    end: int | None = None
    length: int = 0  # of the branch, in words of its usual reading
    usual_length: int = 0


def branched(parts: Sequence[str], symbols_of: Callable[[str], list[int]]) -> list[Node]:
    """The nodes of a text with alternations, given as stretches of text between operators."""
    nodes: list[Node] = []
    opened: list[_Alternation] = []
    last, flags, depth = -1, USUAL | FREE, 0  # `depth` counts the open READINGS
    for place, part in enumerate(parts):
        if not place % 2:
            for symbol in symbols_of(part):
                own = flags | OPTIONAL if symbol < 0 else flags
                nodes.append([abs(symbol), len(nodes) - last, 0, int(not depth), own])
                last = len(nodes) - 1
                if opened:
                    opened[-1].length += 1
        elif part in (READINGS, CHOICES):
            opened.append(_Alternation(part, last, flags, len(nodes)))
            flags, depth = flags & ~FREE, depth + (part == READINGS)
        elif opened:
            last = _end_branch(nodes, top := opened[-1], last)
            if part != CLOSE:
                top.end, top.first, top.length, last = last, len(nodes), 0, top.start
                flags = top.flags & ~(USUAL | FREE) | RARE * (part == OR_RARELY)
                continue
            opened.pop()
            flags, depth = top.flags, depth - (top.kind == READINGS)
            nodes[last][FLAGS] |= flags & FREE
            if top.kind == READINGS and not depth:
                nodes[last][WEIGHT] = top.usual_length
            if opened:
                opened[-1].length += top.usual_length
    return nodes


def _end_branch(nodes: list[Node], alternation: _Alternation, last: int) -> int:
    """Join a branch to those before it, and return the node at which they all end."""
    if alternation.first == len(nodes):
        nodes.append([EMPTY, len(nodes) - last, 0, 0, 0])
        last = len(nodes) - 1
    if alternation.end is None:
        alternation.usual_length = alternation.length
        return last
    if alternation.kind == READINGS and alternation.length < alternation.usual_length:
        for node in nodes[alternation.first :]:
            node[FLAGS] |= STRICT
    nodes.append([JOIN, len(nodes) - alternation.end, len(nodes) - last, 0, 0])
    return len(nodes) - 1
