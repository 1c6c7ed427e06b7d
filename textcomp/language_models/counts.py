"""The windows of a corpus and their counts, from the database's n-grams."""

from typing import NamedTuple

import numpy as np

from textcomp.store.corpus import Corpus

OPENS, CLOSES = -1, -2  # the database's sentence boundaries


class Counted(NamedTuple):
    """Columns of `keys` are windows of term ids. Equal windows may come more than once."""

    keys: np.ndarray
    counts: np.ndarray
    terms: list[str]


def count_windows(corpus: Corpus, column: str, order: int) -> Counted:
    """A sentence's first words have shorter histories: the starts of the n-grams that open it."""
    longest = corpus.ngrams(f"{column}-{order}", padded=True)
    predicted, opens = longest.keys[-1] != OPENS, longest.keys[0] == OPENS
    keys, counts = [longest.keys[:, predicted]], [longest.counts[predicted]]
    openings, times = longest.keys[:, opens], longest.counts[opens]
    for length in range(order - 1, 1, -1):
        openings = openings[:length]
        if length > 2:  # whole sentences this short open no longer n-gram
            short = corpus.ngrams(f"{column}-{length}", padded=True)
            whole = (short.keys[0] == OPENS) & (short.keys[-1] == CLOSES)
            openings = np.hstack([openings, short.keys[:, whole]])
            times = np.concatenate([times, short.counts[whole]])
        keys.append(np.pad(openings, ((order - length, 0), (0, 0)), constant_values=OPENS))
        counts.append(times)
    return Counted(np.hstack(keys), np.concatenate(counts), longest.terms)
