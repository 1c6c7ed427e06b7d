"""From a transcript to the command that was meant: a search of the grammar, and rejection."""

from textcomp.matching.interpreter import Match

__all__ = ["Match"]
