"""Line-ups: the phrases of a grammar that are compared, and which of them with which."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import chain

import numpy as np

from textcomp.phonetics.models import Likelihoods
from textcomp.phonetics.neighbours import as_strings, near_pairs, ranges
from textcomp.phonetics.prediction import COMPLETE_UP_TO
from textcomp.phonetics.words import Form, Word, in_sequence
from textcomp.vocabularies.contrasts import Contrast, contrasts
from textcomp.vocabularies.dfa import START, Network, Nodes
from textcomp.vocabularies.grammar import FOLLOWS, LEADS
from textcomp.vocabularies.homophones import Homophones
from textcomp.vocabularies.lists import WordList
from textcomp.vocabularies.meanings import CONDITION, can_hold
from textcomp.vocabularies.nfa import Phrase
from textcomp.vocabularies.phonemizer import LONGEST, Phonemizer
from textcomp.vocabularies.rivals import Cause, Splitter, WordRivals
from textcomp.vocabularies.wordings import (
    Sense,
    Senses,
    Wordings,
    clashes,
    draw_phrases,
    is_error,
    main_wordings,
)

RIVALS = 12  # of one phrase, found by changing a word of it
LEAST_ODDS, CLEAR_ODDS = 3e-3, 0.03  # of such a rival; the second is for an example of a contrast
FORMS_OF_A_RIVAL = 3  # pronunciations of a phrase that is only one of very many
RARELY = 1e-100  # the frequency of a phrase that is judged although it is hardly ever said

Pair = tuple[Phrase, Phrase]


@dataclass(frozen=True)
class Lineup:
    """Commands with their pronunciations. Those of frequency 0 are only rivals of the others.

    Only the `pairs` of entries are compared, or without any, all. `shares` has the share of all
    utterances that a pair stands for, where that is more than its spoken entry's own.
    """

    listed: WordList
    words: list[Word]
    pairs: tuple[np.ndarray, np.ndarray] | None = None
    shares: Mapping[tuple[int, int], float] = field(default_factory=dict)


class Phrasebook:
    """What the phrases of a grammar mean, and so do two of its commands in a chain."""

    def __init__(self, network: Network) -> None:
        self.network, self.automaton = network, network.automaton
        self.chains: dict[Phrase, Pair] = {}
        self._senses: dict[int, Senses] = {}  # by the number of their parse

    def parsed(self, phrase: Phrase) -> Senses:
        """What a phrase can mean. One that is not in the grammar has no senses."""
        if (senses := self._senses.get(parse := self.automaton.parse(phrase))) is None:
            meanings = [self.automaton.meaning(tags) for _, tags in self.automaton.parses[parse]]
            senses = tuple({Sense.of(meaning, phrase): 0 for meaning in meanings})
            if all(meaning.label for meaning in meanings):  # or else it means its own words
                self._senses[parse] = senses
        return senses

    def senses(self, phrase: Phrase) -> Senses:
        if (own := self.parsed(phrase)) or phrase not in self.chains:
            return own
        first, second = self.chains[phrase]
        senses = (
            Sense(
                f"{a.label}; {b.label}", a.context | b.context, a.command, f"{a.intent}; {b.intent}"
            )
            for a in self.chaining(first, LEADS)
            for b in self.chaining(second, FOLLOWS)
            if can_hold(a.context | b.context)
        )
        return tuple({sense.context: sense for sense in senses}.values())  # a clash is its parts'

    def chaining(self, phrase: Phrase, role: str) -> list[Sense]:
        commands = self.automaton.grammar.commands
        return [s for s in self.parsed(phrase) if (CONDITION, role) in commands[s.command].tags]

    def differ(self, spoken: Phrase, heard: Phrase) -> bool:
        if spoken == heard:
            return clashes(self.senses(spoken))
        return bool(is_error(self.senses(spoken), self.senses(heard)))


class Selection:
    """Chooses line-ups from a grammar, whose words are those of the `model`."""

    def __init__(self, book: Phrasebook, model: Likelihoods, phonemizer: Phonemizer) -> None:
        self.book, self.network, self.automaton = book, book.network, book.automaton
        self.model, self.phonemizer = model, phonemizer
        self.forms = {word.text: list(word.forms) for word in model.words}
        self._words = {word.text: word for word in model.words}
        self._brief = replace(phonemizer, most_forms=FORMS_OF_A_RIVAL)

    @cached_property
    def rivals(self) -> WordRivals:
        return WordRivals(self.model)

    def everything(self, listed: Wordings) -> Lineup:
        """All the phrases of a small grammar, and the chains that sound like one of them."""
        phrases = list(listed.entries)
        frequencies = {p: listed.frequencies[own].sum() for p, own in listed.entries.items()}
        chained = list(self._chained(phrases))
        if not chained and not listed.has_contexts:
            return Lineup(listed, list(map(self.phonemizer.word, listed.texts)))
        judged = dict.fromkeys(chain(*chained), RARELY) | frequencies
        return self._lineup(judged, _both_ways(chained), phrases, phrases, set(judged))

    def sample(self, size: int, seed: int) -> Lineup:
        """Phrases drawn by their probabilities, each with its likeliest rivals."""
        drawn = Counter(filter(_fits, draw_phrases(self.automaton, size, random.Random(seed))))
        if not drawn:
            message = f"its commands are over {LONGEST} characters. Shorten them."
            raise self.automaton.grammar.error(message)
        pairs = list(self._with_rivals(drawn, LEAST_ODDS))
        return self._lineup(drawn, pairs, drawn, dict.fromkeys(chain(drawn, *pairs)))

    def audit(self, cost: Callable[[Phrase, Phrase], float]) -> Lineup:
        """The main wordings of every command, and an example of every contrast and homophone."""
        wordings = main_wordings(self.automaton)
        differ = self.book.differ
        # An added word is found the other way round, which is much quicker.
        causes = [cause for cause in self.rivals.causes(self.forms) if cause[0]]
        by_cause: dict[Cause, list[Contrast]] = defaultdict(list)
        for each in contrasts(self.network, causes, self.network.visits, _fitting(differ)):
            by_cause[each.cause].append(each)
        shares = {}
        for found in by_cause.values():
            costs = [each.share * cost(each.spoken, each.heard) for each in found]
            worst = found[costs.index(max(costs))]
            shares[worst.spoken, worst.heard] = sum(costs) / cost(worst.spoken, worst.heard)
        alike = _both_ways(
            [*self._inseparable(differ, self.network.explored()), *self._chained(wordings)]
        )
        added = [(heard, spoken) for spoken, heard in shares if len(heard) < len(spoken)]
        examples = dict.fromkeys(spoken for spoken, _ in [*shares, *added, *alike])
        pairs = [*shares, *added, *alike, *self._with_rivals([*examples, *wordings], CLEAR_ODDS)]
        judged = dict.fromkeys(examples, RARELY) | wordings
        return self._lineup(judged, pairs, wordings, wordings, set(chain(*alike)), shares)

    def around(
        self, is_new: Callable[[Phrase], bool], matters: Callable[[Phrase, Phrase], bool]
    ) -> Lineup:
        """The new phrases in the automaton's focus, and those whose nearness `matters`."""
        automaton, wordings = self.automaton, main_wordings(self.automaton)
        groups = {group for group in set(automaton.groups) if group in automaton.focus}
        own = [p for p in main_wordings(automaton, automaton.focus) if is_new(p)]
        starts, words = self.network.reached_by(groups)
        causes, nodes = self.rivals.causes(words), Nodes.of(starts)
        found = contrasts(self.network, causes, nodes, _fitting(matters), groups)
        alike = [*self._inseparable(matters, list(starts))]
        alike += self._chained([*wordings, *own], set(own), matters)
        pairs = [*((each.spoken, each.heard) for each in found), *alike]
        others = list(dict.fromkeys([*wordings, *own]))
        near = self._lineup(dict.fromkeys(own, 1.0), (), own, others)
        pairs += (pair for pair in self._likely(near) if matters(*pair))
        judged = dict.fromkeys([*own, *chain(*pairs)], 1.0)
        pairs = [*_both_ways(pairs), *self._with_rivals(judged, LEAST_ODDS)]
        return self._lineup(
            judged, pairs, list(filter(self.book.parsed, judged)), others, set(chain(*alike))
        )

    def _likely(self, lineup: Lineup) -> Iterator[Pair]:
        """The pairs of a line-up in which one phrase may well be heard as the other."""
        if lineup.words and lineup.pairs:
            model, (spoken, heard) = self.model.of(lineup.words), lineup.pairs
            odds = np.maximum(model.odds(spoken, heard), model.odds(heard, spoken))
            phrases = [tuple(text.split(" ")) for text in lineup.listed.texts]
            for at in np.flatnonzero(odds >= LEAST_ODDS).tolist():
                yield phrases[spoken[at]], phrases[heard[at]]

    def _said(self, phrase: Phrase, is_in_full: bool) -> Word:
        """Long phrases keep few forms. In plain English, those are their words' in a row."""
        text, phonemizer = " ".join(phrase), self.phonemizer
        if is_in_full or not phrase[2:]:
            return phonemizer.word(text)
        if phonemizer.rules or phonemizer.lexicon or not phonemizer.code.startswith("en"):
            return self._brief.word(text)
        words = [self._words[word] for word in phrase]
        unsure = (word.source for word in words if word.source in ("generated", "guessed"))
        forms = in_sequence([word.forms for word in words], most=FORMS_OF_A_RIVAL)
        return Word(text, forms, min(unsure, default=words[0].source))

    def _sound(self, phrase: Phrase) -> Form:
        return sum((self.forms[word][0] for word in phrase), ())

    def _near(
        self, spoken: Collection[Phrase], heard: Collection[Phrase]
    ) -> tuple[np.ndarray, ...]:
        if len(heard) <= COMPLETE_UP_TO and len(spoken) <= COMPLETE_UP_TO:
            return tuple(np.indices((len(spoken), len(heard))).reshape(2, -1))
        strings = as_strings(list(map(self._sound, [*spoken, *heard])))
        return near_pairs(strings[: len(spoken)], strings[len(spoken) :])

    def _with_rivals(self, phrases: Collection[Phrase], least: float) -> Iterator[Pair]:
        """Each phrase with the likeliest of another meaning that differ from it in one place."""
        table = self.rivals.of(word for phrase in phrases for word in phrase)
        likely = cache(lambda word: [rival for rival in table[word] if rival[2] >= least])
        moves, after = self.network.moves, self.network.after

        @cache
        def choices(point: int, word: str) -> list[tuple[Phrase, Phrase, float]]:
            here = moves(point)
            started = (rival for rival in likely(word) if not rival[1] or rival[1][0] in here)
            return [rival for rival in started if not rival[1][1:] or after(point, rival[1]) >= 0]

        for phrase in phrases:
            found, point = {}, START
            for at, word in enumerate([*phrase, ""] if self.book.parsed(phrase) else ()):
                for said, heard, odds in choices(point, word) + choices(point, ""):
                    end = at + len(said)
                    if phrase[at:end] == said and self.network.accepts(point, heard + phrase[end:]):
                        found[phrase[:at] + heard + phrase[end:]] = odds
                point = moves(point)[word]
            kept = 0
            for rival in sorted(filter(_fits, found), key=lambda rival: -found[rival]):
                if kept < RIVALS and self.book.differ(phrase, rival):
                    kept += 1
                    yield phrase, rival

    def _inseparable(
        self, matters: Callable[[Phrase, Phrase], bool], points: list[int]
    ) -> Iterator[Pair]:
        """A pair of homophones for each set of words that differ, and the phrases that clash."""
        seen: set[frozenset] = set()
        for a, b in Homophones(self.network, self.forms).pairs(points):
            if (key := frozenset(a) ^ frozenset(b)) not in seen and _fitting(matters)(a, b):
                seen.add(key)
                yield a, b
        for point in points:
            if len(ends := self.network.ends(point)) > 1 and ends not in seen:
                phrase = self.network.way_to(point)
                if _fitting(matters)(phrase, phrase):
                    seen.add(ends)
                    yield phrase, phrase

    def _chained(
        self,
        phrases: Collection[Phrase],
        focus: Collection[Phrase] | None = None,
        matters: Callable[[Phrase, Phrase], bool] | None = None,
    ) -> Iterator[Pair]:
        """Commands with a chain of two others that sounds much the same, and is no command."""
        if not self.automaton.grammar.has_chains:
            return
        book = self.book
        sounds = {phrase: self._sound(phrase) for phrase in phrases}
        splitter, swapped = Splitter(sounds.items()), self._ends_swapped(sounds)
        for phrase, sound in sounds.items():
            for first, second in dict.fromkeys([*splitter.splits(sound), *swapped[phrase]]):
                is_wanted = focus is None or phrase in focus or first in focus or second in focus
                both = first + second
                if is_wanted and phrase not in (first, second) and not book.parsed(both):
                    if not book.senses(both):
                        book.chains[both] = (first, second)
                    if (matters or book.differ)(phrase, both):
                        yield phrase, both

    def _ends_swapped(self, phrases: Collection[Phrase]) -> dict[Phrase, list[Pair]]:
        """The chains that arise if a command's first or last word is heard as another command."""
        firsts = [phrase for phrase in phrases if phrase[1:] in phrases]
        lasts = [phrase for phrase in phrases if phrase[:-1] in phrases]
        words = sorted({phrase[0] for phrase in firsts} | {phrase[-1] for phrase in lasts})
        singles, rivals = [phrase[0] for phrase in phrases if not phrase[1:]], defaultdict(list)
        for word, other, _ in self.rivals.between(words, singles, CLEAR_ODDS):
            rivals[word].append((other,))
        found: dict[Phrase, list[Pair]] = defaultdict(list)
        for phrase in firsts:
            found[phrase] += ((other, phrase[1:]) for other in rivals[phrase[0]])
        for phrase in lasts:
            found[phrase] += ((phrase[:-1], other) for other in rivals[phrase[-1]])
        return found

    def _lineup(
        self,
        judged: Mapping[Phrase, float],
        pairs: Iterable[Pair],
        spoken: Collection[Phrase] = (),
        heard: Collection[Phrase] = (),
        in_full: Collection[Phrase] = (),
        shares: Mapping[Pair, float] | None = None,
    ) -> Lineup:
        """The `pairs`, and each of the `spoken` phrases with the `heard` ones that are near it.

        Only short phrases and those `in_full` keep all their pronunciations.
        """
        places = {phrase: at for at, phrase in enumerate(judged)}

        def placed(phrases: Iterable[Phrase]) -> np.ndarray:
            return np.array([places.setdefault(p, len(places)) for p in phrases], np.int64)

        given = placed(chain(*pairs)).reshape(-1, 2).T
        rows, columns = self._near(spoken, heard)
        used, columns = np.unique(columns, return_inverse=True)
        near = placed(spoken)[rows], placed(map(list(heard).__getitem__, used.tolist()))[columns]
        itself = np.tile(np.arange(len(judged)), (2, 1))  # which may have several meanings
        keys = np.unique(np.array([len(places), 1]) @ np.hstack([given, near, itself]))
        listed = Wordings.of(
            self.automaton, ((p, self.book.senses(p), judged.get(p, 0)) for p in places)
        )
        starts = np.array([*(own.start for own in listed.entries.values()), len(listed.texts)])
        first, second = np.divmod(keys, max(len(places), 1))
        pair, said = ranges(starts[first], starts[first + 1])
        row, got = ranges(starts[second[pair]], starts[second[pair] + 1])
        words = [self._said(p, p in in_full) for p, own in listed.entries.items() for _ in own]
        entry = {phrase: own.start for phrase, own in listed.entries.items()}
        stands_for = {(entry[a], entry[b]): share for (a, b), share in (shares or {}).items()}
        is_other = said[row] != got
        return Lineup(listed, words, (said[row][is_other], got[is_other]), stands_for)


def _both_ways(pairs: Sequence[Pair]) -> list[Pair]:
    return [*pairs, *((b, a) for a, b in pairs)]


def _fits(phrase: Phrase) -> bool:
    return 0 < len(" ".join(phrase)) <= LONGEST


def _fitting(matters: Callable[[Phrase, Phrase], bool]) -> Callable[[Phrase, Phrase], bool]:
    return lambda a, b: matters(a, b) and _fits(a) and _fits(b)
