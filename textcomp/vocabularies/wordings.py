"""A grammar's phrases as a list, each with what it can mean and where it is written."""

import random
from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import accumulate, permutations, product
from typing import NamedTuple, Self

import numpy as np

from textcomp.vocabularies.expansions import Origin
from textcomp.vocabularies.grammar import FOLLOWS, LEADS, Command
from textcomp.vocabularies.lists import WordList
from textcomp.vocabularies.meanings import Context, Meaning, Tags, can_hold
from textcomp.vocabularies.nfa import Automaton, Phrase
from textcomp.vocabularies.phonemizer import LONGEST

LONGEST_PHRASE = 40  # words
STEPS_A_PHRASE = 50  # a grammar with more ways to say each phrase is not listed
FEW_WORDINGS, IN_FOCUS = 40, 200  # of one command, up to which all are compared whole
_CHAINING = frozenset([LEADS, FOLLOWS])


class Sense(NamedTuple):
    """One meaning of a phrase, in the `context` in which it has it."""

    label: str
    context: Context
    command: int
    intent: str

    @classmethod
    def of(cls, meaning: Meaning, phrase: Phrase) -> "Sense":
        label, context = meaning.label or " ".join(phrase), meaning.context - _CHAINING
        return cls(label, context, meaning.command, meaning.intent if meaning.label else label)


Senses = tuple[Sense, ...]


@lru_cache(100_000)
def is_error(said: Senses, heard: Senses) -> bool | None:
    """Whether one phrase means something else than another. None if they are never both active."""
    verdict = None
    for a, b in product(said, heard):
        if _can_meet(a.context, b.context):
            both = a.context | b.context
            if a.label != b.label and _labels(said, both).isdisjoint(_labels(heard, both)):
                return True
            verdict = False
    return verdict


@lru_cache(100_000)
def _can_meet(a: Context, b: Context) -> bool:
    return can_hold(a | b)


def _labels(senses: Senses, context: Context) -> set[str]:
    return {sense.label for sense in senses if _can_meet(sense.context, context)}


def label_of(senses: Senses) -> str:
    return " or ".join(sorted({sense.label for sense in senses}))


def clashes(senses: Senses) -> bool:
    """Whether a phrase has two meanings between which no context decides."""
    return len({sense[:2] for sense in senses}) > len({sense.context for sense in senses})


@dataclass(frozen=True)
class Wordings(WordList):
    """Phrases of a grammar. One whose meanings clash has an entry for each."""

    senses: Sequence[Senses] = ()
    commands: Sequence[Command] = ()
    entries: Mapping[Phrase, range] = field(default_factory=dict)

    @classmethod
    def of(
        cls, automaton: Automaton, phrases: Iterable[tuple[Phrase, Senses, float]]
    ) -> "Wordings":
        """From each phrase with its senses and frequency."""
        texts: list[str] = []
        senses, frequencies, entries = [], [], {}
        for phrase, own, frequency in phrases:
            labels = dict.fromkeys(s.label for s in own) if own[1:] and clashes(own) else ()
            apart = [tuple(s for s in own if s.label == label) for label in labels] or [own]
            entries[phrase] = range(len(texts), len(texts) + len(apart))
            texts += [" ".join(phrase)] * len(apart)
            frequencies += [frequency / len(apart)] * len(apart)
            senses += apart
        intents = list(map(label_of, senses))
        grammar = automaton.grammar
        return cls(
            texts,
            np.array(frequencies, float),
            intents if intents != texts else None,
            file=grammar.path,
            language=grammar.language,
            senses=senses,
            commands=grammar.commands,
            entries=entries,
        )

    @property
    def has_contexts(self) -> bool:
        """Whether an entry's intent is not enough to tell which others are errors for it."""
        contexts = frozenset().union(*(sense.context for own in self.senses for sense in own))
        return not can_hold(contexts) or any(len({s[:2] for s in own}) > 1 for own in self.senses)

    def is_error(self, a: int, b: int) -> bool | None:
        if a != b and self.texts[a] == self.texts[b]:
            return clashes(self.senses[a] + self.senses[b]) or None
        return is_error(self.senses[a], self.senses[b])

    def meeting(self, a: int, b: int) -> Self:
        """Two entries, each with only the senses that it can have while the other is active."""
        senses = [
            tuple(s for s in own if _labels(other, s.context)) or own
            for own, other in permutations([self.senses[a], self.senses[b]])
        ]
        intents = self.intents and list(map(label_of, senses))
        return replace(self.take([a, b]), senses=senses, intents=intents)

    def take(self, entries: list[int]) -> Self:
        return replace(
            super().take(entries), senses=[self.senses[at] for at in entries], entries={}
        )

    def origin(self, entry: int, words: str = "") -> Origin:
        return self.commands[self.senses[entry][0].command].origin_of(words)


