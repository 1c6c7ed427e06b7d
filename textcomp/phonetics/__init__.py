"""Phones, noisy channels, and models of which words a recogniser confuses."""

from textcomp.phonetics.articulation import articulatory_channel
from textcomp.phonetics.classes import merge_greedily, own_classes, segment_types
from textcomp.phonetics.counts import GAPS, Count, channel_of, counts_of, write_channel
from textcomp.phonetics.fitting import fit_channel
from textcomp.phonetics.general import borrow, general_channel
from textcomp.phonetics.information import Information
from textcomp.phonetics.levels import CLARITIES, calibrated
from textcomp.phonetics.models import Likelihoods, ModelOptions, WordModel, row_totals
from textcomp.phonetics.overlap import Overlap
from textcomp.phonetics.phones import describe
from textcomp.phonetics.prediction import (
    COMPLETE_UP_TO,
    KEEP_ABOVE,
    Prediction,
    confusion_matrix,
    predict,
)
from textcomp.phonetics.spotting import Spotter, Stretches
from textcomp.phonetics.symbols import MOST_PHONES, find, members
from textcomp.phonetics.words import Form, Word, likeliest

__all__ = [
    "CLARITIES",
    "COMPLETE_UP_TO",
    "GAPS",
    "KEEP_ABOVE",
    "MOST_PHONES",
    "Count",
    "Form",
    "Information",
    "Likelihoods",
    "ModelOptions",
    "Overlap",
    "Prediction",
    "Spotter",
    "Stretches",
    "Word",
    "WordModel",
    "articulatory_channel",
    "borrow",
    "calibrated",
    "channel_of",
    "confusion_matrix",
    "counts_of",
    "describe",
    "find",
    "fit_channel",
    "general_channel",
    "likeliest",
    "members",
    "merge_greedily",
    "own_classes",
    "predict",
    "row_totals",
    "segment_types",
    "write_channel",
]
