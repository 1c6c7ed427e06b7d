"""From documents to sentences, words and tags."""

from textcomp.text.marks import without_marks
from textcomp.text.normal import normalised
from textcomp.text.options import TextOptions
from textcomp.text.scan import split_words
from textcomp.text.tokenising import split_phrases, split_texts

__all__ = [
    "TextOptions",
    "normalised",
    "split_phrases",
    "split_texts",
    "split_words",
    "without_marks",
]
