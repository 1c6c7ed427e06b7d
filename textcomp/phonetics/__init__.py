"""Phones, noisy channels, and models of which words a recogniser confuses."""

from textcomp.phonetics.alignment import Strings, align
from textcomp.phonetics.classes import merge_greedily, own_classes, segment_types
from textcomp.phonetics.fitting import fit_channel
from textcomp.phonetics.information import Information
from textcomp.phonetics.models import WordModel
from textcomp.phonetics.overlap import Overlap
from textcomp.phonetics.phones import ARPABET, Phone, describe, english_name
from textcomp.phonetics.positional import Positional
from textcomp.phonetics.prediction import (
    COMPLETE_UP_TO,
    KEEP_ABOVE,
    Prediction,
    confusion_matrix,
    predict,
    row_totals,
)
from textcomp.phonetics.symbols import MOST_PHONES, members
from textcomp.phonetics.words import Form, Word, likeliest

__all__ = [
    "ARPABET",
    "COMPLETE_UP_TO",
    "KEEP_ABOVE",
    "MOST_PHONES",
    "Form",
    "Information",
    "Overlap",
    "Phone",
    "Positional",
    "Prediction",
    "Strings",
    "Word",
    "WordModel",
    "align",
    "confusion_matrix",
    "describe",
    "english_name",
    "fit_channel",
    "likeliest",
    "members",
    "merge_greedily",
    "own_classes",
    "predict",
    "row_totals",
    "segment_types",
]
