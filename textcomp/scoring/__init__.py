"""Scores a recogniser: pairs its output with a reference, aligns the two and counts the errors."""

from textcomp.scoring.errors import Errors, count_errors
from textcomp.scoring.networks import ScoringRules
from textcomp.scoring.nist import ctm_words, plain_words, stm_segments, trn_id, trn_utterances
from textcomp.scoring.pairing import Paired, pair_transcripts
from textcomp.scoring.significance import paired_test, rate_interval

__all__ = [
    "Errors",
    "Paired",
    "ScoringRules",
    "count_errors",
    "ctm_words",
    "pair_transcripts",
    "paired_test",
    "plain_words",
    "rate_interval",
    "stm_segments",
    "trn_id",
    "trn_utterances",
]
