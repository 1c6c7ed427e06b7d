"""The model of speech outside the grammar, and so the probability of a command.

A transcript that is no command as it stands has several explanations: the best command, a rival
command, a request like none of them, or a near miss, which is the best command with other words at
one of the places where the two differ. Each has log odds against the first, which are a weighted
sum of some evidence.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, pairwise

from rapidfuzz.distance import Indel

from textcomp.matching.candidates import Candidate
from textcomp.matching.decoding import Decoder, Heard, Step

LEAST_SURPRISE = 4.0  # a grammar of a few commands is as strict as one of about fifty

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

    def contradict(self) -> bool:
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
        return bool(is_told) or is_other_number or self.cues.contradict(heard, command)

    def explanations(self) -> list[Explanation]:
        share = self.best.share
        meant, heard = self.decoder.parser.keys_of(self.best.words), self.heard
        words = enumerate(zip(heard.keys, heard.edges, strict=False))
        new = [at for at, (key, edge) in words if key not in meant and edge not in heard.courtesies]
        fluency, kept = self.cues.fluency(heard.keys, new), set(meant) & set(heard.keys)
        other = {
            "least fluency": min(fluency, default=0),
            "fluency": sum(fluency) / 5,
            "cost": self.cost,
            "phones": sum(step.end - step.start for step in self.steps),
            "surprise": max(-sum(math.log(step.prior) for step in self.steps), LEAST_SURPRISE),
            "other letters": Indel.normalized_distance("".join(heard.keys), "".join(meant)),
            "only function words kept": bool(kept) and all(map(self.cues.is_function_word, kept)),
        }
        return [
            ("rival", {"log odds": math.log(max(1 - share, 1e-3) / share)}),
            ("other request", other),
            *(("near miss", self._evidence_at(place)) for place in self.places),
        ]

    def _evidence_at(self, place: list[Step]) -> dict[str, float]:
        heard, cues = self.heard, self.cues
        start, end, cost = place[0].start, place[-1].end, _cost(place)
        words = [step.word for step in place if step.word]
        got, meant = self._sides(place)
        forms = [next(iter(word.forms)) for word in words]
        new, lost = set(got.values()) - set(meant), set(meant) - set(got.values())
        fresh = [at for at, key in got.items() if key in new]
        sounds, said = heard.phones[start:end], sum(forms, ())
        spellings = (sounds, said) if cues.is_unspaced else ("".join(got.values()), "".join(meant))
        stressed = [
            phone
            for word, form in zip(words, forms, strict=True)
            for phone, stress in zip(form, word.stress(form), strict=True)
            if stress == 1
        ]
        return {
            "log cost": math.log1p(cost),
            "cost a phone": cost / (len(said) + len(sounds)),
            "least fluency": min(cues.fluency(heard.keys, fresh), default=0),
            "phones right": (len(heard.phones) - self._wrong) / 10,
            "one new word": len(new) == 1 and bool(lost),
            "new content": any(not cues.is_function_word(key) for key in new) and not lost,
            "log cost elsewhere": math.log1p(max(self.cost - cost, 0)),
            "other letters": Indel.normalized_distance(*spellings),
            "stressed vowels kept": sum(map(sounds.__contains__, stressed)) / max(len(stressed), 1),
            "at the end": end == len(heard.phones),
            "same stem": len(new) == 1 and any(_share_a_stem(key, lost) for key in new),
            "no word": any((w := heard.words[at]) and w.source == "generated" for at in fresh),
            "only function words": all(map(cues.is_function_word, new | lost)),
            "only function words lost": all(map(cues.is_function_word, lost)),
        }

    def _sides(self, place: list[Step]) -> tuple[dict[int, str], list[str]]:
        """The heard words by their places, and the command's."""
        start, end, spans = place[0].start, place[-1].end, enumerate(pairwise(self.heard.edges))
        got = {at: self.heard.keys[at] for at, (a, b) in spans if a < end and b > start}
        return got, self.decoder.parser.keys_of([step.word.text for step in place if step.word])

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


def probability(explanations: Sequence[Explanation], weights: Weights) -> float:
    """That of the best command, against the other explanations."""
    log_odds = (
        weights[kind]["bias"] + sum(weights[kind][name] * value for name, value in own.items())
        for kind, own in explanations
    )
    return 1 / (1 + sum(math.exp(min(each, 50)) for each in log_odds))


def _share_a_stem(word: str, others: Iterable[str]) -> bool:
    return any(word.startswith(other) or other.startswith(word) for other in others)


def _cost(steps: list[Step]) -> float:
    return max(-sum(math.log(step.likelihood) for step in steps), 0)
