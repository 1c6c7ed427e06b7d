"""The plan of a selection: what is chosen, on which held-out text it is measured, and its room."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textcomp.kernels.hashing import sentence_keys
from textcomp.ragged import Words
from textcomp.selection.leaks import Bar
from textcomp.selection.task import Selector, searched_tokens

OPEN_ENDED_TOKENS = 2_000_000  # are shortlisted when there is no budget, which keeps to 1 GB
MARGIN = 1.5  # a shortlist is scored again, against a better sample of the pool
FOLDS = 5
STEADY_TOKENS = 400  # with fewer held out, the curve is mostly noise


class Split(NamedTuple):
    """Each target's text to select for, and the text to measure that selection on."""

    training: list[Words]
    held_out: list[Words]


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


def cross_validation(targets: Sequence[Words], seed: int) -> Iterator[Split]:
    """The folds of the targets. One is enough for large ones, and a lone sentence has none."""
    pairs = [(words, _folds(words, seed)) for words in targets]
    for number in range(max(folds.max() for _, folds in pairs) + 1):
        yield Split(
            [words.take(np.flatnonzero(folds != number)) for words, folds in pairs],
            [words.take(np.flatnonzero(folds == number)) for words, folds in pairs],
        )
        if all(words.lengths[folds <= number].sum() >= STEADY_TOKENS for words, folds in pairs):
            return


def _folds(sentences: Words, seed: int) -> np.ndarray:
    """Each sentence's fold, or -1. Copies stay together."""
    kinds, kind = np.unique(sentence_keys(sentences), return_inverse=True)
    if len(kinds) == 1:
        return kind - 1
    return np.random.default_rng(seed).permutation(len(kinds))[kind] % FOLDS
