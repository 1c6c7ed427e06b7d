"""What a selector is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from textcomp.kernels.space import Space
from textcomp.ragged import Ragged
from textcomp.runtime import Runtime

BLOCK_TOKENS = 250_000
USUAL_BUDGET = 250_000  # sizes a shortlist when there is no budget


class Ranking(NamedTuple):
    """Units of the pool, the most useful first."""

    units: np.ndarray
    scores: np.ndarray


@dataclass(frozen=True)
class Task:
    """Unit i of the pool, a sentence or a document, is its sentences `units[i]:units[i + 1]`."""

    runtime: Runtime
    target: Ragged
    pool: Ragged
    units: np.ndarray
    usable: np.ndarray  # sentences that may be learnt from: the first of equal ones
    candidates: np.ndarray  # units that may be chosen
    size: int  # of the vocabulary
    budget: int | None  # tokens
    seed: int
    space: Callable[[], Space]  # row 0 is the whole target, and row i + 1 is unit i

    @cached_property
    def lengths(self) -> np.ndarray:
        """Each unit's tokens."""
        return np.diff(self.pool.offsets[self.units])

    def scores(self, score: Callable[[Ragged], np.ndarray]) -> np.ndarray:
        """A score for each sentence of the pool, block by block on the runtime's workers."""
        parts = []
        with self.runtime.progress("Scoring the pool", len(self.pool)) as advance:
            for part in self.runtime.map(score, self.pool.blocks(BLOCK_TOKENS)):
                parts.append(part)
                advance(len(part))
        return np.concatenate(parts)

    def per_token(self, scores: np.ndarray) -> np.ndarray:
        """Each unit's mean over its words and sentence ends, from the sentences' sums."""
        return np.add.reduceat(scores, self.units[:-1]) / (self.lengths + np.diff(self.units))

    def lowest_first(self, scores: np.ndarray) -> Ranking:
        """The candidates in order of a score for each unit."""
        units = self.candidates[np.argsort(scores[self.candidates], kind="stable")]
        return Ranking(units, scores[units])

    def sample(self, tokens: int) -> np.ndarray:
        """Random usable sentences, about this many tokens of them."""
        rows = np.random.default_rng(self.seed).permutation(np.flatnonzero(self.usable))
        return np.sort(rows[: reaching(self.pool.lengths[rows], tokens)])


def reaching(lengths: np.ndarray, tokens: float) -> int:
    """How many of the first items it takes to reach this many tokens, or all of them."""
    return min(int(np.searchsorted(np.cumsum(lengths), tokens)) + 1, len(lengths))


def at_random(task: Task) -> Ranking:
    """The baseline that any method has to beat."""
    return task.lowest_first(np.random.default_rng([task.seed, 1]).random(len(task.lengths)))
