"""Word lists, command sets and lexicons, and how their words are pronounced."""

from textcomp.vocabularies.acceptance import LEVELS, Scale, measured_trials, predicted_trials
from textcomp.vocabularies.allophones import as_phonemes, is_ipa
from textcomp.vocabularies.choosing import Chooser
from textcomp.vocabularies.competition import Competition, compete
from textcomp.vocabularies.foreign import check_english
from textcomp.vocabularies.jsgf import is_grammar, read_grammar
from textcomp.vocabularies.language import Language, language_of_phrases
from textcomp.vocabularies.lexicons import (
    SHEETS,
    Lexicon,
    LexiconStyle,
    folded,
    lexicon_of,
    lexicon_text,
    read_lexicon,
    spoken_key,
)
from textcomp.vocabularies.lists import TOTALS, Listing, WordList, read_list, read_synonyms
from textcomp.vocabularies.network import language_of_grammar
from textcomp.vocabularies.observed import (
    observed_forms,
    observed_words,
    paired,
    phones_of_words,
    read_pairs,
    tidy_phones,
)
from textcomp.vocabularies.phonemizer import LONGEST, Phonemizer
from textcomp.vocabularies.pronouncers import Pronouncer, Reading, number_in_words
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
    "LexiconStyle",
    "Listing",
    "Phonemizer",
    "Pronouncer",
    "Reading",
    "Scale",
    "WordList",
    "as_phonemes",
    "check_english",
    "compete",
    "folded",
    "is_grammar",
    "is_ipa",
    "language_of_grammar",
    "language_of_phrases",
    "lexicon_of",
    "lexicon_text",
    "load_stored",
    "measured_trials",
    "number_in_words",
    "observed_forms",
    "observed_words",
    "paired",
    "phones_of_words",
    "predicted_trials",
    "read_grammar",
    "read_lexicon",
    "read_list",
    "read_pairs",
    "read_rules",
    "read_synonyms",
    "save_stored",
    "spoken_key",
    "tidy_phones",
]
