"""Word lists, command sets and lexicons, and how their words are pronounced."""

from textcomp.vocabularies.acceptance import LEVELS, Scale, measured_trials, predicted_trials
from textcomp.vocabularies.choosing import Chooser
from textcomp.vocabularies.competition import Competition, compete
from textcomp.vocabularies.jsgf import is_grammar, read_grammar
from textcomp.vocabularies.language import Language, language_of_phrases
from textcomp.vocabularies.lexicons import (
    SHEETS,
    Lexicon,
    folded,
    lexicon_of,
    lexicon_text,
    read_lexicon,
)
from textcomp.vocabularies.lists import TOTALS, Listing, WordList, read_list, read_synonyms
from textcomp.vocabularies.network import language_of_grammar
from textcomp.vocabularies.observed import observed_words, paired, phones_of_words, tidy_phones
from textcomp.vocabularies.pronouncer import LONGEST, Pronouncer
from textcomp.vocabularies.rules import read_rules
from textcomp.vocabularies.storage import load_stored, save_stored

__all__ = [
    "LEVELS",
    "LONGEST",
    "SHEETS",
    "TOTALS",
    "Chooser",
    "Competition",
    "Language",
    "Lexicon",
    "Listing",
    "Pronouncer",
    "Scale",
    "WordList",
    "compete",
    "folded",
    "is_grammar",
    "language_of_grammar",
    "language_of_phrases",
    "lexicon_of",
    "lexicon_text",
    "load_stored",
    "measured_trials",
    "observed_words",
    "paired",
    "phones_of_words",
    "predicted_trials",
    "read_grammar",
    "read_lexicon",
    "read_list",
    "read_rules",
    "read_synonyms",
    "save_stored",
    "tidy_phones",
]
