"""The words, and pairs of words, that a word may be heard as."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Generic, TypeVar

import numpy as np

from textcomp.phonetics.models import Likelihoods
from textcomp.phonetics.neighbours import as_strings, near_pairs
from textcomp.phonetics.words import Form
from textcomp.vocabularies.nfa import Phrase

MOST_RIVALS = 200  # of one word
LEAST_ODDS = 2e-3  # of hearing one word for another, below which no command is sought for them
# Odds that only decide what is tried: of a word of so many phones going unheard, and of a split.
UNHEARD, SPLIT = {1: 0.03, 2: 0.01, 3: 0.002}, 0.05
LONGEST_SPLIT = 40  # phones

Unit = TypeVar("Unit")
Cause = tuple[Phrase, Phrase]  # up to two words that are said, and those that are heard instead
# By a stretch's first word, or "" if it is empty: the stretch, what it may be heard as, the odds.
Rivals = Mapping[str, list[tuple[Phrase, Phrase, float]]]


class Splitter(Generic[Unit]):
    """Finds two units, such as words or commands, that together sound much like some phones."""

    def __init__(self, forms: Iterable[tuple[Unit, Form]]) -> None:
        self._exact: dict[Form, list[Unit]] = defaultdict(list)
        self._shortened: dict[Form, list[Unit]] = defaultdict(list)
        for unit, form in forms:
            if len(form) <= LONGEST_SPLIT:
                self._exact[form].append(unit)
                for rest in _less_a_phone(form):
                    self._shortened[rest].append(unit)
        self._near = cache(self._find_near)

    def splits(self, form: Form) -> Iterator[tuple[Unit, Unit]]:
        """One of the two sounds just like its part, and the other is at most a phone off."""
        for cut in range(1, len(form) if len(form) <= LONGEST_SPLIT else 0):
            head, tail = form[:cut], form[cut:]
            for first in self._exact.get(head, ()):
                yield from ((first, second) for second in self._near(tail))
            for second in self._exact.get(tail, ()):
                yield from ((first, second) for first in self._near(head))

    def _find_near(self, form: Form) -> list[Unit]:
        rests = _less_a_phone(form)
        return list({unit: 0 for rest in rests for unit in self._shortened.get(rest, ())})


def _less_a_phone(form: Form) -> list[Form]:
    return [form, *(form[:at] + form[at + 1 :] for at in range(len(form)))]


def is_numeral(word: str) -> bool:
    return word.lstrip("-").replace(".", "").isdecimal()


class WordRivals:
    """The rivals among a model's words. Those of a word are worked out when they are asked for."""

    def __init__(self, model: Likelihoods) -> None:
        self.model, self._found = model, dict[str, list[tuple[Phrase, Phrase, float]]]()
        self._places = {word.text: at for at, word in enumerate(model.words)}
        self._numerals = list(filter(is_numeral, self._places))
        self._strings = as_strings([next(iter(word.forms)) for word in model.words])
        forms = [(w.text, form) for w in model.words if not is_numeral(w.text) for form in w.forms]
        splitter = Splitter(forms)
        self._others: dict[str, dict[tuple[Phrase, Phrase], float]] = defaultdict(dict)
        for word, form in forms:
            for two in splitter.splits(form):
                if word not in two:
                    self._others[word][(word,), two] = self._others[two[0]][two, (word,)] = SPLIT
            if odds := UNHEARD.get(len(form)):
                self._others[word][(word,), ()] = self._others[""][(), (word,)] = odds

    def of(self, words: Iterable[str]) -> Rivals:
        """A table that has these words at least."""
        fresh = [word for word in dict.fromkeys(["", *words]) if word not in self._found]
        for word in fresh:
            self._found[word] = [(*pair, odds) for pair, odds in self._others[word].items()]
        words, numerals = (
            [w for w in fresh if w and is_numeral(w) == kind] for kind in (False, True)
        )
        pairs = self._with_all(words) + self.between(words, self._numerals)
        for word, other, odds in pairs + self.between(numerals, list(self._places)):
            self._found[word].append(((word,), (other,), odds))
        return self._found

    def causes(self, words: Iterable[str]) -> list[Cause]:
        """The same without their odds."""
        return [rival[:2] for own in self.of(words).values() for rival in own]

    def _with_all(self, spoken: Sequence[str]) -> list[tuple[str, str, float]]:
        """Some words with their likeliest rivals among all that are no numerals."""
        words = [word for word in self.model.words if not is_numeral(word.text)]
        places = {word.text: at for at, word in enumerate(words)}

        def likeliest(rows: np.ndarray, block: np.ndarray) -> list[tuple[str, str, float]]:
            odds = block / block[rows, np.arange(len(rows))]
            least = np.sort(odds, axis=0)[-min(MOST_RIVALS, len(words))].clip(LEAST_ODDS)
            pairs = np.argwhere(odds >= least).tolist()
            return [
                (words[rows[v]].text, words[w].text, float(odds[w, v]))
                for w, v in pairs
                if rows[v] != w
            ]

        rows = np.array([places[word] for word in spoken])
        return list(chain(*self.model.of(words).blocks(likeliest, rows))) if spoken else []

    def between(
        self, spoken: Sequence[str], heard: Sequence[str], least: float = LEAST_ODDS
    ) -> list[tuple[str, str, float]]:
        """Each of some words with the near ones of some others, and the odds of hearing those."""
        sides = [np.array([self._places[w] for w in words], np.int64) for words in (spoken, heard)]
        said, got = ([self._strings[at] for at in side] for side in sides)
        rows, columns = near_pairs(said, got)
        odds = self.model.odds(sides[0][rows], sides[1][columns])
        found = zip(*(each[odds >= least].tolist() for each in (rows, columns, odds)), strict=True)
        return [(spoken[v], heard[w], each) for v, w, each in found if spoken[v] != heard[w]]
