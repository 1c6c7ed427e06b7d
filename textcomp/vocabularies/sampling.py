"""The commands of a grammar as a list: all of them, or a sample with its nearest rivals."""

import random
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, islice

import numpy as np

from textcomp.phonetics.words import Form
from textcomp.vocabularies.dfa import Network, Phrase
from textcomp.vocabularies.expansions import Tags, label_of
from textcomp.vocabularies.lists import WordList
from textcomp.vocabularies.nfa import Automaton
from textcomp.vocabularies.phonemizer import LONGEST
from textcomp.vocabularies.rivals import Forms, Homophones, NearPhrases

LONGEST_PHRASE = 40  # words
PARSES_A_PHRASE = 50  # a grammar with more ways to say each phrase is sampled, not listed
RIVALS = 12  # for each phrase of a sample
RIVALS_TRIED = 60  # near phrases among which those of another meaning are sought
RARELY = 1e-9  # the frequency of a phrase that is judged without having been drawn

Weights = dict[tuple[Phrase, str], float]  # by phrase and meaning


def all_commands(automaton: Automaton, most: int) -> WordList | None:
    """Every phrase with its probability, unless there are more than `most`."""
    weights: Weights = defaultdict(float)
    waiting: list[tuple[int, Phrase, Tags, float]] = [(automaton.start, (), (), 1.0)]
    for _ in range(most * PARSES_A_PHRASE):
        state, phrase, tags, share = waiting.pop()
        for word, ways in reversed(automaton.moves(state).items()):
            for (target, more), probability in ways.items():
                if word:
                    waiting.append((target, (*phrase, word), tags + more, share * probability))
                elif phrase:
                    weights[phrase, label_of(tags + more)] += share * probability
        if len(weights) > most or len(phrase) > LONGEST_PHRASE:
            break
        if not waiting:
            return _listed(automaton, weights)
    return None


@dataclass(frozen=True)
class Sampling:
    """How many phrases to draw, and what a gate needs beside them.

    `sounds` are those of new commands, whose rivals are wanted. With `seeks_worst`, phrases with
    minimal pairs are judged too, however rare.
    """

    size: int
    seed: int = 0
    sounds: Sequence[Form] = ()
    seeks_worst: bool = False


def sampled_commands(network: Network, forms: Forms, sampling: Sampling) -> WordList:
    """Phrases drawn by their probabilities, then rivals and homophones of frequency 0."""
    automaton = network.automaton
    label = cache(label_of)

    @cache
    def meanings(phrase: Phrase) -> list[str]:
        return sorted(set(map(label, automaton.tags_of(phrase))))

    def differ(a: Phrase, b: Phrase) -> bool:
        if not automaton.has_tags:
            return a != b
        own, other = ({m or phrase for m in meanings(phrase)} for phrase in (a, b))
        return own.isdisjoint(other)

    draws = _draw(automaton, sampling.size, random.Random(sampling.seed))
    if not (drawn := Counter(filter(_fits, draws))):
        raise automaton.grammar.error(f"its commands are over {LONGEST} characters. Shorten them.")
    network.explore()
    near, homophones = NearPhrases(network, forms), Homophones(network, forms)
    rare = _distinct(homophones.minimal_pairs(), differ) if sampling.seeks_worst else []
    said = dict.fromkeys(rare, RARELY) | drawn
    rivals: list[Phrase] = []
    for phrase in said:
        tried = filter(_fits, islice(near.of(phrase), RIVALS_TRIED))
        rivals += islice((rival for rival in tried if differ(phrase, rival)), RIVALS)
    alike = _distinct(homophones.pairs(), differ)
    for sound in sampling.sounds:
        alike += islice(filter(_fits, near.sounding_like(sound)), RIVALS_TRIED)
    weights: Weights = {}
    for phrase in [*drawn, *rare, *rivals, *alike]:
        own = meanings(phrase) if automaton.has_tags else [""]
        weights |= {(phrase, meaning): said.get(phrase, 0) / len(own) for meaning in own}
    return _listed(automaton, weights).as_sample({" ".join(phrase) for phrase in alike})


def _fits(phrase: Phrase) -> bool:
    return 0 < len(" ".join(phrase)) <= LONGEST


def _distinct(
    pairs: Iterable[tuple[Phrase, Phrase]], differ: Callable[[Phrase, Phrase], bool]
) -> list[Phrase]:
    """One pair of different meanings for each set of words in which pairs differ."""
    found: dict[frozenset[str], tuple[Phrase, Phrase]] = {}
    for a, b in pairs:
        if (
            (key := frozenset(a) ^ frozenset(b)) not in found
            and _fits(a)
            and _fits(b)
            and differ(a, b)
        ):
            found[key] = a, b
    return [phrase for pair in found.values() for phrase in pair]


def _draw(automaton: Automaton, size: int, generator: random.Random) -> Iterator[Phrase]:
    """The first word is drawn at even steps, so that each intent gets its share."""

    @cache
    def choices(state: int) -> tuple[list[tuple], list[float]]:
        moves = automaton.moves(state).items()
        ways = sorted((tags, word, to, p) for word, own in moves for (to, tags), p in own.items())
        return ways, list(accumulate(way[-1] for way in ways))

    for number in range(size):
        state, place = automaton.start, (number + generator.random()) / size
        words: list[str] = []
        while len(words) < LONGEST:
            ways, limits = choices(state)
            _, word, state, _ = ways[bisect(limits, place * limits[-1], hi=len(ways) - 1)]
            if not word:
                break
            words.append(word)
            place = generator.random()
        yield tuple(words)


def _listed(automaton: Automaton, weights: Weights) -> WordList:
    grammar, senses = automaton.grammar, dict[str, frozenset[str]]()
    if grammar.has_contexts:
        weights, senses = _one_meaning_each(weights)
    texts = [" ".join(phrase) for phrase, _ in weights]
    intents = [meaning or " ".join(phrase) for phrase, meaning in weights]
    frequencies = np.array(list(weights.values()))
    listed = WordList(texts, frequencies, intents if automaton.has_tags else None, senses=senses)
    return listed.from_file(grammar.path, grammar.language)


def _one_meaning_each(weights: Weights) -> tuple[Weights, dict[str, frozenset[str]]]:
    """A wording whose meaning depends on the context gets one label, with its senses."""
    meanings = defaultdict(list)
    for phrase, meaning in weights:
        meanings[phrase].append(meaning)
    plain = {own[0] for own in meanings.values() if len(own) == 1}
    kept, senses = {}, {}
    for phrase, own in meanings.items():
        shared = frozenset(plain.intersection(own) or own)
        label = " or ".join(sorted(shared))
        kept[phrase, label] = sum(weights[phrase, meaning] for meaning in own)
        if len(shared) > 1:
            senses[label] = shared
    return kept, senses
