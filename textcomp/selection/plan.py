"""What a selection is to choose, and how long a shortlist that takes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from textcomp.selection.folds import Split
from textcomp.selection.task import Selector, searched_tokens

OPEN_ENDED_TOKENS = 2_000_000  # are shortlisted when there is no budget, which keeps to 1 GB
MARGIN = 1.5  # a shortlist is scored again, against a better sample of the pool


@dataclass
class Plan:
    """What is to be chosen. The first split has all of the targets' text to select for.

    The shortlist has an order for each target of each split, in turn.
    """

    selector: Selector
    splits: Sequence[Split]
    weights: np.ndarray  # of the targets
    budget: int | None
    by_document: bool
    seed: int
    room: float = field(init=False)  # the tokens on each target's shortlist

    def __post_init__(self) -> None:
        self.room = self._room()

    def _room(self) -> float:
        if self.selector.uses_metric:
            return np.inf
        if self.budget is None:
            return max(OPEN_ENDED_TOKENS / len(self.weights), MARGIN * searched_tokens(1))
        largest = self.budget_of(int(self.weights.argmax()))
        return MARGIN * max(self.budget, searched_tokens(largest))

    def budget_of(self, target: int) -> int | None:
        """Twice a target's share, since what it chooses may be another's choice too."""
        return self.budget and int(np.ceil(self.budget * min(1, 2 * self.weights[target])))
