"""How often a model is in each state, and uses each n-gram, in the text that it would generate.

A state is the longest n-gram that the model has for the words so far.
"""

import numpy as np

from textcomp.language_models.model import BackoffModel
from textcomp.language_models.vocabulary import END, START

ByLevel = list[np.ndarray]
MOST_STEPS = 100
TOLERANCE = 0.01  # the probability that a step may still move
_ROUNDING = 1e-9  # a difference this much smaller than its terms is noise


class Flows:
    """Follows probability through a model's n-grams and back-off weights."""

    def __init__(self, model: BackoffModel) -> None:
        self.levels = model.levels
        self.contexts = [np.zeros(len(self.levels[0]), np.int32), *(c for *_, c in model.steps())]
        self.suffixes = [level.suffixes() for level in self.levels]

    def stationary(self) -> tuple[ByLevel, ByLevel]:
        """The share of words that are predicted from each state, and by each n-gram."""
        states = [np.zeros(len(level)) for level in self.levels[:-1]]
        states[0] = _power(self.levels[0].log10)
        for step in range(MOST_STEPS):
            before, states = states, self._following(self._uses(states))
            if step >= len(self.levels):  # the longest states have been reached
                pairs = list(zip(before, states, strict=True))
                if sum(np.abs(new - old).sum() for old, new in pairs) < TOLERANCE:
                    break
                states = [(old + new) / 2 for old, new in pairs]  # sentences of one length cycle
        return states, self._uses(states)

    def reaching(self, states: ByLevel) -> ByLevel:
        """For each n-gram, the share of states in which its last word would be predicted by it."""
        arriving = [np.zeros(1), *states]  # at the empty context, and at each state
        leaving: ByLevel = []  # what backs off from each state
        for n in range(len(states) - 1, -1, -1):
            leaving.insert(0, arriving[n + 1] * _power(self.levels[n].backoff))
            arriving[n] = arriving[n] + self._down(n, leaving[0])
        reaching = [own[contexts] for own, contexts in zip(arriving, self.contexts, strict=True)]
        for n, own in enumerate(reaching[:-1]):  # less where a longer n-gram has the word
            left = own - self._down(n + 1, leaving[n][self.contexts[n + 1]])
            reaching[n] = left * (left > _ROUNDING * own)
        return reaching

    def folded(self, shares: ByLevel, moves: ByLevel | None = None) -> ByLevel:
        """Add the share of each n-gram, or of those that `moves` marks, to its suffix's."""
        shares = list(shares)
        for n in range(len(shares) - 1, 0, -1):
            shares[n - 1] = shares[n - 1] + self._down(n, shares[n] * (moves[n] if moves else 1))
        return shares

    def _down(self, n: int, values: np.ndarray) -> np.ndarray:
        """The sums of a level's values, by suffix."""
        return np.bincount(self.suffixes[n], values, len(self.levels[n].offsets) - 1)

    def _uses(self, states: ByLevel) -> ByLevel:
        pairs = zip(self.reaching(states), self.levels, strict=True)
        return [share * _power(level.log10) for share, level in pairs]

    def _following(self, uses: ByLevel) -> ByLevel:
        """An n-gram leads to itself, or if it is too long to its suffix, and END leads to START."""
        *states, longest = uses
        states[-1] += self._down(len(states), longest)
        ends, ended = np.array([END, END + 1]), 0.0
        for own, longer in zip(states, self.levels[1:], strict=True):
            ended += own[slice(*ends)].sum()
            own[slice(*ends)], ends = 0, longer.offsets[ends]
        states[0][START] = ended
        return states


def _power(log10: np.ndarray) -> np.ndarray:
    return np.exp(log10 * np.log(10), dtype=float)
