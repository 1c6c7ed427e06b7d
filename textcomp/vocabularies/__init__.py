"""Command sets as grammars, and how their words are pronounced."""

from textcomp.text.verbalisation.readings import Reading
from textcomp.vocabularies.expansions import Expansion
from textcomp.vocabularies.formats import CommandFiles, CommandFormat
from textcomp.vocabularies.grammar import Grammar
from textcomp.vocabularies.pronouncers import Pronouncer

__all__ = ["CommandFiles", "CommandFormat", "Expansion", "Grammar", "Pronouncer", "Reading"]
