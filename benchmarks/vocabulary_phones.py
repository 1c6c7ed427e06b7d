"""Fits the constants for channels of phones, and the articulatory weights."""

import numpy as np
from vocabulary_data import among, both_ways
from vocabulary_evidence import PHONES, Evidence, closed_choices, flat, minimum, slopes

from textcomp.phonetics.articulation import WEIGHTS, articulatory_channel
from textcomp.phonetics.costs import CONSTANTS, phone_costs

HUMAN_WEIGHT = 2  # how much more a human utterance counts than a synthetic one
LISTENER_WEIGHT = 10_000  # how many utterances Miller and Nicely's table counts as
RIDGE = 30
UTTERANCES = 10_000  # scales the loss for the optimiser
# Fits start from, and are drawn towards, round guesses, never the shipped values.
GUESSED_CONSTANTS = dict.fromkeys(CONSTANTS, 0.0) | {"scale": 0.4, "pull": 0.3, "margin": 2.0}
GUESSED_WEIGHTS = {
    key: 0.5 if key.startswith("heard") or key in ("manner", "rounding", "length") else 1.0
    for key in WEIGHTS
}
GUESSED_WEIGHTS |= {"height": 3, "backness": 2, "vowel and consonant": 3, "insertion": 2}
GUESSED_WEIGHTS |= {"vowel and obstruent": 2, "vowel and glide": 2, "gap stop": 2}
GUESSED_WEIGHTS |= {"gap vowel": 3, "gap fricative": 2, "gap sibilant": 3, "gap sonorant": 3}


def fit_constants(channel, vocabularies, without_fold=None):
    assert tuple(channel.phones) == PHONES
    sets = [(Evidence(closed_choices(vocabularies, without_fold)), 1)]
    return _fit(sets, lambda values: phone_costs(channel, values), GUESSED_CONSTANTS)


def fit_weights(constants, synthetic, human, listeners=None, pairs=slice(None)):
    """On PocketSphinx's word confusions, and on some `pairs` of the listeners' consonants."""

    def disagreement(values):
        phones, similarity = listeners
        ours = both_ways(among(articulatory(values), phones))[pairs]
        theirs = both_ways(similarity)[pairs]
        return -LISTENER_WEIGHT * theirs @ np.log(ours / ours.sum()) / theirs.sum()

    def costs_of(values):
        return phone_costs(articulatory(values), constants)

    sets = [(synthetic, 1), (human, HUMAN_WEIGHT)]
    sets = [(Evidence(closed_choices(measured)), say) for measured, say in sets]
    return _fit(sets, costs_of, GUESSED_WEIGHTS, 0, disagreement if listeners else lambda _: 0.0)


def articulatory(weights):
    return articulatory_channel("articulatory", (), weights)


def _fit(sets, costs_of, guesses, lowest=None, further_loss=lambda values: 0.0):
    def named(values):
        return dict(zip(guesses, values.tolist(), strict=True))

    def objective(values):
        costs, loss, by_cost = costs_of(named(values)), further_loss(named(values)), 0
        for evidence, say in sets:
            own = evidence.loss(costs)
            loss, by_cost = loss + say * own[0], by_cost + say * own[1]
        gradient = slopes(lambda at: flat(costs_of(named(at))), values) @ by_cost
        gradient += slopes(lambda at: further_loss(named(at)), values)
        return loss / UTTERANCES, gradient / UTTERANCES

    start = np.array(list(guesses.values()), float)
    return named(minimum(objective, start, RIDGE / UTTERANCES, lowest).round(2))
