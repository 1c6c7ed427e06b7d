"""Linear interpolation of models, as one back-off model."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from textcomp.kernels.threads import in_threads
from textcomp.language_models.model import IMPOSSIBLE, BackoffModel, trie_of
from textcomp.language_models.vocabulary import END, START, UNKNOWN, Vocabulary, Windows

MOST_ITERATIONS = 1_000
TOLERANCE = 1e-6  # the change in a weight at which fitting stops


class Component:
    """A model as seen from the vocabulary of a mixture. It gives nothing to words that it lacks."""

    def __init__(self, model: BackoffModel, own: Vocabulary, shared: Vocabulary) -> None:
        self.model = model
        self.to_own, self.to_shared = own.ids(shared.words), shared.ids(own.words)
        self.to_own[[START, END]] = self.to_shared[[START, END]] = START, END

    def probability(self, windows: Windows) -> np.ndarray:
        """The probability of each window's last word."""
        own = [self.to_own[words] for words in windows]
        return 10 ** self.model.log10(own) * ((own[-1] != UNKNOWN) | (windows[-1] == UNKNOWN))

    def left_out(self) -> float:
        """The probability of its words that the mixture lacks."""
        lacking = np.flatnonzero(self.to_shared == UNKNOWN)[1:]
        return np.sum(10 ** self.model.levels[0].log10[lacking], dtype=float)

    def ngrams(self, order: int) -> np.ndarray:
        """Those whose words the mixture has."""
        own = self.model.ngrams(order)
        shared = self.to_shared[own]
        return shared[:, ((shared != UNKNOWN) | (own == UNKNOWN)).all(axis=0)]


def mix(components: Sequence[Component], weights: np.ndarray) -> BackoffModel:
    """Every component's n-grams, each with the weighted mean of their probabilities."""
    ngrams = [
        np.hstack([each.ngrams(order) for each in components if len(each.model.levels) >= order])
        for order in range(2, max(len(each.model.levels) for each in components) + 1)
    ]
    model = trie_of(ngrams, len(components[0].to_own))[0]
    del ngrams
    left_out = weights @ [each.left_out() for each in components]

    def mixed(order: int, rows: slice) -> np.ndarray:
        windows = model.ngrams(order, rows)
        mean = weights @ [each.probability(windows) for each in components]
        if order == 1 and rows.start == 0:
            mean[[START, UNKNOWN]] = 0, mean[UNKNOWN] + left_out
        return np.log10(np.maximum(mean, 10**IMPOSSIBLE)).astype(np.float32)

    for order, level in enumerate(model.levels, 1):
        blocks = in_threads(partial(mixed, order), level.blocks())
        level.log10 = np.concatenate([level.log10, *blocks])
    model.normalise()
    return model


def fit_weights(probabilities: np.ndarray) -> np.ndarray:
    """The likeliest weights, by EM, given each model's probabilities of some words in a row."""
    probabilities = probabilities[:, probabilities.any(axis=0)]
    weights = np.full(len(probabilities), 1 / len(probabilities))
    for _ in range(MOST_ITERATIONS if probabilities.size else 0):
        before = weights
        shares = weights * (probabilities @ (1 / (weights @ probabilities)))
        weights = shares / shares.sum()
        if np.abs(weights - before).max() < TOLERANCE:
            break
    weights = np.maximum(weights, 1 / sum(probabilities.shape))  # a few words rule no model out
    return weights / weights.sum()
