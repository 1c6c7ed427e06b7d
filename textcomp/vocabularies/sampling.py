"""The commands of a grammar as a list: all of them, or a sample with its nearest rivals."""

import random
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import accumulate, islice

import numpy as np

from textcomp.errors import some
from textcomp.records import Notes
from textcomp.vocabularies.expansions import Tags, label_of
from textcomp.vocabularies.lists import WordList
from textcomp.vocabularies.network import Network, Phrase
from textcomp.vocabularies.phonemizer import LONGEST
from textcomp.vocabularies.rivals import Forms, Homophones, NearPhrases
from textcomp.vocabularies.states import Automaton

LONGEST_PHRASE = 40  # words
PARSES_A_PHRASE = 50  # a grammar with more ways to say each phrase is sampled, not listed
RIVALS = 12  # for each phrase of a sample
RIVALS_TRIED = 60  # near phrases among which those of another meaning are sought

Weights = dict[tuple[Phrase, str], float]  # by phrase and meaning


def all_commands(automaton: Automaton, most: int, notes: Notes) -> WordList | None:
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
            return _listed(automaton, weights, notes)
    return None


def sampled_commands(
    network: Network, forms: Forms, size: int, seed: int, notes: Notes
) -> WordList:
    """Phrases drawn by their probabilities, then rivals and homophones of frequency 0."""
    automaton = network.automaton

    @cache
    def meanings(phrase: Phrase) -> list[str]:
        return sorted(set(map(label_of, automaton.tags_of(phrase))))

    def differ(a: Phrase, b: Phrase) -> bool:
        return {m or a for m in meanings(a)}.isdisjoint(m or b for m in meanings(b))

    drawn = Counter(filter(_fits, _draw(automaton, size, random.Random(seed))))
    if not drawn:
        raise automaton.grammar.error(f"its commands are over {LONGEST} characters. Shorten them.")
    near = NearPhrases(network, forms)
    rivals: list[Phrase] = []
    for phrase in drawn:
        tried = filter(_fits, islice(near.of(phrase), RIVALS_TRIED))
        rivals += islice((rival for rival in tried if differ(phrase, rival)), RIVALS)
    if not network.explore():
        notes.add(
            "The set is so large that only the starts of commands were searched for homophones."
        )
    alike = _distinct(Homophones(network, forms).pairs(), differ)
    weights = {
        (phrase, meaning): drawn[phrase] / len(meanings(phrase))
        for phrase in [*drawn, *rivals, *alike]
        for meaning in meanings(phrase)
    }
    listed = _listed(automaton, weights, notes)
    return listed.as_sample({" ".join(phrase) for phrase in alike})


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


def _listed(automaton: Automaton, weights: Weights, notes: Notes) -> WordList:
    grammar = automaton.grammar
    if grammar.has_contexts:
        weights = _one_meaning_each(weights, notes)
    texts = [" ".join(phrase) for phrase, _ in weights]
    intents = [meaning or " ".join(phrase) for phrase, meaning in weights]
    frequencies = np.array(list(weights.values()))
    listed = WordList(texts, frequencies, intents if automaton.has_tags else None)
    return listed.from_file(grammar.path, grammar.language)


def _one_meaning_each(weights: Weights, notes: Notes) -> Weights:
    """A wording whose meaning depends on the context must not clash with the others of each."""
    meanings = defaultdict(list)
    for phrase, meaning in weights:
        meanings[phrase].append(meaning)
    plain = {own[0] for own in meanings.values() if len(own) == 1}
    kept, left_out = {}, []
    for phrase, own in meanings.items():
        if len(shared := plain.intersection(own)) > 1:
            left_out.append(" ".join(phrase))
        else:
            label = " or ".join(sorted(shared or own))
            kept[phrase, label] = sum(weights[phrase, meaning] for meaning in own)
    if left_out:
        named = some(map(repr, sorted(left_out, key=len)), 3)
        notes.add(f"Left out, since only the context decides what they mean: {named}.")
    return kept
