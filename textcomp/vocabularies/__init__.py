"""Word lists, command sets and lexicons, and how their words are pronounced."""

from textcomp.text.verbalisation.readings import Reading
from textcomp.vocabularies.acceptance import LEVELS, Scale, measured_trials, predicted_trials
from textcomp.vocabularies.allophones import as_phonemes, is_ipa
from textcomp.vocabularies.commands import MOST_LISTED, SetOptions, read_list
from textcomp.vocabularies.competition import Competition, compete
from textcomp.vocabularies.dfa import Network
from textcomp.vocabularies.expansions import Expansion, Grammar
from textcomp.vocabularies.foreign import check_english
from textcomp.vocabularies.formats import CommandFiles, CommandFormat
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
    without_punctuation,
)
from textcomp.vocabularies.lists import Listing, WordList, read_synonyms
from textcomp.vocabularies.nfa import Automaton
from textcomp.vocabularies.observed import (
    observed_forms,
    phones_of_words,
    read_pairs,
    tidy_phones,
)
from textcomp.vocabularies.phonemizer import LONGEST, Phonemizer
from textcomp.vocabularies.pronouncers import Pronouncer
from textcomp.vocabularies.rules import read_rules
from textcomp.vocabularies.sampling import Sampling, all_commands, sampled_commands
from textcomp.vocabularies.shortlists import Chooser
from textcomp.vocabularies.storage import load_stored, save_stored

__all__ = [
    "LEVELS",
    "LONGEST",
    "MOST_LISTED",
    "SHEETS",
    "Automaton",
    "Chooser",
    "CommandFiles",
    "CommandFormat",
    "Competition",
    "Expansion",
    "Grammar",
    "Language",
    "Lexicon",
    "LexiconStyle",
    "Listing",
    "Network",
    "Phonemizer",
    "Pronouncer",
    "Reading",
    "Sampling",
    "Scale",
    "SetOptions",
    "WordList",
    "all_commands",
    "as_phonemes",
    "check_english",
    "compete",
    "folded",
    "is_ipa",
    "language_of_phrases",
    "lexicon_of",
    "lexicon_text",
    "load_stored",
    "measured_trials",
    "observed_forms",
    "phones_of_words",
    "predicted_trials",
    "read_lexicon",
    "read_list",
    "read_pairs",
    "read_rules",
    "read_synonyms",
    "sampled_commands",
    "save_stored",
    "spoken_key",
    "tidy_phones",
    "without_punctuation",
]
