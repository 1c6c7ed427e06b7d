"""Searches a grammar that is too large to list for phrases that sound alike."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from heapq import heappop, heappush
from itertools import combinations

from textcomp.phonetics.words import Form
from textcomp.vocabularies.dfa import START, Network
from textcomp.vocabularies.nfa import Phrase

MOST_EDITS = 4  # phones in which a rival may differ
PATHS_A_PLACE = 20  # ways to one point and one place in a sound that a search follows

Forms = Mapping[str, Sequence[Form]]  # of each word, the likeliest first
# Two phrases that sound alike so far: the point of each, and the phones that the first is ahead.
Race = tuple[int, int, Form]


class NearPhrases:
    """Finds the phrases that differ from one in a word or two that sound much the same."""

    def __init__(self, network: Network, forms: Forms) -> None:
        from rapidfuzz.distance import Levenshtein

        self.network, self.forms = network, forms
        self._stretches = cache(self._find_stretches)
        self._near = cache(self._find_near)
        self._phones = cache(self._find_phones)
        self._edits = partial(Levenshtein.distance, score_cutoff=MOST_EDITS)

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

    def sounding_like(self, sound: Form) -> Iterator[Phrase]:
        """The phrases near some phones, which need not be those of a phrase. The nearest first."""
        waiting: list[tuple[int, int, Phrase, int]] = [(0, len(sound), (), START)]
        visits: Counter[tuple[int, int]] = Counter()
        while waiting:
            edits, left, phrase, point = heappop(waiting)
            visits[point, left] += 1
            if visits[point, left] > PATHS_A_PLACE:
                continue
            moves, rest = self.network.moves(point), sound[len(sound) - left :]
            if not left and "" in moves:
                yield phrase
            for word, target in moves.items():
                for form in self.forms.get(word, ()):
                    spare = MOST_EDITS - edits
                    for taken in range(max(len(form) - spare, 0), min(len(form) + spare, left) + 1):
                        if (more := self._edits(form, rest[:taken])) <= spare:
                            heappush(waiting, (edits + more, left - taken, (*phrase, word), target))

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
        return self._parting_at(
            {
                word: [pair for form in own for pair in self._within(form) if pair[0] != word]
                for word, own in self.forms.items()
            }
        )

    def minimal_pairs(self) -> Iterator[tuple[Phrase, Phrase]]:
        """The same for phrases that part in words which are alike but for a phone of each."""
        by_rest: dict[Form, set[str]] = defaultdict(set)
        for word, own in self.forms.items():
            for form in own:
                for at in range(len(form) + 1):
                    by_rest[form[:at] + form[at + 1 :]].add(word)
        others: dict[str, list[tuple[str, Form]]] = defaultdict(list)
        pairs = {pair for words in by_rest.values() for pair in combinations(sorted(words), 2)}
        for word, other in sorted(pairs):
            others[word].append((other, ()))
        return self._parting_at(others)

    def _parting_at(
        self, others: Mapping[str, Sequence[tuple[str, Form]]]
    ) -> Iterator[tuple[Phrase, Phrase]]:
        """`others` has the words that can stand for each, and the phones that it is then ahead."""
        for point in self.network.explored():
            moves = self.network.moves(point)
            for word in moves:
                for other, ahead in others.get(word, ()):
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
