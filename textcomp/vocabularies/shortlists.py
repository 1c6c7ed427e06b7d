"""Chooses the words that are least confused with one another, from a matrix of likelihoods."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

EXHAUSTIVE_UP_TO = 20_000
RESTARTS = 20


class Chooser:
    """A choice of words: each slot takes one of its candidates, and is said with its prior.

    Beside words that stay, `odds` has each candidate's of being heard as one, and for one.
    """

    def __init__(
        self,
        likelihoods: np.ndarray,
        slots: Sequence[np.ndarray],
        frequencies: np.ndarray,
        odds: Sequence[np.ndarray] = (),
    ) -> None:
        self.likelihoods, self.own = likelihoods, likelihoods.diagonal().copy()
        self.slots, self.priors = slots, frequencies / frequencies.sum()
        there, back = odds or np.zeros((2, len(likelihoods)))
        self.lost, self.caused = there * self.own, back / (1 + back) / len(slots)

    def risks(self, chosen: np.ndarray) -> np.ndarray:
        heard = self.likelihoods[np.ix_(chosen, chosen)].sum(axis=1)
        return 1 - self.own[chosen] / (heard + self.lost[chosen])

    def error(self, chosen: np.ndarray) -> float:
        return float(self.priors @ self.risks(chosen) + self.caused[chosen].sum())

    def best(
        self, start: np.ndarray, seed: int, interchangeable: bool = False
    ) -> tuple[np.ndarray, bool]:
        """The best choice found, and whether every choice was tried. Ties keep `start`."""
        fixed = [int(slot[0]) for slot in self.slots if len(slot) == 1]
        pool, free = self.slots[-1], len(self.slots) - len(fixed)
        ways = math.comb(len(pool), free) if interchangeable else math.prod(map(len, self.slots))
        random = np.random.default_rng(seed)
        if ways > EXHAUSTIVE_UP_TO:
            starts = [start]
            for _ in range(RESTARTS if len(self.slots) <= 200 else 0):
                if interchangeable:
                    starts.append(np.array([*fixed, *random.choice(pool, free, replace=False)]))
                else:
                    starts.append(np.array([random.choice(slot) for slot in self.slots]))
            found = list(map(self._descend, starts))
        elif interchangeable:
            found = [np.array([*fixed, *rest]) for rest in itertools.combinations(pool, free)]
        else:
            found = list(map(np.array, itertools.product(*self.slots)))
        best = min(found, key=lambda chosen: round(self.error(chosen), 12))
        return best, ways <= EXHAUSTIVE_UP_TO

    def best_changes(self, start: np.ndarray, most: int) -> np.ndarray:
        """Make the most helpful change, then the next, in at most `most` slots."""
        chosen = start.copy()
        for _ in range(most):
            totals = self._totals(chosen)
            moves = [self._best_move(chosen, slot, totals) for slot in range(len(chosen))]
            slot = int(np.argmax([gain for gain, _ in moves]))
            chosen[slot] = moves[slot][1]
        return chosen

    def _descend(self, start: np.ndarray) -> np.ndarray:
        chosen, before = start.copy(), None
        while not np.array_equal(chosen, before):  # type: ignore[arg-type]
            before, totals = chosen.copy(), self._totals(chosen)
            for slot in range(len(chosen)):
                if (word := self._best_move(chosen, slot, totals)[1]) != chosen[slot]:
                    totals += self.likelihoods[:, word] - self.likelihoods[:, chosen[slot]]
                    chosen[slot] = word
        return chosen

    def _totals(self, chosen: np.ndarray) -> np.ndarray:
        """Every word's likelihood of being heard as a chosen one, or as one that stays."""
        return self.likelihoods[:, chosen].sum(axis=1) + self.lost

    def _best_move(self, chosen: np.ndarray, slot: int, totals: np.ndarray) -> tuple[float, int]:
        """The gain in accuracy from a slot's best candidate, with the other slots as they are."""
        table, own, present = self.likelihoods, self.own, chosen[slot]
        is_free, priors = np.ones(len(own), bool), self.priors.copy()
        is_free[chosen], priors[slot] = False, 0
        options = np.append(present, self.slots[slot][is_free[self.slots[slot]]])
        rivals = (totals[options] - table[options, present]).clip(0)
        right = self.priors[slot] * own[options] / (own[options] + rivals) - self.caused[options]
        rest = np.maximum(totals[chosen] - table[chosen, present], own[chosen])[:, None]

        def gains(places: np.ndarray) -> np.ndarray:
            taken = table[np.ix_(chosen, options[places])]
            return right[places] - (priors * own[chosen]) @ (taken / rest / (rest + taken))

        # The other words can only lose by a candidate, so few are worth trying on them.
        places = np.flatnonzero(right >= gains(np.array([0]))[0])
        found = gains(places)
        best = int(found.argmax()) if found.max() > found[0] + 1e-10 else 0
        return found[best] - found[0], int(options[places[best]])
