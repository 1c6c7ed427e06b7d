"""Guesses an English word's phones from its letters, with an n-gram model of both together.

A unit is a letter with the none, one or two phones that it stands for. The model reads from the
end of the word. benchmarks/vocabulary_spelling.py trains it on the CMU Pronouncing Dictionary.
"""

from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from textcomp.phonetics import Form
from textcomp.text.verbalisation.cache import remembered

MODEL = Path(__file__).with_name("spelling.npz")
ORDER, BITS, BEAM, SHARED_LETTERS = 6, 10, 12, 5
EDGE = 1  # the unit before and after a word; an n-gram is its units' numbers, BITS bits each
_SHIFTS = BITS * np.arange(ORDER - 1)[:, None, None]  # to the oldest unit of each length of history
_MASKS = (1 << _SHIFTS + BITS) - 1

Beam = tuple[np.ndarray, np.ndarray, list[Form]]  # the best histories, their scores and phones


class Speller:
    """P(unit | history) = share(history, unit) + rest(history) × P(unit | shorter history)."""

    def __init__(self, arrays: dict[str, np.ndarray]) -> None:
        self.keys = np.cumsum(arrays["key_steps"])
        self.shares, self.rests = arrays["shares"].astype(float), arrays["rests"].astype(float)
        self.phones = [tuple(unit[1:].split()) for unit in arrays["units"].tolist()]
        self.units = defaultdict(list)
        for number, unit in enumerate(arrays["units"].tolist()):
            self.units[unit[:1]].append(number)
        self._ending = remembered(self._find_beam)  # many words share their last letters

    def guess(self, word: str) -> Form:
        """The likeliest phones of a word of the letters a to z and apostrophes."""
        beam = self._ending(word[-SHARED_LETTERS:])
        for letter in reversed(word[:-SHARED_LETTERS]):
            beam = self._extended(beam, self.units[letter])
        paths = self._extended(beam, [EDGE])[2]
        return next(filter(None, paths), ())

    def _find_beam(self, ending: str) -> Beam:
        if not ending:
            return np.array([EDGE]), np.zeros(1), [()]
        return self._extended(self._ending(ending[1:]), self.units[ending[0]])

    def _extended(self, beam: Beam, choices: list[int]) -> Beam:
        (histories, scores, paths), units = beam, np.array(choices)
        totals = scores[:, None] + np.log(self._probabilities(histories[:, None], units))
        kept, chosen = np.divmod((-totals).ravel().argsort(kind="stable")[:BEAM], len(units))
        steps = zip(kept.tolist(), units[chosen].tolist(), strict=True)
        return (
            (histories[kept] << BITS | units[chosen]) & _MASKS[-1, 0],
            totals[kept, chosen],
            [self.phones[unit] + paths[at] for at, unit in steps],
        )

    def _probabilities(self, histories: np.ndarray, units: np.ndarray) -> np.ndarray:
        """Every length of history is looked up at once, along a first axis."""
        history = histories & _MASKS
        shares = self._value(self.shares, history << BITS | units, 0)
        rests = self._value(self.rests, history, 1)
        is_whole = history >> _SHIFTS != 0
        total = self._value(self.shares, units, 1e-9)
        for share, rest in zip(shares * is_whole, np.where(is_whole, rests, 1), strict=True):
            total = share + rest * total
        return total

    def _value(self, values: np.ndarray, keys: np.ndarray, missing: float) -> np.ndarray:
        places = self.keys[:-1].searchsorted(keys)
        return np.where(self.keys[places] == keys, values[places], missing)


@cache
def speller() -> Speller:
    with np.load(MODEL) as arrays:
        return Speller(dict(arrays))
