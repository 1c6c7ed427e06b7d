"""What `vocab` and `phrases` share: choosing the commands to compare, and comparing them."""

import gc
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Annotated

import numpy as np

from textcomp import Option, Session, UsageError
from textcomp.errors import some, unknown
from textcomp.phonetics.models import Likelihoods, row_totals
from textcomp.phonetics.prediction import Prediction, predict, predict_pairs
from textcomp.phonetics.words import Word
from textcomp.vocabularies.causes import AcceptedPairs, Costs
from textcomp.vocabularies.commands import SetOptions
from textcomp.vocabularies.dfa import Network
from textcomp.vocabularies.grammar import Grammar
from textcomp.vocabularies.lineups import RARELY, Lineup, Phrasebook, Selection
from textcomp.vocabularies.lists import WordList
from textcomp.vocabularies.nfa import Automaton, Phrase
from textcomp.vocabularies.pronunciation import Speech, check_lengths, pronounced
from textcomp.vocabularies.rivals import is_numeral
from textcomp.vocabularies.wordings import Wordings, all_commands

from .recogniser import Hearing

# In a grammar of many words, so many stand for all the forms that suffixes make of one.
MANY_WORDS, SPELLINGS = 4000, 8


@dataclass(frozen=True)
class CommandSet(SetOptions):
    """Command sets.

    Args:
        accept: A file of confusions that you have decided to live with, a pair of words or
            commands a line: on / off. They count as no errors.
        cost: Make errors count more if they involve an intent, a slot value or a word, as in
            unlock=10. Repeat it for each.
        most_phrases: Compare every phrase of a grammar that has at most this many. A larger one
            is searched for all its confusions, and half this many are drawn for its error rate.
        seed: For that draw.
    """

    accept: Annotated[Path | None, Option(metavar="FILE")] = None
    cost: Annotated[Sequence[str], Option(metavar="NAME=FACTOR", repeats=True)] = ()
    most_phrases: Annotated[int, Option(metavar="N")] = 2000
    seed: int = 0

    def __post_init__(self) -> None:
        if self.most_phrases < 1:
            raise UsageError("--most-phrases is at least 1.")


@dataclass(frozen=True)
class Comparison:
    """A line-up, and what a model predicts for it.

    Of a large grammar, `overall` has the error rate and the equivalent size, from a sample.
    """

    lineup: Lineup
    model: Likelihoods
    prediction: Prediction
    accepted: AcceptedPairs
    costs: Costs
    sample: Prediction | None = None

    @property
    def listed(self) -> WordList:
        return self.lineup.listed

    @property
    def overall(self) -> Prediction:
        return self.sample or self.prediction

    @property
    def commands(self) -> np.ndarray:
        """The entries that were judged, without the chains and other rivals of a small grammar."""
        frequencies = self.listed.frequencies
        if self.lineup.pairs is None:
            return np.arange(len(frequencies))
        return np.flatnonzero(frequencies > (0 if self.sample else RARELY))

    def cost(self, *entries: int) -> float:
        texts, intents = self.listed.texts, self.listed.intents
        return self.costs.of((texts[at], (intents or texts)[at]) for at in entries)

    @cached_property
    def inseparable(self) -> dict[str, list[int]]:
        return inseparable(self.model, self.listed, self.accepted)


def inseparable(
    model: Likelihoods, listed: WordList, accepted: AcceptedPairs | None = None
) -> dict[str, list[int]]:
    """By their commands, the groups of forms that sound the same but do not mean the same.

    Of groups with intents that differ in the same words, or numbers, the shortest stands for all.
    """

    def is_error(a: int, b: int) -> bool:
        is_accepted = accepted and accepted.covers(model.words[a].text, model.words[b].text)
        return not is_accepted and bool(listed.is_error(a, b))

    found: dict[object, tuple[str, list[int]]] = {}
    for forms in model.homophones():
        owners = dict(zip(model.owners[forms].tolist(), forms, strict=True))
        pairs = (pair for pair in combinations(owners, 2) if is_error(*pair))
        if erring := sorted(set().union(*pairs)):
            texts = [model.words[owner].text for owner in erring]
            name, words = " = ".join(texts), [frozenset(text.split()) for text in texts]
            differing = frozenset.union(*words) - frozenset.intersection(*words)
            cause = frozenset("0" if is_numeral(word) else word for word in differing)
            key = (listed.intents and cause) or name
            if key not in found or len(name) < len(found[key][0]):
                found[key] = name, [owners[owner] for owner in erring]
    return dict(found.values())


def rival_matrix(model: Likelihoods, listed: WordList) -> np.ndarray:
    """L[spoken, heard], which is 0 for commands that are never active together."""
    likelihoods = model.matrix()
    own = row_totals(model, np.arange(len(likelihoods)), likelihoods.diagonal())
    if isinstance(listed, Wordings) and listed.has_contexts:
        for v, w in np.argwhere(likelihoods > 1e-6 * own[:, None]).tolist():
            likelihoods[v, w] *= v == w or listed.is_error(v, w) is not None
    return likelihoods


