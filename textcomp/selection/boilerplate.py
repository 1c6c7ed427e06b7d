"""Finds boilerplate: a set phrase that much of the likeliest text has, and the target never."""

import numpy as np

from textcomp.kernels.numbering import number_keys
from textcomp.language_models.vocabulary import END, START, window_offsets, windows
from textcomp.selection.relevance import Likeness
from textcomp.selection.task import Task
from textcomp.selection.units import codes_of

LEAST_USES = 30
FIXED_SHARE = 0.8  # of the uses of its rarer bigram are in the phrase
TACKED_ON = 0.15  # a phrase with this many different words before it, per use, suits any sentence
AFTER_END = 0.4  # of a last word's chance to end a sentence, in the words before a signature
EXPECTED = 5  # times that the target would have the phrase, were such text of its kind
EXPECTED_IF_TACKED_ON = 0.3
LONG_PHRASE = 7  # words, a sentence's start and end included, are boilerplate on any topic
DRIFT = 2.0  # words: the deviation of a phrase's distance from one end of its sentences


def find_boilerplate(task: Task, likeness: Likeness) -> tuple[np.ndarray, np.ndarray]:
    """Which sentences of the shortlist surely have such a phrase, and which may.

    A phrase has three words, and keeps near one place in its sentences.
    """
    words = task.pool.words
    text = codes_of(words) + codes_of(task.target)
    seen, end = np.array(windows(text, 4)), len(words.tokens) + len(words)
    bigrams, count = number_keys(seen[-2:])
    uses = np.bincount(bigrams[:end], minlength=count)
    is_known = np.zeros(count, bool)
    is_known[bigrams[end:]] = True
    # A window's phrase is its bigram and the one before. The target must lack one of them.
    own, earlier = bigrams[:end], np.roll(bigrams[:end], 1)
    rarer = np.minimum(uses.take(own), uses.take(earlier))
    is_new = ~(is_known.take(own) & is_known.take(earlier)) & (seen[-2, :end] != START)
    places = np.flatnonzero((rarer >= LEAST_USES) & is_new)
    (phrases, count), (contexts, kinds) = (number_keys(seen[n:, places]) for n in (1, 0))
    times, owners = np.bincount(phrases, minlength=count), np.zeros(kinds, int)
    edges = window_offsets(text)
    rows = np.searchsorted(edges, places, "right") - 1
    drifts = [_deviations(places - edges[rows + side], phrases, times) for side in (0, 1)]
    is_fixed = times[phrases] >= np.maximum(LEAST_USES, FIXED_SHARE * rarer[places])
    is_fixed &= (np.minimum(*drifts) <= DRIFT)[phrases]
    sure, doubtful = np.zeros((2, len(words)), bool)
    if not is_fixed.any():
        return sure, doubtful
    owners[contexts] = phrases
    is_tacked_on = np.bincount(owners, minlength=count) >= TACKED_ON * times
    odds = np.minimum(likeness.odds(words, task.background, task.stands_for), 1)
    expected = np.bincount(phrases, odds[rows], count)
    before, is_last = seen[-2, :end], seen[-1, :end] == END
    ending = np.bincount(before, is_last) / np.maximum(np.bincount(before), 1)
    after_end = np.bincount(phrases, ending[seen[0, places]], count) / times
    is_signature = is_tacked_on & (after_end >= AFTER_END * ending[before[is_last]].mean())
    is_signature &= expected >= EXPECTED_IF_TACKED_ON
    is_foreign = is_fixed & ~(is_known[own[places]] | is_known[earlier[places]])
    sure[rows[is_foreign & (is_signature | (expected >= EXPECTED))[phrases]]] = True
    doubtful[rows[is_foreign & is_tacked_on[phrases]]] = True
    fixed, span = places[is_fixed], LONG_PHRASE - 3
    sure[rows[is_fixed][span:][fixed[span:] - fixed[:-span] == span]] = True
    return sure, doubtful


def _deviations(values: np.ndarray, groups: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each group's mean absolute deviation."""
    means = np.bincount(groups, values, len(sizes)) / sizes
    return np.bincount(groups, abs(values - means[groups]), len(sizes)) / sizes
