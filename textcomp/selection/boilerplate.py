"""Finds boilerplate: a set phrase that much of the likeliest text has, and the target never."""

import numpy as np

from textcomp.kernels.numbering import number_keys
from textcomp.language_models.vocabulary import START, sentence_sums, windows
from textcomp.ragged import Ragged
from textcomp.selection.relevance import Likeness
from textcomp.selection.task import Task

LEAST_USES = 30
FIXED_SHARE = 0.8  # of the uses of its rarer bigram are in the phrase
TACKED_ON = 0.15  # a phrase with this many different words before it, per use, suits any sentence
EXPECTED = 5  # times that the target would have the phrase, were such text of its kind
EXPECTED_IF_TACKED_ON = 0.3


def is_boilerplate(task: Task, likeness: Likeness) -> np.ndarray:
    """Which sentences of the shortlist have such a phrase of three words."""
    words = task.pool.words
    text = Ragged.joined([Ragged(w.tokens.codes, w.offsets) for w in (words, task.target)])
    seen, end = np.array(windows(text, 4)), len(words.tokens) + len(words)
    bigrams, count = number_keys(seen[-2:])
    uses = np.bincount(bigrams[:end], minlength=count)
    uses[bigrams[end:]] = 0
    # A window's phrase is its bigram and the one before, which the target must both lack.
    own, earlier = uses.take(bigrams[:end]), uses.take(np.roll(bigrams[:end], 1))
    places = np.flatnonzero((np.minimum(own, earlier) >= LEAST_USES) & (seen[-2, :end] != START))
    (phrases, count), (contexts, kinds) = (number_keys(seen[n:, places]) for n in (1, 0))
    times, owners = np.bincount(phrases, minlength=count), np.zeros(kinds, int)
    least = np.maximum(LEAST_USES, FIXED_SHARE * np.minimum(own, earlier)[places])
    if not (is_fixed := times[phrases] >= least).any():
        return np.zeros(len(words), bool)
    owners[contexts] = phrases
    is_tacked_on = np.bincount(owners, minlength=count) >= TACKED_ON * times
    odds = np.minimum(likeness.odds(words, task.background, task.stands_for), 1)
    expected = np.bincount(phrases, odds.repeat(words.lengths + 1)[places], count)
    is_lacking = expected >= np.where(is_tacked_on, EXPECTED_IF_TACKED_ON, EXPECTED)
    marks = np.zeros(len(bigrams), bool)
    marks[places] = is_fixed & is_lacking[phrases]
    return sentence_sums(marks, text)[: len(words)] > 0