Path = tuple[int, Phrase, Tags, float]  # a state, with the words, tags and probability so far


def finished(
    automaton: Automaton, starts: list[Path], most: int, has_slots: bool = True
) -> list[Path] | None:
    """Every way to end some paths, unless that makes more than `most` phrases."""
    waiting, found, phrases = starts[::-1], [], set()
    for _ in range(most * STEPS_A_PHRASE):
        state, phrase, tags, share = waiting.pop()
        for word, ways in reversed(automaton.moves(state).items()):
            for (target, more), probability in ways.items():
                if not has_slots and automaton.has_slots(more):
                    continue
                if word:
                    waiting.append((target, (*phrase, word), tags + more, share * probability))
                elif phrase:
                    found.append((target, phrase, tags + more, share * probability))
                    phrases.add(phrase)
        if len(phrases) > most or len(phrase) > LONGEST_PHRASE:
            break
        if not waiting:
            return found
    return None


def all_commands(automaton: Automaton, most: int) -> Wordings | None:
    """Every phrase with its probability, unless there are more than `most`."""
    if not (paths := finished(automaton, [(automaton.start, (), (), 1.0)], most)):
        return None
    shares: dict[Phrase, dict[Sense, float]] = defaultdict(lambda: defaultdict(float))
    for _, phrase, tags, share in sorted(
        paths, key=lambda path: automaton.meaning(path[2]).command
    ):
        shares[phrase][Sense.of(automaton.meaning(tags), phrase)] += share
    return Wordings.of(automaton, ((p, tuple(own), sum(own.values())) for p, own in shares.items()))


def main_wordings(
    automaton: Automaton, focus: Collection[int] | None = None
) -> dict[Phrase, float]:
    """The phrases that stand for each command, or for those in `focus`, with their probabilities.

    They are all its phrases if those are few, or else those without slots, or else its shortest.
    """
    most = FEW_WORDINGS if focus is None or len(focus) > FEW_WORDINGS else IN_FOCUS
    starts: dict[int, list[Path]] = defaultdict(list)
    for word, ways in automaton.moves(automaton.start).items():
        for (target, tags), probability in ways.items():
            if word and (focus is None or automaton.meaning(tags).command in focus):
                starts[automaton.meaning(tags).command].append((target, (word,), tags, probability))
    found: dict[Phrase, float] = defaultdict(float)
    for command, paths in sorted(starts.items()):
        own = len(automaton.grammar.commands[command].tags) + 1
        slotless = [path for path in paths if not automaton.has_slots(path[2][own:])]
        if sum(automaton.extent(path[0]).paths for path in paths) <= most:
            chosen = finished(automaton, paths, most)
        elif 0 < sum(automaton.extent(path[0]).slotless for path in slotless) <= most:
            chosen = finished(automaton, slotless, most, has_slots=False)
        else:
            chosen = None
        for _, phrase, _, share in chosen or [_shortest(automaton, paths)]:
            if len(" ".join(phrase)) <= LONGEST:
                found[phrase] += share
    return found


def _shortest(automaton: Automaton, paths: list[Path]) -> Path:
    waiting, seen = list(paths), set()
    for state, phrase, tags, share in waiting:
        if "" in automaton.moves(state):
            break
        for word, ways in automaton.moves(state).items():
            for (target, _), probability in ways.items():
                if target not in seen:
                    seen.add(target)
                    waiting.append((target, (*phrase, word), tags, share * probability))
    return state, phrase, tags, share


def draw_phrases(automaton: Automaton, size: int, generator: random.Random) -> Iterator[Phrase]:
    """Phrases by their probabilities. Even steps at the start give each intent its share."""

    @cache
    def choices(state: int) -> tuple[list[tuple], list[float]]:
        moves = automaton.moves(state).items()
        ways = [(word, to, p) for word, own in moves for (to, _), p in own.items()]
        ways.sort(key=lambda way: automaton.groups[way[1]])
        return ways, list(accumulate(way[-1] for way in ways))

    for number in range(size):
        state, place = automaton.start, (number + generator.random()) / size
        words: list[str] = []
        while len(words) < LONGEST:
            ways, limits = choices(state)
            word, state, _ = ways[bisect(limits, place * limits[-1], hi=len(ways) - 1)]
            if not word:
                break
            words.append(word)
            place = generator.random()
        yield tuple(words)
