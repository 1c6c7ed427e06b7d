"""The likelihood of measured confusions under the overlap model's costs, and its maximum."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from vocabulary_data import Mishearings, Vocabulary, edit_distances, fold_of, folds_of

from textcomp.phonetics.alignment import align, numbered
from textcomp.phonetics.costs import HALF_MARGIN
from textcomp.phonetics.phones import ARPABET
from textcomp.ragged import offsets_of, row_places

PHONES = tuple(ARPABET)
NUDGE = 1e-5
SURE_RIVALS, SAMPLING_SLOPE, LEAST_SAMPLED = 8, 1.3, 0.003  # of rivals in an open vocabulary


class Choice(NamedTuple):
    """How often each rival was heard for a word. A sampled rival stands for `weights` words."""

    spoken: object
    rivals: list
    counts: np.ndarray
    weights: np.ndarray


def closed_choices(measured: list[Vocabulary], without_fold=None) -> list[Choice]:
    """The words of a fold that is left out are neither spoken nor heard."""
    found = []
    for each in measured:
        kept = np.flatnonzero(folds_of(each.words) != without_fold)
        rivals, ones = [each.words[at] for at in kept], np.ones(len(kept))
        found += [Choice(each.words[at], rivals, each.counts[at, kept], ones) for at in kept]
    return [choice for choice in found if choice.counts.any()]


def open_choices(measured: Mishearings, without_fold=None) -> list[Choice]:
    """Near rivals and a sample of far ones. Roots keep frequent words from deciding the fit."""
    words, random = measured.words, np.random.default_rng(0)
    edits, kept = edit_distances(words), folds_of(words) != without_fold
    rows = defaultdict(lambda: np.zeros(len(words)))
    for (spoken, heard), count in measured.counts.items():
        if kept[spoken] and kept[heard]:
            rows[spoken][heard] = count**0.5
    found = []
    for spoken, counts in rows.items():
        beyond = edits[spoken] - np.sort(edits[spoken])[SURE_RIVALS]
        chance = np.where(counts, 1, np.exp(-SAMPLING_SLOPE * beyond).clip(LEAST_SAMPLED, 1))
        drawn = np.flatnonzero((random.random(len(words)) < chance) & kept & (edits[spoken] > 0))
        rivals, shares = [words[at] for at in drawn], counts[drawn] / counts.sum() ** 0.5
        found.append(Choice(words[spoken], rivals, shares, 1 / chance[drawn]))
    return found


def spoken_in(fold: int, choices: list[Choice]) -> list[Choice]:
    return [choice for choice in choices if fold_of(choice.spoken.text) == fold]


class Evidence:
    """Choices, with each distinct pair of words aligned once. A word is said in its first form."""

    def __init__(self, choices: list[Choice]):
        words = {word.text: word for each in choices for word in (each.spoken, *each.rivals)}
        places = {text: at for at, text in enumerate(words)}
        self.row = np.repeat(np.arange(len(choices)), [len(each.rivals) for each in choices])
        spoken = np.array([places[each.spoken.text] for each in choices])[self.row]
        heard = np.array([places[word.text] for each in choices for word in each.rivals])
        pairs, self.cell = np.unique(spoken * len(words) + heard, return_inverse=True)
        spoken, heard = np.divmod(pairs, len(words))
        self.is_error = spoken != heard
        forms = [form for word in words.values() for form in word.forms]
        strings = numbered(forms, {phone: number for number, phone in enumerate(PHONES)})
        starts = offsets_of(np.array([len(word.forms) for word in words.values()]))
        self.pair = np.repeat(np.arange(len(pairs)), np.diff(starts)[heard])
        self.said, self.got = starts[spoken][self.pair], row_places(starts, heard)
        self.spoken, self.heard = strings.take(self.said), strings.take(self.got)
        self.bags = np.array([[form.count(phone) for phone in PHONES] for form in forms], float)
        counts = np.concatenate([each.counts for each in choices])
        self.counts, self.trials = np.bincount(self.cell, counts), np.bincount(self.row, counts)
        self.weights = np.concatenate([each.weights for each in choices])
        self.errors = self.counts @ self.is_error

    def loss(self, costs, log_clarity=0.0, bonus=0.0):
        """The negative log likelihood, and its gradients by `flat(costs)` and by the other two.

        `bonus` is added to the spoken word's own score.
        """
        steps = align(self.spoken, self.heard, costs.steps)
        taken = np.ravel_multi_index(steps[1:], costs.steps.shape, mode="wrap")
        distance, pulls = (
            np.bincount(steps.pair, costs.steps.ravel()[taken]),
            self.bags @ costs.pull,
        )
        clarity = np.exp(log_clarity)
        by_form = clarity * (pulls[self.got] - pulls[self.said] - costs.penalty(distance))
        firsts = np.flatnonzero(np.diff(self.pair, prepend=-1))
        best = np.lexsort((-by_form, self.pair))[firsts]
        score = by_form[best] - bonus * self.is_error
        odds = np.exp(score)[self.cell] * self.weights + 1e-300
        totals = np.bincount(self.row, odds)
        by_score = np.bincount(self.cell, odds * (self.trials / totals)[self.row]) - self.counts
        slope = np.zeros(len(by_form))
        slope[best] = clarity * by_score
        by_distance = -slope * (1 + costs.margin * HALF_MARGIN / (distance + HALF_MARGIN) ** 2)
        by_step = np.bincount(taken, by_distance[steps.pair], costs.steps.size)
        got, said = (np.bincount(side, slope, len(self.bags)) for side in (self.got, self.said))
        by_margin = -slope @ (distance / (distance + HALF_MARGIN))
        return (
            self.trials @ np.log(totals) - self.counts @ score,
            np.r_[by_step, (got - said) @ self.bags, by_margin],
            np.array([by_score @ by_form[best], -by_score @ self.is_error]),
        )


def flat(costs) -> np.ndarray:
    return np.r_[costs.steps.ravel(), costs.pull, costs.margin]


def slopes(function, values: np.ndarray) -> np.ndarray:
    """The derivative by each value, from finite differences."""
    nudged = [function(values + NUDGE * unit) for unit in np.eye(len(values))]
    return (np.array(nudged) - function(values)) / NUDGE


def minimum(objective, start, ridge, lowest=None, iterations=40) -> np.ndarray:
    """Where `objective`, which also gives its gradient, plus a pull towards `start` is least."""

    def penalised(values):
        loss, gradient = objective(values)
        away = values - start
        return loss + (ridge * away) @ away, gradient + 2 * ridge * away

    bounds, options = [(lowest, None)] * len(start), {"maxiter": iterations, "maxcor": 30}
    return minimize(penalised, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
