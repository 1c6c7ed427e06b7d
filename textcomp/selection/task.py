"""What a selector registers, what it is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

import numpy as np

from textcomp.kernels.space import Space
from textcomp.ragged import Words
from textcomp.selection.units import Units

BACKGROUND_TOKENS = 2_000_000  # at least, in the random sample of a pool
USUAL_BUDGET = 250_000  # sizes a search when there is no budget
SEARCHED_TOKENS = (400_000, 4_000_000)  # at least, at most

Score = Callable[[Words], np.ndarray]


class Ranking(NamedTuple):
    """Units of the pool, the most useful first, and the score of each."""

    units: np.ndarray
    scores: np.ndarray

    @classmethod
    def lowest_first(cls, scores: np.ndarray) -> "Ranking":
        """All the units, given a score for each."""
        units = np.argsort(scores, kind="stable")
        return cls(units, scores[units])


@dataclass(frozen=True)
class Task:
    """One target and its shortlist. All the sentences have the same list of words."""

    target: Words
    pool: Units  # the shortlist: sentences, or documents
    background: Words  # random sentences of the whole pool, in random order
    stands_for: np.ndarray  # how many sentences outside the shortlist each of those represents
    size: int  # of the vocabulary
    budget: int | None  # tokens
    space: Callable[[], Space]  # under the metric: row 0 is the target, and row i + 1 is unit i


@dataclass(frozen=True)
class Selector:
    """A way to choose training text, for `select --method`.

    `scorer` takes the target and a random sample of the pool, and returns a function that scores
    any sentences, the lowest being the best. The pool streams through that function, perhaps on
    other machines, and the best units make a shortlist. Without a scorer it is a random one.

    `rank` puts the shortlist in its final order, if that is not the order of the scores. A selector
    that `uses_metric` ranks the whole pool, in memory. `score` says what its numbers mean.
    One that is `filtered` never gets junk, such as stuffed keywords or mojibake.
    """

    name: str
    summary: str
    _: KW_ONLY
    scorer: Callable[[Words, Words], Score] | None = None
    rank: Callable[[Task], Ranking] | None = None
    uses_metric: bool = False
    filtered: bool = False
    score: str = "lower is better"

    def ranking(self, task: Task) -> Ranking:
        """The final order of a shortlist."""
        if self.rank:
            return self.rank(task)
        assert self.scorer is not None
        return Ranking.lowest_first(task.pool.scored(self.scorer(task.target, task.background)))


def searched_tokens(budget: int | None) -> int:
    """How much of the likeliest text is worth a closer look."""
    return int(np.clip(4 * (budget or USUAL_BUDGET), *SEARCHED_TOKENS))
