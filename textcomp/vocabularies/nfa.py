"""Unfolds a grammar into an automaton, with a word and its tags on each move."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from textcomp.phonetics.neighbours import ranges
from textcomp.ragged import offsets_of
from textcomp.vocabularies.expansions import Expansion, postorder
from textcomp.vocabularies.grammar import Grammar
from textcomp.vocabularies.meanings import Meaning, Tags

MOST_STATES = 600_000
MOST_STEPS = 20 * MOST_STATES  # arcs followed in joining them into words
MOST_RULES_DEEP = 500
RECURSIONS = (12, 8, 5, 3, 2, 1)  # how often a rule may nest in itself; the most that fits is used
NEGLIGIBLE = 1e-90  # ends a loop in which nothing is said
END = 0


Arc = tuple[str, float, int, Tags]  # its letters, probability, target and tags
Ways = tuple[tuple[int, Tags], ...]  # the states that some words lead to, with their tags
Phrase = tuple[str, ...]
Moves = dict[str, dict[tuple[int, Tags], float]]  # by word, where "" ends the phrase


class MoveTable(NamedTuple):
    """Moves as arrays. A state's are from `offsets[state]`, and `final` is its chance to end."""

    offsets: np.ndarray
    word: np.ndarray
    target: np.ndarray
    probability: np.ndarray
    final: np.ndarray

    def leaving(self, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each move from some states, after the place of its state."""
        return ranges(self.offsets[states], self.offsets[states + 1])


class Extent(NamedTuple):
    """How many paths lead from a state to the end, and how many of those fill no slot."""

    paths: float
    slotless: float


class Automaton:
    """A grammar as a nondeterministic automaton over words.

    Right recursion becomes a loop. Any other is followed `recursion` deep. Commands share states
    only within a group, whose members have the same tags: `groups` has that of each state. The
    commands in `focus` are grouped apart, and what needs one of the `unspoken` words is left out.
    Of the words that are put together from pieces to the same effect, `most_spellings` are kept.
    """

    def __init__(
        self,
        grammar: Grammar,
        focus: Collection[int] = (),
        unspoken: Collection[str] = (),
        may_be_empty: bool = False,
        most_spellings: int | None = None,
    ) -> None:
        self.grammar, self.focus, self._most_spellings = grammar, focus, most_spellings
        unfolding = self._unfold()
        self.start, self.groups = unfolding.start, unfolding.groups
        self.recursion = unfolding.depth if unfolding.was_cut else None
        self.arcs = _alive(unfolding.arcs, unspoken)
        self._is_shouted = "".join({arc[0] for arcs in self.arcs for arc in arcs}).isupper()
        self.meaning = cache(lambda tags: Meaning.of(tags, grammar.ignored))
        self._moves: dict[int, Moves] = {END: {"": {(END, ()): 1.0}}}
        self.parses: list[Ways] = [((self.start, ()),)]
        self._parse_numbers: dict[frozenset, int] = {}
        self._next_parses: list[dict[str, int]] = [{}]
        self._steps, self._extents = 0, {END: Extent(1, 1)}
        if not any(self.moves(self.start)) and not may_be_empty:
            raise grammar.error(
                f"no command can be said to its end. {grammar.omission}"
                if grammar.left_out
                else "no command can be said to its end. Give rules words, weights above 0 and a "
                "way out of each recursion."
            )

    def moves(self, state: int) -> Moves:
        """The words that can be said next: where each leads, with what tags, and how likely."""
        if state not in self._moves:
            self._moves[state] = self._join_into_words(state)
        return self._moves[state]

    def parse(self, words: Sequence[str]) -> int:
        """The place in `parses` of the ways to say a phrase. Synonyms have the same."""
        at, following = 0, self._next_parses
        for word in (*words, ""):
            at = following[at].get(word) or self._parse_on(at, word)
        return at

    def _parse_on(self, at: int, word: str) -> int:
        moves, before = self.moves, self.parses[at]
        ways = {(to, a + b): 0 for s, a in before for to, b in moves(s).get(word, ())}
        number = self._parse_numbers.setdefault(frozenset(ways), len(self.parses))
        if number == len(self.parses):
            self.parses.append(tuple(ways))
            self._next_parses.append({})
        return self._next_parses[at].setdefault(word, number)

    def targets(self, state: int) -> set[int]:
        return {target for ways in self.moves(state).values() for target, _ in ways}

    @cached_property
    def states(self) -> list[int]:
        """Those that lie between words, each after its targets unless they form a loop."""
        return list(postorder(self.start, self.targets))

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The words in order. The first is "", which ends a phrase."""
        words = sorted({""}.union(*map(self.moves, self.states)))
        return {word: number for number, word in enumerate(words)}

    def vocabulary(self) -> list[str]:
        return list(self.numbers)[1:]

    @cached_property
    def table(self) -> MoveTable:
        rows = (
            (state, self.numbers[word], target, probability)
            for state in sorted(self.states)
            for word, ways in self.moves(state).items()
            for (target, _), probability in ways.items()
        )
        moves, size = np.fromiter(rows, "i8,i8,i8,f8"), len(self.arcs)
        ends, said = moves[moves["f1"] == 0], moves[moves["f1"] > 0]
        offsets = offsets_of(np.bincount(said["f0"], minlength=size))
        word, target, probability = (said[name].copy() for name in ("f1", "f2", "f3"))
        return MoveTable(
            offsets, word, target, probability, np.bincount(ends["f0"], ends["f3"], size)
        )

    @property
    def sayable(self) -> set[int]:
        """The commands that have at least one phrase."""
        firsts = (tags for ways in self.moves(self.start).values() for _, tags in ways)
        return {self.meaning(tags).command for tags in firsts}

    def has_slots(self, tags: Tags) -> bool:
        return any(slot and slot.isprintable() for slot, _ in tags)

    def extent(self, first: int) -> Extent:
        endless = Extent(math.inf, math.inf)
        for state in (
            () if first in self._extents else postorder(first, self.targets, self._extents)
        ):
            ways = [way for own in self.moves(state).values() for way in own]
            after = [self._extents.get(target, endless) for target, _ in ways]
            bare = (
                each.slotless
                for each, way in zip(after, ways, strict=True)
                if not self.has_slots(way[1])
            )
            self._extents[state] = Extent(sum(each.paths for each in after), sum(bare))
        return self._extents[first]

    def too_large(self) -> Exception:
        return self.grammar.error(
            f"the grammar unfolds to over {MOST_STATES:,} states or {MOST_RULES_DEEP} rules deep, "
            "which are the limits. Check fewer files or slot values, or one --rule at a time."
        )

    def _unfold(self) -> "_Unfolding":
        for depth in RECURSIONS:
            unfolding = _Unfolding(self.grammar, self.focus, depth)
            if unfolding.finish():
                return unfolding
            if not unfolding.recursed:
                break
        raise self.too_large()

    def _join_into_words(self, first: int) -> Moves:
        moves: Moves = defaultdict(lambda: defaultdict(float))
        paths: dict[tuple[int, Tags, str], float] = {(first, (), ""): 1.0}
        joined: set[str] = set()
        while paths:
            longer: dict[tuple[int, Tags, str], float] = defaultdict(float)
            for (state, tags, letters), share in paths.items():
                self._steps += len(self.arcs[state])
                if state == END:
                    moves[""][END, tags] += share
                for text, probability, target, more in self.arcs[state]:
                    if text.endswith(" ") and (word := (letters + text).strip()):
                        word = word if word.islower() else self._spelling(word)
                        moves[word][target, tags + more] += share * probability
                        if letters:
                            joined.add(word)
                    elif share * probability > NEGLIGIBLE:
                        longer[target, tags + more, letters + text.strip()] += share * probability
            if self._steps > MOST_STEPS:
                raise self.too_large()
            paths = longer
        most = self._most_spellings
        return _thinned(dict(moves), joined, most) if most else dict(moves)

    def _spelling(self, word: str) -> str:
        """In lower case, unless its capitals may tell how it is said, as in USB."""
        return word.lower() if self._is_shouted or word[1:] == word[1:].lower() else word


def _thinned(moves: Moves, joined: set[str], most: int) -> Moves:
    """Of the `joined` words that have the same ways, the likeliest stand for all."""
    alike = defaultdict(list)
    for word in sorted(joined):
        alike[frozenset(moves[word])].append(word)
    for words in alike.values():
        shares = {word: sum(moves[word].values()) for word in words}
        kept = sorted(words, key=lambda word: (-round(shares[word], 12), len(word)))[:most]
        scale = sum(shares.values()) / sum(shares[word] for word in kept)
        ways = {word: moves.pop(word) for word in words}
        moves |= {word: {way: p * scale for way, p in ways[word].items()} for word in kept}
    return moves


class _Unfolding:
    """A state is an expansion with the state that follows it, so equal endings are shared."""

    def __init__(self, grammar: Grammar, focus: Collection[int], depth: int) -> None:
        self.commands, self.focus = grammar.commands, focus
        self.groups = [-1]  # for each state, the first command of its group
        self._ends: dict[object, int] = {}
        self.depth, self.recursed, self.was_cut = depth, False, False
        self.arcs: list[list[Arc]] = [[]]
        self._states: dict[tuple[Expansion, int], int] = {}
        self._waiting: list[tuple[int, Expansion, int, tuple[Expansion, ...]]] = []
        self._size = 0
        self.start = self._state(grammar.top, END, ())

    def finish(self) -> bool:
        """Whether the whole grammar unfolds within the limits."""
        while self._waiting:
            state, node, then, within = self._waiting.pop()
            self._size += len(node.parts)
            if self._size > 2 * MOST_STATES or len(within) > MOST_RULES_DEEP:
                return False
            self.arcs[state] = self._arcs_of(node, then, within)
        return len(self.arcs) <= MOST_STATES

    def _state(self, node: Expansion, then: int, within: tuple[Expansion, ...]) -> int:
        if (state := self._states.get((node, then))) is None:
            self._states[node, then] = state = self._add([], self.groups[then])
            self._waiting.append((state, node, then, within))
        return state

    def _add(self, arcs: list[Arc], group: int) -> int:
        self.arcs.append(arcs)
        self.groups.append(group)
        return len(self.arcs) - 1

    def _end(self, command: int) -> int:
        """Two spaces end a command: one ends its last word, and one keeps its group known."""
        group = (self.commands[command].tags or command, command in self.focus)
        if group not in self._ends:
            last = self._add([(" ", 1, END, ())], command)
            self._ends[group] = self._add([(" ", 1, last, ())], command)
        return self._ends[group]

    def _arcs_of(self, node: Expansion, then: int, within: tuple[Expansion, ...]) -> list[Arc]:
        if node.kind == "text":
            return [(node.text, 1, then, node.tags)]
        if node.kind == "sequence":
            for part in reversed(node.parts):
                then = self._state(part, then, within)
            return [("", 1, then, node.tags)]
        if node.kind == "choice":
            return [
                (part.text, weight, then, part.tags)
                if part.kind == "text"
                else ("", weight, self._state(part, then, within), ())
                for part, weight in zip(node.parts, node.weights, strict=True)
                if weight
            ]
        body = node.parts[0]
        if node.kind == "command":
            return [("", 1, self._state(body, self._end(int(node.text)), within), node.tags)]
        if node.kind == "repeat":
            again: list[Arc] = [("", 1, self._states[node, then], ()), ("", 1, then, ())]
            return [("", 1, self._state(body, self._add(again, self.groups[then]), within), ())]
        if (body, then) not in self._states:
            self.recursed |= body in within
            if within.count(body) >= self.depth:
                self.was_cut = True
                return []
        return [("", 1, self._state(body, then, (*within, body)), ())]


def _alive(arcs: list[list[Arc]], unspoken: Collection[str]) -> list[list[Arc]]:
    """The arcs from which `END` can be reached, with each state's weights as probabilities."""
    if unspoken:
        arcs = [[arc for arc in own if arc[0].strip() not in unspoken] for own in arcs]
    sources: list[list[int]] = [[] for _ in arcs]
    for state, own in enumerate(arcs):
        for _, _, target, _ in own:
            sources[target].append(state)
    alive = set(postorder(END, sources.__getitem__))
    kept = [[arc for arc in own if arc[2] in alive] for own in arcs]

    @cache
    def past_empty_arcs(state: int) -> int:
        while len(own := kept[state]) == 1 and not own[0][0] and not own[0][3]:
            state = own[0][2]
        return state

    totals = (sum([arc[1] for arc in own]) for own in kept)
    return [
        [(text, weight / total, past_empty_arcs(to), tags) for text, weight, to, tags in own]
        for own, total in zip(kept, totals, strict=True)
    ]
