"""Probabilistic context-free grammars."""

from textcomp.grammars.inside_outside import MAX_WORDS, parse
from textcomp.grammars.notation import read_grammar, write_grammar
from textcomp.grammars.parser import Parser, Weights
from textcomp.grammars.rules import Grammar
from textcomp.grammars.treebank import grammar_of

__all__ = [
    "MAX_WORDS",
    "Grammar",
    "Parser",
    "Weights",
    "grammar_of",
    "parse",
    "read_grammar",
    "write_grammar",
]
