"""Guesses an English word's phones from its letters, with an n-gram model of both together.

A unit is a letter with the none, one or two phones that it stands for. The model reads from the
end of the word. benchmarks/vocabulary_spelling.py trains it on the CMU Pronouncing Dictionary.
"""

from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from textcomp.phonetics import Form

MODEL = Path(__file__).with_name("spelling.npz")
ORDER, BITS, BEAM = 6, 10, 12
EDGE = 1  # the unit before and after a word; an n-gram is its units' numbers, BITS bits each


class Speller:
    """P(unit | history) = share(history, unit) + rest(history) × P(unit | shorter history)."""

    def __init__(self, arrays: dict[str, np.ndarray]) -> None:
        self.keys = np.cumsum(arrays["key_steps"])
        self.shares, self.rests = arrays["shares"].astype(float), arrays["rests"].astype(float)
        self.phones = [tuple(unit[1:].split()) for unit in arrays["units"].tolist()]
        self.units = defaultdict(list)
        for number, unit in enumerate(arrays["units"].tolist()):
            self.units[unit[:1]].append(number)

    def guess(self, word: str) -> Form:
        """The likeliest phones of a word of the letters a to z and apostrophes."""
        histories, scores, paths = np.array([EDGE]), np.zeros(1), [()]
        for units in map(np.array, [*(self.units[letter] for letter in word[::-1]), [EDGE]]):
            totals = scores[:, None] + np.log(self._probabilities(histories[:, None], units))
            best = np.argsort(-totals, axis=None, kind="stable")[:BEAM]
            kept, chosen = np.unravel_index(best, totals.shape)
            histories = _last(histories[kept] << BITS | units[chosen], ORDER - 1)
            scores = totals[kept, chosen]
            paths = [self.phones[u] + paths[k] for k, u in zip(kept, units[chosen], strict=True)]
        return next(filter(None, paths), ())

    def _probabilities(self, histories: np.ndarray, units: np.ndarray) -> np.ndarray:
        total = self._value(self.shares, units, 1e-9)
        for length in range(1, ORDER):
            history = _last(histories, length)
            share = self._value(self.shares, history << BITS | units, 0)
            mixed = share + self._value(self.rests, history, 1) * total
            total = np.where(history >> BITS * (length - 1), mixed, total)
        return total

    def _value(self, values: np.ndarray, keys: np.ndarray, missing: float) -> np.ndarray:
        places = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == keys, values[places], missing)


def _last(keys: np.ndarray, units: int) -> np.ndarray:
    return keys & ((1 << BITS * units) - 1)


@cache
def speller() -> Speller:
    with np.load(MODEL) as arrays:
        return Speller(dict(arrays))
