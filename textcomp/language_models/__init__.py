"""N-gram language models: training, scoring, mixing, pruning and ARPA files."""

from textcomp.language_models.arpa_reading import read_arpa
from textcomp.language_models.arpa_writing import write_arpa
from textcomp.language_models.kneser_ney import KneserNey, perplexity
from textcomp.language_models.model import BackoffModel
from textcomp.language_models.vocabulary import Vocabulary, windows

__all__ = [
    "BackoffModel",
    "KneserNey",
    "Vocabulary",
    "perplexity",
    "read_arpa",
    "windows",
    "write_arpa",
]
