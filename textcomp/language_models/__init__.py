"""N-gram language models: training, scoring, mixing, pruning and ARPA files."""

from textcomp.language_models.arpa_reading import is_arpa, read_arpa
from textcomp.language_models.arpa_writing import write_arpa
from textcomp.language_models.kneser_ney import FALLBACK_DISCOUNTS, KneserNey, perplexity
from textcomp.language_models.mixing import Component, fit_weights, mix
from textcomp.language_models.model import IMPOSSIBLE, BackoffModel
from textcomp.language_models.pruning import prune
from textcomp.language_models.recutting import Recutting
from textcomp.language_models.sentences import Sentences
from textcomp.language_models.sorting import distinct
from textcomp.language_models.vocabulary import (
    END,
    MARKERS,
    START,
    UNKNOWN,
    Vocabulary,
    sentence_sums,
    used_terms,
    window_offsets,
    windows,
)
from textcomp.language_models.word_lists import ListedWords, is_symbol, listed_words, named_files

__all__ = [
    "END",
    "FALLBACK_DISCOUNTS",
    "IMPOSSIBLE",
    "MARKERS",
    "START",
    "UNKNOWN",
    "BackoffModel",
    "Component",
    "KneserNey",
    "ListedWords",
    "Recutting",
    "Sentences",
    "Vocabulary",
    "distinct",
    "fit_weights",
    "is_arpa",
    "is_symbol",
    "listed_words",
    "mix",
    "named_files",
    "perplexity",
    "prune",
    "read_arpa",
    "sentence_sums",
    "used_terms",
    "window_offsets",
    "windows",
    "write_arpa",
]
