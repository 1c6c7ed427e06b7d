"""Linear interpolation of models, as one back-off model."""

from collections.abc import Sequence

import numpy as np

from textcomp.kernels.threads import in_threads
from textcomp.language_models.model import IMPOSSIBLE, BackoffModel, trie_of
from textcomp.language_models.vocabulary import END, START, UNKNOWN, Vocabulary, Windows

MOST_ITERATIONS = 1_000
TOLERANCE = 1e-6  # the change in a weight at which fitting stops
LEAST_WEIGHT = 0.001  # so that the words of every model stay possible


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
    for order, level in enumerate(model.levels, 1):

        def mixed(rows: slice, order: int = order) -> np.ndarray:
            windows = list(model.ngrams(order, rows))
            mean = weights @ [each.probability(windows) for each in components]
            if order == 1 and rows.start == 0:
                mean[START] = 0
            return np.log10(np.maximum(mean, 10**IMPOSSIBLE)).astype(np.float32)

        level.log10 = np.concatenate([level.log10, *in_threads(mixed, level.blocks())])
    words = model.levels[0]
    # The words that a smaller vocabulary leaves out become unknown ones.
    left_out = sum(
        weight
        * np.sum(
            10 ** each.model.levels[0].log10[END + 1 :][each.to_shared[END + 1 :] == UNKNOWN],
            dtype=float,
        )
        for weight, each in zip(weights, components, strict=True)
    )
    words.log10[UNKNOWN] = np.log10(10 ** float(words.log10[UNKNOWN]) + left_out)
    model.normalise()
    return model


def fit_weights(probabilities: np.ndarray) -> np.ndarray:
    """The likeliest weights, by EM, given each model's probabilities of some words in a row."""
    probabilities = probabilities[:, probabilities.any(axis=0)]
    weights = np.full(len(probabilities), 1 / len(probabilities))
    for _ in range(MOST_ITERATIONS if probabilities.size else 0):
        before = weights
        weights = (
            weights * (probabilities @ (1 / (weights @ probabilities))) / probabilities.shape[1]
        )
        if np.abs(weights - before).max() < TOLERANCE:
            break
    weights = np.maximum(weights, LEAST_WEIGHT)
    return weights / weights.sum()
