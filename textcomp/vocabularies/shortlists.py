"""Chooses the words that are least confused with one another, from a matrix of likelihoods."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

EXHAUSTIVE_UP_TO = 20_000
RESTARTS = 20


@dataclass(frozen=True)
class Chooser:
    """A choice of words: each slot takes one of its candidates, and is said with its prior.

    A word also has the likelihood `lost` to words that stay, and costs those the errors `caused`.
    """

    likelihoods: np.ndarray
    slots: Sequence[np.ndarray]
    priors: np.ndarray
    lost: np.ndarray
    caused: np.ndarray

    @classmethod
    def among(
        cls, likelihoods: np.ndarray, slots: Sequence[np.ndarray], priors: np.ndarray
    ) -> Self:
        return cls(likelihoods, slots, priors, *np.zeros((2, len(likelihoods))))

    def beside(self, there: np.ndarray, back: np.ndarray) -> Self:
        """With words that stay, given each candidate's odds of being heard as one, and for one."""
        caused = back / (1 + back) / len(self.slots)
        return replace(self, lost=there * self.likelihoods.diagonal(), caused=caused)

    def risks(self, chosen: np.ndarray) -> np.ndarray:
        return 1 - self.likelihoods.diagonal()[chosen] / self._totals(chosen)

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
        return min(
            found, key=lambda chosen: round(self.error(chosen), 12)
        ), ways <= EXHAUSTIVE_UP_TO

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
                    chosen[slot] = word
                    totals = self._totals(chosen)
        return chosen

    def _totals(self, chosen: np.ndarray) -> np.ndarray:
        return self.likelihoods[np.ix_(chosen, chosen)].sum(axis=1) + self.lost[chosen]

    def _best_move(self, chosen: np.ndarray, slot: int, totals: np.ndarray) -> tuple[float, int]:
        """The gain in accuracy from a slot's best candidate, with the other slots as they are."""
        table, others = self.likelihoods, np.delete(chosen, slot)
        options = np.r_[chosen[slot], self.slots[slot][~np.isin(self.slots[slot], chosen)]]
        own = table.diagonal()
        rest = np.maximum(np.delete(totals, slot) - table[others, chosen[slot]], own[others])
        right = (np.delete(self.priors, slot) * own[others]) @ (
            1 / (rest[:, None] + table[np.ix_(others, options)])
        )
        rivals = table[np.ix_(options, others)].sum(axis=1) + self.lost[options]
        right += self.priors[slot] * own[options] / (own[options] + rivals)
        right -= self.caused[options]
        best = int(right.argmax()) if right.max() > right[0] + 1e-10 else 0
        return right[best] - right[0], int(options[best])
