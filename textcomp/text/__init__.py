"""From documents to sentences, words and tags."""

from textcomp.text.mecab import BLANK, analyse
from textcomp.text.normal import normalised
from textcomp.text.penn import universal_tag
from textcomp.text.scan import split_words

__all__ = ["BLANK", "analyse", "normalised", "split_words", "universal_tag"]
