"""What `vocab` predicts for the commands and words that `listen` tries."""

from dataclasses import dataclass

import numpy as np

from textcomp import Session
from textcomp.matching.interpreter import Interpreter
from textcomp.phonetics.models import Likelihoods, ModelOptions
from textcomp.phonetics.prediction import predict, predict_pairs
from textcomp.phonetics.words import Word
from textcomp.vocabularies.dfa import Network
from textcomp.vocabularies.lexicons import spoken_key
from textcomp.vocabularies.lineups import Phrasebook, Selection
from textcomp.vocabularies.lists import WordList
from textcomp.vocabularies.wordings import all_commands

MOST_COMPARED = 2000  # commands or words, each with each


@dataclass(frozen=True)
class Predictions:
    """Risks, by texts as `spoken_key` has them. `size` and `seed` are those of the sample."""

    interpreter: Interpreter
    session: Session
    size: int
    seed: int

    def of_commands(self) -> dict[str, float]:
        automaton, phonemizer = self.interpreter.automaton, self.interpreter.phonemizer
        vocabulary = self.interpreter.decoder.graph.words
        if len(vocabulary) < len(self.interpreter.parser.spellings):  # some cannot be said
            return {}
        listed: WordList | None = all_commands(automaton, MOST_COMPARED)
        if listed:
            model = self._model(list(map(phonemizer.word, listed.texts)))
            prediction = predict(model, listed.frequencies, intents=listed.intent_numbers)
        elif automaton.grammar.listed:
            return {}
        else:
            book = Phrasebook(Network(automaton))
            selection = Selection(book, self._model(list(vocabulary)), phonemizer)
            lineup = selection.sample(self.size, self.seed)
            model, listed = self._model(lineup.words), lineup.listed
            assert lineup.pairs
            prediction = predict_pairs(
                model, listed.frequencies, lineup.pairs, listed.is_error, None
            )
        risks = zip(listed.texts, prediction.risks.tolist(), listed.frequencies, strict=True)
        return {spoken_key(text): risk for text, risk, frequency in risks if frequency}

    def of_words(self) -> dict[str, float]:
        keys = sorted({key for keys in self.interpreter.parser.spellings.values() for key in keys})
        words = list(filter(None, self.interpreter.phonemizer.many(keys)))
        if not 0 < len(words) <= MOST_COMPARED:
            return {}
        risks = predict(self._model(words), np.ones(len(words))).risks.tolist()
        return {word.text: risk for word, risk in zip(words, risks, strict=True)}

    def _model(self, words: list[Word]) -> Likelihoods:
        overlap = self.session.registry.get("word-model", "overlap")
        return overlap.likelihoods(words, self.interpreter.channel, ModelOptions())
