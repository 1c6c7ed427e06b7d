"""A check for each hook, for plugins' tests. Each raises AssertionError with what is wrong."""

from textcomp.testing.comparison import check_features, check_measure
from textcomp.testing.results import check_analysis, check_exporter
from textcomp.testing.selection import check_selector
from textcomp.testing.speech import check_recogniser, check_voice
from textcomp.testing.texts import check_reader, check_tagger, check_tokenizer
from textcomp.testing.vocabularies import (
    check_channel,
    check_command_format,
    check_pronouncer,
    check_word_model,
)

__all__ = [
    "check_analysis",
    "check_channel",
    "check_command_format",
    "check_exporter",
    "check_features",
    "check_measure",
    "check_pronouncer",
    "check_reader",
    "check_recogniser",
    "check_selector",
    "check_tagger",
    "check_tokenizer",
    "check_voice",
    "check_word_model",
]
