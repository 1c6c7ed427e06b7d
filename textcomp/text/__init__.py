"""From documents to sentences, words and tags."""

from textcomp.text.marks import MARK, is_mark, without_marks
from textcomp.text.mecab import BLANK, analyse
from textcomp.text.normal import UNKNOWN_WORD, normalised
from textcomp.text.options import TextOptions
from textcomp.text.penn import universal_tag
from textcomp.text.scan import split_at, split_words
from textcomp.text.tokenising import split_phrases, split_texts

__all__ = [
    "BLANK",
    "MARK",
    "UNKNOWN_WORD",
    "TextOptions",
    "analyse",
    "is_mark",
    "normalised",
    "split_at",
    "split_phrases",
    "split_texts",
    "split_words",
    "universal_tag",
    "without_marks",
]
