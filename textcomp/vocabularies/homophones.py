"""Searches a grammar that is too large to list for phrases that sound the same."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial

from textcomp.phonetics.words import Form
from textcomp.vocabularies.dfa import Network
from textcomp.vocabularies.nfa import Phrase

Forms = Mapping[str, Sequence[Form]]  # of each word, the likeliest first
# Two phrases that sound alike so far: the point of each, and the phones that the first is ahead.
Race = tuple[int, int, Form]


class Homophones:
    """Finds every place at which two phrases part in words, yet go on to sound the same."""

    def __init__(self, network: Network, forms: Forms) -> None:
        self.network, self.forms = network, forms
        self._by_form: dict[Form, list[str]] = defaultdict(list)
        self._by_start: dict[Form, list[tuple[str, Form]]] = defaultdict(list)
        for word, own in forms.items():
            for form in own:
                self._by_form[form].append(word)
                for cut in range(1, len(form)):
                    self._by_start[form[:cut]].append((word, form[cut:]))
        self._within = cache(partial(_within, self._by_form))
        self._endings: dict[Race, tuple[Phrase, Phrase] | None] = {}

    def pairs(self, points: Iterable[int]) -> Iterator[tuple[Phrase, Phrase]]:
        """A pair of phrases for each such place at these points."""
        others = {  # the words that can stand for each, and the phones that it is then ahead
            word: [pair for form in own for pair in self._within(form) if pair[0] != word]
            for word, own in self.forms.items()
        }
        for point in points:
            moves = self.network.moves(point)
            for word in moves:
                for other, ahead in others.get(word, ()):
                    if other in moves and (
                        ends := self._finish((moves[word], moves[other], ahead))
                    ):
                        start = self.network.way_to(point)
                        yield (*start, word, *ends[0]), (*start, other, *ends[1])

    def _finish(self, first: Race) -> tuple[Phrase, Phrase] | None:
        """The shortest endings with which both phrases sound the same, if there are any."""
        if first not in self._endings:
            self._endings[first] = None
            waiting: list[tuple[Race, Phrase, Phrase, bool]] = [(first, (), (), False)]
            seen = {first}
            for race, leader, follower, is_swapped in waiting:
                if not race[2] and all("" in self.network.moves(point) for point in race[:2]):
                    self._endings[first] = (follower, leader) if is_swapped else (leader, follower)
                    break
                for step, led, followed, overtakes in self._steps(race):
                    if step not in seen:
                        seen.add(step)
                        said = (leader + led, follower + followed)
                        a, b = said[::-1] if overtakes else said
                        waiting.append((step, a, b, is_swapped != overtakes))
        return self._endings[first]

    def _steps(self, race: Race) -> Iterator[tuple[Race, Phrase, Phrase, bool]]:
        """The next race, the word that each phrase adds, and whether the second takes the lead."""
        first, second, ahead = race
        if not ahead:
            for word, target in self.network.moves(first).items():
                for form in self.forms.get(word, ()):
                    yield (target, second, form), (word,), (), False
            return
        moves = self.network.moves(second)
        for word, left in self._within(ahead):
            if word in moves:
                yield (first, moves[word], left), (), (word,), False
        for word, beyond in self._by_start.get(ahead, ()):
            if word in moves:
                yield (moves[word], first, beyond), (), (word,), True


def _within(words: Mapping[Form, list[str]], phones: Form) -> list[tuple[str, Form]]:
    """The words that these phones start with, each with the phones that are left."""
    cuts = range(1, len(phones) + 1)
    return [(word, phones[cut:]) for cut in cuts for word in words.get(phones[:cut], ())]
