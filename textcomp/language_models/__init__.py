"""N-gram language models."""

from textcomp.language_models.arpa import write_arpa
from textcomp.language_models.counts import Counted, count_windows
from textcomp.language_models.hashing import among, fingerprints
from textcomp.language_models.kneser_ney import FALLBACK_DISCOUNTS, KneserNey
from textcomp.language_models.vocabulary import (
    END,
    START,
    UNKNOWN,
    Vocabulary,
    sentence_sums,
    used_terms,
    windows,
)

__all__ = [
    "END",
    "FALLBACK_DISCOUNTS",
    "START",
    "UNKNOWN",
    "Counted",
    "KneserNey",
    "Vocabulary",
    "among",
    "count_windows",
    "fingerprints",
    "sentence_sums",
    "used_terms",
    "windows",
    "write_arpa",
]
