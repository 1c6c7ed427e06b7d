"""What a new version of a command set confuses that its baseline did not."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from textcomp.vocabularies.causes import (
    Sides,
    cause_of,
    change_of,
    differences,
    is_numeric,
    own_words,
)
from textcomp.vocabularies.contrasts import contrasts
from textcomp.vocabularies.expansions import Origin
from textcomp.vocabularies.grammar import Grammar
from textcomp.vocabularies.lineups import Lineup, Phrasebook, Selection
from textcomp.vocabularies.nfa import Phrase
from textcomp.vocabularies.wordings import label_of, main_wordings

LEAST_TRACED = 1e-3  # the probability of a confusion whose cause is sought in the baseline


@dataclass
class Confusion:
    """One phrase heard as another of a different meaning, with its probability `before`."""

    spoken: Phrase
    heard: Phrase
    labels: Sides
    probability: float
    cost: float
    is_inseparable: bool
    before: float = 0.0
    is_new_heard: bool = False

    @property
    def texts(self) -> Sides:
        return " ".join(self.spoken), " ".join(self.heard)

    @property
    def equation(self) -> str:
        """Both phrases, the older first."""
        return " = ".join(self.texts[:: 1 if self.is_new_heard else -1])


class Risk(NamedTuple):
    """A command's `total` risk, how much it has `gained`, and its new confusions, worst first."""

    total: float
    gained: float
    confusions: list[Confusion]

    def passes(self, limit: float) -> bool:
        """A risk above the limit fails if at least half the limit is new."""
        is_clear = self.total <= limit or self.gained < limit / 2
        return is_clear and not any(each.is_inseparable for each in self.confusions)


def changed(grammar: Grammar, other: Grammar) -> set[int]:
    """The commands of one grammar that the other does not have in just that form."""
    known = set(other.fingerprints)
    return {at for at, mark in enumerate(grammar.fingerprints) if mark not in known}


class Changes:
    """Judges the commands in the focus of `new` against an `old` grammar.

    `select` makes a baseline's selection, and `confusions` scores a line-up.
    """

    def __init__(
        self,
        new: Selection,
        old: Phrasebook,
        select: Callable[[Phrasebook], Selection],
        confusions: Callable[[Lineup], list[Confusion]],
    ) -> None:
        self.new, self.old, self._select, self._confusions = new, old, select, confusions
        old.chains = new.book.chains

    def risks(self, limit: float) -> list[Risk]:
        """The risks of the commands that have a new confusion."""
        found = self._confusions(_around(self.new, self.old))
        fresh = [each for each in found if not self.old.differ(each.spoken, each.heard)]
        fresh = self._of_new_causes([each for each in fresh if not self._is_number(each)])
        totals = _sums(found)
        by_command = defaultdict(list)
        for each in sorted(fresh, key=lambda each: -each.probability * each.cost):
            each.is_new_heard = not self.old.parsed(each.heard)
            by_command[each.spoken, each.labels[0]].append(each)
        risks = {key: Risk(totals[key], _sums(own)[key], own) for key, own in by_command.items()}
        if not all(risk.passes(limit) for risk in risks.values()) and self._has_lost_wordings():
            return self._less_what_is_gone(risks)
        return list(risks.values())

    def origin(self, confusion: Confusion) -> Origin:
        """Where the words are written that brought a confusion in."""
        commands, focus = self.new.automaton.grammar.commands, self.new.automaton.focus
        said, got = confusion.texts
        sides = [(confusion.spoken, own_words(said, got)), (confusion.heard, own_words(got, said))]
        parts = [
            (part, words)
            for phrase, words in sides
            for part in ([phrase] if self.new.book.parsed(phrase) else self.new.book.chains[phrase])
        ]
        *_, command, words = max(
            (s.command in focus, not self.old.parsed(part), bool(words), -at, s.command, words)
            for at, (part, words) in enumerate(parts)
            for s in self.new.book.parsed(part)
        )
        return commands[command].origin_of(words)

    def _is_number(self, confusion: Confusion) -> bool:
        """Whether only a number changes, within one command."""
        phrases = confusion.spoken, confusion.heard
        said, got = ({sense.intent for sense in self.new.book.senses(p)} for p in phrases)
        language = self.new.phonemizer.language
        return said == got and is_numeric(cause_of(*confusion.texts), language)

    def _of_new_causes(self, confusions: list[Confusion]) -> list[Confusion]:
        """Without those whose words made the same change of meaning in the baseline."""
        causes = {
            (tuple(said.split()), tuple(got.split()))
            for each in confusions
            if each.probability >= LEAST_TRACED
            for said, got in differences(*each.texts)
        }
        network, known = self.old.network, set()
        words = set(self.old.automaton.numbers if causes else ())
        traced = [(a, b) for a, b in sorted(causes) if not a[2:] and a != b and words >= {*a, *b}]
        for each in contrasts(network, traced, network.nodes, self.old.differ) if traced else ():
            labels = (label_of(self.old.senses(phrase)) for phrase in (each.spoken, each.heard))
            known.add((tuple(map(" ".join, each.cause)), change_of(*labels)))
        return [
            each
            for each in confusions
            if known.isdisjoint((at, change_of(*each.labels)) for at in differences(*each.texts))
        ]

    def _has_lost_wordings(self) -> bool:
        old, book = self.old.automaton, self.new.book
        has_lost_words = not set(old.vocabulary()) <= set(book.automaton.vocabulary())
        return has_lost_words or not all(map(book.parsed, main_wordings(old, old.focus)))

    def _less_what_is_gone(self, risks: dict[tuple[Phrase, str], Risk]) -> list[Risk]:
        """A wording that replaces another has gained only the risk that the old one lacked."""
        book = self.new.book
        found = self._confusions(_around(self._select(self.old), book))
        gone = [each for each in found if not book.differ(each.spoken, each.heard)]
        lost, before = defaultdict[str, float](float), defaultdict[Sides, float](float)
        for (_, label), total in _sums(gone).items():
            lost[label] = max(lost[label], total)
        for each in gone:
            before[each.labels] = max(before[each.labels], each.probability)
        for risk in risks.values():
            for each in risk.confusions:
                each.before = before[each.labels]
        return [risk._replace(gained=risk.gained - lost[key[1]]) for key, risk in risks.items()]


def _around(selection: Selection, other: Phrasebook) -> Lineup:
    """What lies around the phrases and confusions that another grammar does not have."""
    own = selection.book
    return selection.around(
        lambda phrase: {s[:2] for s in own.senses(phrase)} != {s[:2] for s in other.parsed(phrase)},
        lambda spoken, heard: own.differ(spoken, heard) and not other.differ(spoken, heard),
    )


def _sums(confusions: Iterable[Confusion]) -> dict[tuple[Phrase, str], float]:
    sums: dict[tuple[Phrase, str], float] = defaultdict(float)
    for each in confusions:
        sums[each.spoken, each.labels[0]] += each.probability * each.cost
    return sums
