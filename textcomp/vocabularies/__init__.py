"""Command sets as grammars, and how their words are pronounced."""

from textcomp.text.verbalisation.readings import Reading
from textcomp.vocabularies.expansions import Expansion
from textcomp.vocabularies.formats import CommandFiles, CommandFormat
from textcomp.vocabularies.grammar import Grammar
from textcomp.vocabularies.lexicons import LexiconStyle, lexicon_text, read_lexicon
from textcomp.vocabularies.phonemizer import Phonemizer
from textcomp.vocabularies.pronouncers import Pronouncer

__all__ = [
    "CommandFiles",
    "CommandFormat",
    "Expansion",
    "Grammar",
    "LexiconStyle",
    "Phonemizer",
    "Pronouncer",
    "Reading",
    "lexicon_text",
    "read_lexicon",
]
