"""The commands of a large grammar as a list: a sample with its nearest rivals."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice

from textcomp.phonetics.words import Form
from textcomp.vocabularies.dfa import Network
from textcomp.vocabularies.nfa import Phrase
from textcomp.vocabularies.phonemizer import LONGEST
from textcomp.vocabularies.rivals import Forms, Homophones, NearPhrases
from textcomp.vocabularies.wordings import Wordings, draw_phrases, is_error, senses_of

RIVALS = 12  # for each phrase of a sample
RIVALS_TRIED = 60  # near phrases among which those of another meaning are sought
RARELY = 1e-9  # the frequency of a phrase that is judged without having been drawn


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


def sampled_commands(network: Network, forms: Forms, sampling: Sampling) -> Wordings:
    """Phrases drawn by their probabilities, then rivals and homophones of frequency 0."""
    automaton = network.automaton
    senses = cache(partial(senses_of, automaton))

    def differ(a: Phrase, b: Phrase) -> bool:
        return bool(is_error(senses(a), senses(b)))

    draws = draw_phrases(automaton, sampling.size, random.Random(sampling.seed))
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
    phrases = dict.fromkeys([*drawn, *rare, *rivals, *alike])
    return Wordings.of(automaton, ((p, senses(p), said.get(p, 0)) for p in phrases))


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
