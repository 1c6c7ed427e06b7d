"""What a selection is to choose, and how long a shortlist that takes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textcomp.selection.folds import Split
from textcomp.selection.leaks import Bar
from textcomp.selection.task import Selector, searched_tokens

OPEN_ENDED_TOKENS = 2_000_000  # are shortlisted when there is no budget, which keeps to 1 GB
MARGIN = 1.5  # a shortlist is scored again, against a better sample of the pool


@dataclass
class Plan:
    """What is to be chosen. The first split has all of the targets' text to select for.

    The shortlist has an order for each target of each split, in turn, with `room` for some tokens.
    """

    selector: Selector
    splits: Sequence[Split]
    weights: np.ndarray  # of the targets
    budget: int | None
    by_document: bool
    seed: int

    def __post_init__(self) -> None:
        self.bar = Bar(*self.splits[0])
        largest = searched_tokens(self.share(self.budget, int(self.weights.argmax())))
        open_ended = max(OPEN_ENDED_TOKENS / len(self.weights), MARGIN * searched_tokens(1))
        room = MARGIN * max(self.budget, largest) if self.budget else open_ended
        self.room = np.inf if self.selector.uses_metric else room

    def share(self, budget: int | None, target: int) -> int | None:
        """Twice a target's share of a budget, since what it chooses may be another's choice too."""
        return budget and int(np.ceil(budget * min(1, 2 * self.weights[target])))