@contextmanager
def without_collecting() -> Iterator[None]:
    """A grammar is many small objects and little garbage, so the collector would take a third."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Judge:
    """Compares commands under the user's options."""

    def __init__(
        self, options: CommandSet, speech: Speech, hearing: Hearing, session: Session
    ) -> None:
        self.options, self.speech, self.hearing = options, speech, hearing
        self.session, self.costs = session, Costs(options.cost)
        path, encoding = options.accept, session.reading.encoding
        self.accepted = AcceptedPairs.read(path, encoding) if path else AcceptedPairs()

    def language_of(self, source: Grammar | WordList) -> str | None:
        return self.speech.given_language(self.session) or source.language

    def selection(self, automaton: Automaton) -> Selection:
        """A grammar with its words pronounced, and without what needs a symbol that cannot be."""
        grammar, vocabulary, most = automaton.grammar, automaton.vocabulary(), None
        if len(vocabulary) > MANY_WORDS and not grammar.listed:
            automaton = Automaton(grammar, automaton.focus, most_spellings=(most := SPELLINGS))
            if len(automaton.vocabulary()) < len(vocabulary):
                self.session.notes.add(
                    f"Pieces of words combine into {len(vocabulary):,} words. Of those that mean "
                    f"the same, only the {most} likeliest were compared."
                )
            vocabulary = automaton.vocabulary()
        phonemizer = self.speech.phonemizer(self.session, vocabulary, grammar.language)
        said = zip(vocabulary, phonemizer.many(vocabulary), strict=True)
        unspoken = [text for text, word in said if not word]
        if unspoken and not grammar.listed and not any(map(str.isalpha, unspoken)):
            self.session.notes.add(f"These cannot be said, and are left out: {some(unspoken)}.")
            automaton = Automaton(grammar, automaton.focus, unspoken, most_spellings=most)
        if automaton.recursion:
            self.session.notes.add(
                f"Left and inner recursion was followed {automaton.recursion} deep."
            )
        self._check_costs(grammar, vocabulary)
        words = pronounced(phonemizer, automaton.vocabulary(), self.session, alone=False)
        model = self.hearing.model_of(words, self.session)
        return Selection(Phrasebook(Network(automaton)), model, phonemizer)

    def of_set(self, grammar: Grammar, is_gated: bool = False, finds: bool = True) -> Comparison:
        """Unless it `finds` confusions, a large grammar gives only its overall figures."""
        if listed := grammar.listed:
            return self.of_list(listed, self.speech.words_of(self.session, listed))
        return self.of_grammar(self.selection(Automaton(grammar)), is_gated, finds)

    def of_list(self, listed: WordList, words: list[Word], also: Sequence[Word] = ()) -> Comparison:
        """`also` has other words that the channel must serve."""
        self._check_costs(Grammar.of_list(listed), listed.texts)
        return self.compare(Lineup(listed, words), also)

    def of_grammar(self, selection: Selection, is_gated: bool, finds: bool = True) -> Comparison:
        """Every phrase of a small grammar, or every confusion of a large one."""
        words, book, most = selection.model.words, selection.book, self.options.most_phrases
        if listed := all_commands(selection.automaton, most):
            return self.compare(selection.everything(listed), words)
        if finds and not selection.network.explore():
            gap = "set is so large that only the starts of commands were searched"
            if is_gated:
                raise selection.automaton.grammar.error(
                    f"the {gap}, and no gate can hold. Gate fewer files, or one --rule at a time."
                )
            self.session.notes.add(f"The {gap}.")

        def cost(*phrases: Phrase) -> float:
            return self.costs.of((" ".join(p), s.label) for p in phrases for s in book.senses(p))

        size = (most + 1) // 2
        sample = self.compare(selection.sample(size, self.options.seed), words, is_sample=True)
        if not finds:
            return sample
        self.session.notes.add(
            f"The error rate is an estimate from {size:,} commands drawn at random; see "
            "--most-phrases. The findings come from a search of the whole set."
        )
        return replace(self.compare(selection.audit(cost), words), sample=sample.prediction)

    def compare(
        self, lineup: Lineup, also: Sequence[Word] = (), is_sample: bool = False
    ) -> Comparison:
        """The first line-up that is compared is the one whose error rate may have been measured."""
        check_lengths(lineup.words)

        def error_rate(model: Likelihoods) -> float:
            return self._predict(lineup, model, is_sample).error_rate

        model = self.hearing.listening_to(lineup.words, self.session, also, error_rate)
        clarity = model.options.clarity
        self.hearing = replace(self.hearing, clarity=clarity, measured_error_rate=None)
        prediction = self._predict(lineup, model, is_sample)
        return Comparison(lineup, model, prediction, self.accepted, self.costs)

    def _predict(self, lineup: Lineup, model: Likelihoods, is_sample: bool) -> Prediction:
        listed, accepted = lineup.listed, self.accepted
        pairs = lineup.pairs or (model.near_pairs() if model.is_sparse or accepted.pairs else None)
        if pairs is None:
            with self.session.progress("Comparing commands", len(listed.texts)) as advance:
                return predict(model, listed.frequencies, advance, listed.intent_numbers)

        def is_error(a: int, b: int) -> bool | None:
            return listed.is_error(a, b) and not accepted.covers(listed.texts[a], listed.texts[b])

        meanings = None if is_sample else listed.meaning_numbers
        return predict_pairs(model, listed.frequencies, pairs, is_error, meanings)

    def _check_costs(self, grammar: Grammar, words: Collection[str]) -> None:
        if self.costs.factors:
            known = {*grammar.meanings, *" ".join(words).lower().split()}
            for name in self.costs.factors:
                if name not in known and not known.issuperset(name.split()):
                    raise UsageError(str(unknown("intent or word", name, sorted(known))))
