"""Searches a grammar that is too large to list for phrases that sound alike."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from textcomp.phonetics.words import Form
from textcomp.vocabularies.network import START, Network, Phrase

MOST_EDITS = 4  # phones in which a rival may differ

Forms = Mapping[str, Sequence[Form]]  # of each word, the likeliest first
# Two phrases that sound alike so far: the point of each, and the phones that the first is ahead.
Race = tuple[int, int, Form]


class NearPhrases:
    """Finds the phrases that differ from one in a word or two that sound much the same."""

    def __init__(self, network: Network, forms: Forms) -> None:
        self.network, self.forms = network, forms
        self._stretches = cache(self._find_stretches)
        self._near = cache(self._find_near)
        self._phones, self._edits = cache(self._find_phones), cache(_edits)

    def of(self, phrase: Phrase) -> Iterator[Phrase]:
        """The nearest first."""
        found, point = [], START
        for at, word in enumerate([*phrase, ""]):
            for end in range(at, min(at + 2, len(phrase)) + 1):
                said, rest = phrase[at:end], phrase[end:]
                for length in (1,) if len(said) != 1 else (0, 1, 2):
                    for target, stretches in self._stretches(point, length).items():
                        if self.network.accepts(target, rest):
                            near = self._near(said, stretches)
                            found += [(edits, phrase[:at] + heard + rest) for edits, heard in near]
            point = self.network.moves(point)[word]
        nearest = dict.fromkeys(rival for _, rival in sorted(found))
        return (rival for rival in nearest if rival and rival != phrase)

    def _find_stretches(self, point: int, length: int) -> dict[int, frozenset[Phrase]]:
        """What can be said from a point in so many words, by where it leads."""
        if not length:
            return {point: frozenset([()])}
        found: dict[int, list[Phrase]] = defaultdict(list)
        for middle, starts in self._stretches(point, length - 1).items():
            for word, target in self.network.moves(middle).items():
                if word:
                    found[target] += [(*start, word) for start in starts]
        return {target: frozenset(stretches) for target, stretches in found.items()}

    def _find_near(self, said: Phrase, stretches: frozenset[Phrase]) -> list[tuple[int, Phrase]]:
        phones = self._phones(said)
        edits = ((self._edits(phones, self._phones(heard)), heard) for heard in stretches)
        return [pair for pair in edits if pair[0] <= MOST_EDITS]

    def _find_phones(self, words: Phrase) -> Form:
        return sum((self.forms[word][0] for word in words), ())


def _edits(a: Form, b: Form) -> int:
    """The Levenshtein distance, or any larger number if it is over `MOST_EDITS`."""
    if max(len(a), len(b)) - sum(phone in b for phone in a) > MOST_EDITS:
        return MOST_EDITS + 1
    row = list(range(len(b) + 1))
    for phone in a:
        above, row = row, [row[0] + 1]
        for at, other in enumerate(b):
            row.append(min(above[at] + (phone != other), above[at + 1] + 1, row[at] + 1))
    return row[-1]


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
        self._within = cache(self._find_within)
        self._endings: dict[Race, tuple[Phrase, Phrase] | None] = {}

    def pairs(self) -> Iterator[tuple[Phrase, Phrase]]:
        """A pair of phrases for each such place among the points that were explored."""
        shorter = {
            word: [pair for form in own for pair in self._within(form) if pair[0] != word]
            for word, own in self.forms.items()
        }
        for point in self.network.explored():
            moves = self.network.moves(point)
            for word in moves:
                for other, ahead in shorter.get(word, ()):
                    if other in moves and (
                        ends := self._finish((moves[word], moves[other], ahead))
                    ):
                        start = self.network.way_to(point)
                        yield (*start, word, *ends[0]), (*start, other, *ends[1])

    def _find_within(self, phones: Form) -> list[tuple[str, Form]]:
        """The words that these phones start with, each with the phones that are left."""
        cuts = range(1, len(phones) + 1)
        return [(w, phones[cut:]) for cut in cuts for w in self._by_form.get(phones[:cut], ())]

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
