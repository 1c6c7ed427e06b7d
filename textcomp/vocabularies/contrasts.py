"""Searches a whole grammar for the commands that differ only in words which sound alike."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from textcomp.vocabularies.dfa import Network
from textcomp.vocabularies.expansions import postorder
from textcomp.vocabularies.nfa import Phrase
from textcomp.vocabularies.rivals import Rivals, is_numeral

TRIES = 2  # pairs of phrases of the same intents that are found harmless before the rest are too

Cause = tuple[Phrase, Phrase]  # the words that are said, and those that are heard in their place
Position = tuple[int, int]  # the state of the spoken phrase, and the point of the heard one
Groups = tuple[int, frozenset[int]]  # those in which the spoken and the heard phrase end


@dataclass
class Contrast:
    """Two phrases that show a `cause`, and the `share` of utterances that they stand for."""

    cause: Cause
    spoken: Phrase
    heard: Phrase
    share: float = 0


class ContrastSearch:
    """At each point, tries every word with every rival, and follows both to a common ending."""

    def __init__(self, network: Network) -> None:
        self.network, self.automaton = network, network.automaton
        self._endings: dict[Position, dict[Groups, tuple[float, Phrase]]] = {}
        self._meeting: dict[tuple[int, int], bool] = {}
        self._steps = cache(self._find_steps)

    def contrasts(
        self,
        rivals: Rivals,
        starts: Mapping[int, Mapping[int, float]],
        matters: Callable[[Phrase, Phrase], object],
        groups: set[int] | None = None,
    ) -> list[Contrast]:
        """One for each cause and pair of groups for which it `matters`.

        `starts` has the points to search, each with how often its states are reached. With
        `groups`, only their phrases are spoken, and no two numerals are compared. Otherwise,
        they are compared where they first compete.
        """
        found: dict[tuple[Cause, Groups], Contrast] = {}
        harmless: Counter[tuple[Cause, Groups]] = Counter()
        commands, numerals = self.automaton.grammar.commands, set(filter(is_numeral, rivals))
        of_words = {
            word: [each for each in own if word not in numerals or not is_numeral("".join(each[1]))]
            for word, own in rivals.items()
        }
        compared: list[set[str]] = []  # sets of numerals, which many points have alike
        for point, states in starts.items():
            prefix, here = self.network.way_to(point), numerals & self.network.moves(point).keys()
            is_new = groups is None and not any(here <= others for others in compared)
            table = rivals if is_new else of_words
            for said, heard, ways, other in self._partings(point, states, table, groups):
                for ends, share, suffix in self._ways_on(ways, other):
                    if (key := ((said, heard), ends)) not in found:
                        if harmless[key] >= TRIES or (groups and ends[0] not in groups):
                            continue
                        pair = (prefix + said + suffix, prefix + heard + suffix)
                        if not all(pair) or not matters(*pair):
                            harmless[key] += bool(commands[ends[0]].tags)
                            continue
                        found[key] = Contrast(key[0], *pair)
                    found[key].share += share
                    if is_new and said and heard and here.issuperset(said + heard):
                        compared += [here] * (here not in compared[-1:])
                        break
        return list(found.values())

    def _ways_on(
        self, states: Mapping[int, float], other: int
    ) -> Iterator[tuple[Groups, float, Phrase]]:
        """The endings that some states have in common with a point, and how often each is said."""
        following, moves = self.network.moves(other).keys(), self.automaton.moves
        for state, visits in states.items():
            if not following.isdisjoint(moves(state).keys()):
                for ends, (share, suffix) in self._endings_of((state, other)).items():
                    yield ends, visits * share, suffix

    def _can_meet(self, first: tuple[int, int]) -> bool:
        """Whether two points may have an ending in common. In a loop, they are taken to."""
        if first not in self._meeting:
            nexts: dict[tuple[int, int], set[tuple[int, int]]] = {}

            def steps(points: tuple[int, int]) -> set[tuple[int, int]]:
                a, b = map(self.network.moves, points)
                shared = () if "" in a and "" in b else a.keys() & b.keys()
                nexts[points] = {(a[word], b[word]) for word in shared}
                return nexts[points]

            for points in postorder(first, steps, self._meeting):
                is_end = all("" in self.network.moves(point) for point in points)
                self._meeting[points] = is_end or any(
                    self._meeting.get(p, True) for p in nexts[points]
                )
        return self._meeting[first]

    def _partings(
        self, point: int, states: Mapping[int, float], rivals: Rivals, groups: set[int] | None
    ) -> Iterator[tuple[Phrase, Phrase, Mapping[int, float], int]]:
        """Each stretch and rival at a point, with the states and the point that they lead to."""
        moves, group_of = self.automaton.moves, self.automaton.groups
        after: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        for state, visits in states.items():
            for word, ways in moves(state).items():
                if word in rivals and word:
                    for (target, _), probability in ways.items():
                        if groups is None or group_of[target] in groups:
                            after[word][target] += visits * probability
        here = self.network.moves(point)
        meeting, follow = self._meeting, self.network.after
        for word, reached in [*after.items(), ("", states)]:
            for said, heard, _ in rivals.get(word, ()):
                if heard and heard[0] not in here:
                    continue
                own = here[word] if len(said) == 1 else follow(point, said)
                other = here[heard[0]] if len(heard) == 1 else follow(point, heard)
                if own < 0 or other < 0 or meeting.get((own, other)) is False:
                    continue
                if not self._can_meet((own, other)):
                    continue
                if not said[1:]:
                    yield said, heard, reached, other
                else:
                    further: dict[int, float] = defaultdict(float)
                    for state, visits in reached.items():
                        for (target, _), probability in moves(state).get(said[1], {}).items():
                            further[target] += visits * probability
                    yield said, heard, further, other

    def _endings_of(self, first: Position) -> dict[Groups, tuple[float, Phrase]]:
        """How likely the spoken phrase is to end as the heard one can, and the shortest way."""
        if first not in self._endings:
            order = list(postorder(first, self._steps, self._endings))
            size, has_loop = -1, False in list(map(self._combine, order))
            while has_loop and size != (size := sum(len(self._endings[p]) for p in order)):
                for position in order:
                    self._combine(position)
        return self._endings[first]

    def _combine(self, position: Position) -> bool:
        """Sum up the endings of the next positions, and say whether all of those were known."""
        (state, point), is_whole = position, True
        endings: dict[Groups, tuple[float, Phrase]] = {}
        if (last := self.automaton.moves(state).get("")) and (others := self.network.ends(point)):
            endings[self.automaton.groups[state], others] = (sum(last.values()), ())
        for following, (probability, word) in self._steps(position).items():
            is_whole &= following in self._endings
            for groups, (share, suffix) in self._endings.get(following, {}).items():
                total, shortest = endings.get(groups, (0, (word, *suffix)))
                is_shorter = len(suffix) + 1 < len(shortest)
                endings[groups] = (
                    total + probability * share,
                    (word, *suffix) if is_shorter else shortest,
                )
        self._endings[position] = endings
        return is_whole

    def _find_steps(self, position: Position) -> dict[Position, tuple[float, str]]:
        own, others = self.automaton.moves(position[0]), self.network.moves(position[1])
        steps: dict[Position, tuple[float, str]] = {}
        for word in own if len(own) < len(others) else others:
            if word in own and word in others and word:
                for (target, _), probability in own[word].items():
                    total, first = steps.get(following := (target, others[word]), (0, word))
                    steps[following] = (total + probability, first)
        return steps
