"""The model of speech outside the grammar, and so the probability of a command.

A transcript that is no command as it stands has several explanations: the best command, a rival
command, a command garbled beyond recognition, a request like none of them, or a near miss, which
is the best command with other words at one of the places where the two differ. Each has log odds
against the first, which are a weighted sum of some evidence.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import filterfalse, groupby, pairwise, product

from rapidfuzz.distance import Indel, Levenshtein

from textcomp.matching.candidates import Candidate
from textcomp.matching.decoder import Decoder, Heard, Step
from textcomp.phonetics.costs import is_vowel

LEAST_SURPRISE = 4.0  # a grammar of a few commands is as strict as one of about fifty
NO_COMMAND = ("other request", "near miss")  # their odds are for as much other speech as commands

Explanation = tuple[str, dict[str, float]]  # its kind, and the evidence for it
Weights = Mapping[str, Mapping[str, float]]


class Differences:
    """The `places` at which a transcript does not sound like a command."""

    def __init__(self, decoder: Decoder, heard: Heard, best: Candidate) -> None:
        self.decoder, self.cues, self.heard, self.best = decoder, decoder.cues, heard, best
        steps = decoder.steps(best)
        self.steps = [step for step in steps if step.word or step.start not in heard.courtesies]
        runs = groupby(self.steps, self._is_right)
        self.places = [list(own) for is_right, own in runs if not is_right]
        self.cost = sum(map(_cost, self.places))
        self._wrong = sum(place[-1].end - place[0].start for place in self.places)

    @cached_property
    def is_contradicted(self) -> bool:
        """Whether the transcript denies the command, asks or tells of it, or has another number."""
        heard = " ".join(self.heard.keys)
        command = " ".join(self.decoder.parser.keys_of(self.best.words))
        is_told = (
            self.places
            and self.places[0][0].start == 0
            and not any(step.start == step.end for step in self.places[0])
            and self.cues.statement.match(heard)
            and not self.cues.statement.match(command)
        )
        is_other_number = any(map(self._changes_a_number, self.places))
        may_deny = not self.cues.knows_negations and any(map(self._adds_something, self.places))
        return bool(is_told) or is_other_number or may_deny or self.cues.contradict(heard, command)

    def explanations(self) -> list[Explanation]:
        share, heard, cues = self.best.share, self.heard, self.cues
        meant = self.decoder.parser.keys_of(self.best.words)
        distance = {
            "cost": self.cost,
            "phones": sum(step.end - step.start for step in self.steps),
            "surprise": max(-sum(math.log(step.prior) for step in self.steps), LEAST_SURPRISE),
            "other letters": Indel.normalized_distance("".join(heard.keys), "".join(meant)),
        }
        wording = {
            "cohesion": cues.cohesion(heard.keys) / 5,
            "function words kept": sum(map(cues.is_function_word, set(meant) & set(heard.keys))),
        }
        return [
            ("rival", {"log odds": math.log(max(1 - share, 1e-3) / share)}),
            ("garbled", distance),
            ("other request", distance | wording),
            *(("near miss", self._sounds_at(at) | self._words_at(at)) for at in self.places),
        ]

    def _sounds_at(self, place: list[Step]) -> dict[str, float]:
        cost, sounds = _cost(place), self.heard.phones[place[0].start : place[-1].end]
        said = sum((next(iter(step.word.forms)) for step in place if step.word), ())
        got, meant = self._sides(place)
        letters = "".join(got.values()), "".join(meant)
        vowels = (list(filter(is_vowel, form)) for form in (sounds, said))
        return {
            "log cost": math.log1p(cost),
            "cost a phone": cost / (len(said) + len(sounds)),
            "log cost elsewhere": math.log1p(max(self.cost - cost, 0)),
            "phones right": (len(self.heard.phones) - self._wrong) / 10,
            "other letters": Indel.normalized_distance(
                *((sounds, said) if self.cues.is_unspaced else letters)
            ),
            "other onset": sounds[:1] != said[:1],
            "other length": abs(len(sounds) - len(said)) / 3,
            "other vowels": Levenshtein.normalized_distance(*vowels),
        }

    def _words_at(self, place: list[Step]) -> dict[str, float]:
        heard, cues = self.heard, self.cues
        got, meant = self._sides(place)
        new, lost = set(got.values()) - set(meant), set(meant) - set(got.values())
        fresh = [at for at, key in got.items() if key in new]
        content, lost_content = (set(filterfalse(cues.is_function_word, k)) for k in (new, lost))
        return {
            "least fluency": min(cues.fluency(heard.keys, fresh), default=0),
            "one new word": len(new) == 1 and bool(lost),
            "content added": bool(content) and not lost,
            "content swapped": len(content) == 1 and bool(lost_content),
            "content missing": bool(lost_content) and not got,
            "the only place": len(self.places) == 1,
            "same stem": len(new) == 1 and any(_share_a_stem(key, lost) for key in new),
            "no word": any(cues.is_no_word(heard.words[at]) for at in fresh),
            "a new function word": new != content,
            "only function words": not (content or lost_content),
        }

    def _sides(self, place: list[Step]) -> tuple[dict[int, str], list[str]]:
        """The heard words by their places, and the command's."""
        start, end, spans = place[0].start, place[-1].end, enumerate(pairwise(self.heard.edges))
        got = {at: self.heard.keys[at] for at, (a, b) in spans if a < end and b > start}
        return got, self.decoder.parser.keys_of([step.word.text for step in place if step.word])

    def _adds_something(self, place: list[Step]) -> bool:
        """A word or an affix, either of which may be a negation."""
        got, meant = self._sides(place)
        pairs = product(got.values(), meant)
        return len(got) > len(meant) or any(b in a and len(a) > len(b) + 1 for a, b in pairs)

    def _changes_a_number(self, place: list[Step]) -> bool:
        """As in seventy for seventeen, or twenty five for twenty."""
        at, numbers = self.steps.index(place[0]), self.decoder.numbers
        got, meant = self._sides(place)
        around = self._sides(self.steps[max(at - 1, 0) : at + len(place) + 1])[1]
        is_added = bool(numbers.intersection(got.values()) - set(meant))
        is_dropped = not got and not numbers.isdisjoint(meant)
        return (is_added and not numbers.isdisjoint(around)) or is_dropped

    def _is_right(self, step: Step) -> bool:
        return step.word is not None and self.heard.phones[step.start : step.end] in step.word.forms


def odds_against(explanations: Sequence[Explanation], weights: Weights, other_odds: float) -> float:
    """Against the best command, where `other_odds` utterances are no command for one that is."""
    odds = 0.0
    for kind, own in explanations:
        log_odds = weights[kind]["bias"] + sum(weights[kind][name] * own[name] for name in own)
        odds += math.exp(min(log_odds, 50)) * (other_odds if kind in NO_COMMAND else 1)
    return odds


def _share_a_stem(word: str, others: Iterable[str]) -> bool:
    return any(word.startswith(other) or other.startswith(word) for other in others)


def _cost(steps: list[Step]) -> float:
    return max(-sum(math.log(step.likelihood) for step in steps), 0)
