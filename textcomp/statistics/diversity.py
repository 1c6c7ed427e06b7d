"""Lexical diversity, by measures that do not fall with a text's length."""

from typing import NamedTuple

import numpy as np

from textcomp.kernels.jit import compiled

MATTR_WINDOW = 50
MTLD_THRESHOLD = 0.72


class Diversity(NamedTuple):
    """For each text. MATTR is NaN for one shorter than the window, MTLD if no word recurs."""

    types: np.ndarray
    mattr: np.ndarray
    mtld: np.ndarray


def diversity(ids: np.ndarray, offsets: np.ndarray) -> Diversity:
    """The measures of the texts that `offsets` marks out in a run of term ids.

    MATTR is the mean type-token ratio of all windows. MTLD is the mean length of the stretches that
    take the ratio down to the threshold, averaged over reading forwards and backwards.
    """
    sizes = np.diff(offsets)
    types, in_windows = np.zeros((2, len(sizes)), np.int64)
    factors = np.zeros((2, len(sizes)))
    seen = np.full((3, int(ids.max(initial=0)) + 1), -1, np.int64)
    _measure(ids, offsets, seen, (types, in_windows, factors), work=6 * len(ids))
    windows = np.where(sizes < MATTR_WINDOW, np.nan, sizes - MATTR_WINDOW + 1)
    mtld = (sizes / np.where(factors > 0, factors, np.nan)).mean(axis=0)
    return Diversity(types, in_windows / windows / MATTR_WINDOW, mtld)


@compiled
def _measure(ids: np.ndarray, offsets: np.ndarray, seen: np.ndarray, found: tuple) -> None:
    types, in_windows, factors = found
    stretch = 0
    for text in range(len(offsets) - 1):
        start, end = offsets[text], offsets[text + 1]
        for at in range(start, end):
            earlier, seen[2, ids[at]] = seen[2, ids[at]], at
            types[text] += earlier < start
            # The windows in which this token is the first of its type.
            first = max(earlier + 1, at - MATTR_WINDOW + 1, start)
            in_windows[text] += max(min(at, end - MATTR_WINDOW) - first + 1, 0)
        for way in range(2):
            stretch, length, distinct = stretch + 1, 0, 0
            for at in range(start, end):
                term = ids[start + end - 1 - at if way else at]
                length += 1
                distinct += int(seen[way, term] != stretch)
                seen[way, term] = stretch
                if distinct / length <= MTLD_THRESHOLD:
                    factors[way, text] += 1
                    stretch, length, distinct = stretch + 1, 0, 0
            if length:
                factors[way, text] += (1 - distinct / length) / (1 - MTLD_THRESHOLD)
