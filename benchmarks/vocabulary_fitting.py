"""Fits the overlap model's constants and the articulatory weights by maximum likelihood."""

import numpy as np
from scipy.optimize import minimize
from textcomp_plugins.channels.articulatory import WEIGHTS, articulatory_channel
from vocabulary_data import among, both_ways

from textcomp.phonetics.alignment import Strings, align
from textcomp.phonetics.costs import CONSTANTS, HALF_MARGIN, step_costs
from textcomp.phonetics.phones import ARPABET

PHONES = tuple(ARPABET)
HUMAN_WEIGHT = 2  # how much more a human utterance counts than a synthetic one
LISTENER_WEIGHT = 10_000  # how many utterances Miller and Nicely's table counts as
RIDGE = 30
# Fits start from, and are drawn towards, round guesses, never the shipped values.
GUESSED_CONSTANTS = dict.fromkeys(CONSTANTS, 0.0) | {"scale": 0.4, "pull": 0.3, "margin": 2.0}
GUESSED_WEIGHTS = {
    key: 0.5 if key.startswith("heard") or key in ("manner", "rounding", "length") else 1.0
    for key in WEIGHTS
}
GUESSED_WEIGHTS |= {"height": 3, "backness": 2, "vowel and consonant": 3, "insertion": 2}
GUESSED_WEIGHTS |= {"vowel and obstruent": 2, "vowel and glide": 2, "gap stop": 2}
GUESSED_WEIGHTS |= {"gap vowel": 3, "gap fricative": 2, "gap sibilant": 3, "gap sonorant": 3}


class Evidence:
    """Every pair of words within some vocabularies. A word is spoken in its first form."""

    def __init__(self, vocabularies, weight=1):
        pairs = [(a, b) for each in vocabularies for a in each.words for b in each.words]
        forms = [
            (next(iter(a.forms)), form, at) for at, (a, b) in enumerate(pairs) for form in b.forms
        ]
        spoken, heard, cells = zip(*forms, strict=True)
        numbers = {phone: number for number, phone in enumerate(PHONES)}
        self.spoken, self.heard = Strings.of(spoken, numbers), Strings.of(heard, numbers)
        self.cell = np.array(cells)
        self.firsts = np.flatnonzero(np.diff(self.cell, prepend=-1))
        sizes = [len(each.words) for each in vocabularies for _ in each.words]
        self.row = np.repeat(np.arange(len(sizes)), sizes)
        self.counts = weight * np.concatenate([each.counts.ravel() for each in vocabularies])
        self.bags = np.array([[form.count(phone) for phone in PHONES] for form in heard], float)

    def loss(self, costs):
        """The negative log likelihood, and its gradient by `_flat(costs)` along the best paths."""
        steps = align(self.spoken, self.heard, costs.steps)
        taken = np.ravel_multi_index(steps[1:], costs.steps.shape, mode="wrap")
        distance = np.bincount(steps.pair, costs.steps.ravel()[taken])
        score = self.bags @ costs.pull - costs.penalty(distance)
        best = np.lexsort((-score, self.cell))[self.firsts]
        odds = np.exp(score[best]) + 1e-300
        p = odds / np.bincount(self.row, odds)[self.row]
        slope = np.zeros(len(score))
        slope[best] = np.bincount(self.row, self.counts)[self.row] * p - self.counts
        by_distance = -slope * (1 + costs.margin * HALF_MARGIN / (distance + HALF_MARGIN) ** 2)
        by_step = np.bincount(taken, by_distance[steps.pair], costs.steps.size)
        by_margin = -slope @ (distance / (distance + HALF_MARGIN))
        return -self.counts @ np.log(p), np.r_[by_step, slope @ self.bags, by_margin]


def fit_constants(channel, vocabularies):
    assert tuple(channel.phones) == PHONES
    evidence = [Evidence(vocabularies)]
    return _fit(evidence, lambda values: step_costs(channel, values), GUESSED_CONSTANTS)


def fit_weights(constants, synthetic, human, listeners=None, pairs=slice(None)):
    """On PocketSphinx's word confusions, and on some `pairs` of the listeners' consonants."""

    def disagreement(values):
        phones, similarity = listeners
        ours = both_ways(among(articulatory(values), phones))[pairs]
        theirs = both_ways(similarity)[pairs]
        return -LISTENER_WEIGHT * theirs @ np.log(ours / ours.sum()) / theirs.sum()

    def costs_of(values):
        return step_costs(articulatory(values), constants)

    evidence = [Evidence(synthetic), Evidence(human, HUMAN_WEIGHT)]
    return _fit(evidence, costs_of, GUESSED_WEIGHTS, 0, listeners and disagreement)


def articulatory(weights):
    return articulatory_channel("articulatory", PHONES, weights)


def _fit(evidence, costs_of, guesses, lowest=None, further_loss=None):
    start = np.array(list(guesses.values()), float)

    def costs_at(values):
        return costs_of(dict(zip(guesses, values, strict=True)))

    def objective(values):
        costs = costs_at(values)
        nudged = [_flat(costs_at(values + 1e-5 * unit)) for unit in np.eye(len(values))]
        loss, slope = map(sum, zip(*(each.loss(costs) for each in evidence), strict=True))
        gradient = (nudged - _flat(costs)) @ slope / 1e-5 + 2 * RIDGE * (values - start)
        if further_loss:
            points = [values, *(values + 1e-5 * np.eye(len(values)))]
            here, *near = (further_loss(dict(zip(guesses, at, strict=True))) for at in points)
            loss, gradient = loss + here, gradient + (np.array(near) - here) / 1e-5
        return (loss + RIDGE * ((values - start) ** 2).sum()) / 1e4, gradient / 1e4

    bounds, options = [(lowest, None)] * len(start), {"maxiter": 40}
    found = minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    return dict(zip(guesses, found.x.round(2).tolist(), strict=True))


def _flat(costs):
    return np.r_[costs.steps.ravel(), costs.pull, costs.margin]
