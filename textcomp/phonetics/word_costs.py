"""What each step of an alignment costs under a channel that comes from recognised words."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from textcomp.phonetics.alignment import FIRST, LAST, MIDDLE
from textcomp.phonetics.channels import Channel
from textcomp.phonetics.costs import NEVER, Costs, vowels_among
from textcomp.phonetics.general import (
    Weights,
    at_level_of,
    costs_of,
    general_odds,
    shipped_weights,
)

PLACES = {FIRST: "first", MIDDLE: "middle", LAST: "last"}
MOST_PULL = 5.0  # so that a confusion which never happens cannot outweigh all others
SHARPNESS = 2.0  # of the curve that keeps costs above 0


def word_costs(channel: Channel, weights: Weights | None = None) -> Costs:
    """Counts from transcripts are few, so they correct the default instead of replacing it."""
    weights = weights or shipped_weights()
    counts, vowels = channel.square(channel.phones), vowels_among(channel.phones)
    if not channel.is_fitted:
        return placed_costs(costs_of(counts), vowels, weights["constants"])
    return corrected_costs(counts, general_odds(channel.phones, weights), vowels, weights)


def corrected_costs(
    counts: np.ndarray, odds: np.ndarray, vowels: np.ndarray, weights: Weights
) -> Costs:
    """The costs of the default's `odds`, moved towards what the `counts` show."""
    trust, expected = weights["transcripts"], at_level_of(counts, odds)
    surprise = costs_of(counts + np.exp(trust["log prior count"]) * expected) - costs_of(expected)
    costs = costs_of(odds) + trust["same way"] * surprise + trust["other way"] * surprise.T
    spoken = counts[:-1].sum()
    error_rate = (spoken - counts[:-1].trace() + 1) / (spoken + 2)
    scale = np.exp(trust["log scale"]) * (-np.log(error_rate)) ** trust["accuracy"]
    placed = placed_costs(scale * costs, vowels, weights["constants"])
    return replace(placed, pull=placed.pull + trust["length"])


def placed_costs(costs: np.ndarray, vowels: np.ndarray, constants: Mapping[str, float]) -> Costs:
    """Make the costs positive, and scale them by the step's kind and its place in the word."""
    costs = costs.clip(-NEVER, NEVER)
    positive = np.logaddexp(0, SHARPNESS * costs) / SHARPNESS * (1 - np.eye(len(costs)))
    factors = np.zeros((len(PLACES), *costs.shape))
    for place, name in PLACES.items():
        factors[place, :-1, :-1] = np.where(
            vowels[:, None] | vowels, constants[f"{name} vowel"], constants[f"{name} consonant"]
        )
        factors[place, :-1, -1] = constants[f"{name} deletion"]
    attraction = (costs - costs.T)[:-1, :-1].clip(-MOST_PULL, MOST_PULL).mean(axis=1)
    pull = constants["length"] + constants["pull"] * attraction
    return Costs(positive * np.exp(factors), pull, constants["margin"])
