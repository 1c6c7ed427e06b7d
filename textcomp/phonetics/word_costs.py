"""What each step of an alignment costs under a channel that comes from recognised words."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from textcomp.phonetics.alignment import FIRST, LAST, MIDDLE
from textcomp.phonetics.channels import Channel
from textcomp.phonetics.costs import NEVER, Costs, is_vowel
from textcomp.phonetics.general import (
    SLOPE,
    at_level_of,
    costs_of,
    general_odds,
    shipped_weights,
)
from textcomp.phonetics.symbols import members

PLACES = {FIRST: "first", MIDDLE: "middle", LAST: "last"}
MOST_PULL = 5.0  # so that a confusion which never happens cannot outweigh all others
SHARPNESS = 2.0  # of the curve that keeps costs above 0
NEURAL_SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)
NEURAL_DOUBT = 10.0  # log likelihood, so that a few utterances keep the general weights
POWERS = (0.5, 0.7, 0.85, 1.0, 1.2)  # recognisers differ in how far their errors stray


class Prior(NamedTuple):
    """What is assumed of a recogniser before its own counts are taken in."""

    odds: np.ndarray
    constants: Mapping[str, float]


def word_costs(channel: Channel, fitted: Mapping[str, Any] | None = None) -> Costs:
    """Counts from transcripts are few, so they correct the shipped weights, not replace them."""
    fitted = fitted or shipped_weights()
    symbols = tuple(channel.phones)
    counts = channel.square(symbols)
    if not channel.is_fitted:
        return placed_costs(costs_of(counts), symbols, fitted["general"]["constants"])
    return corrected_costs(counts, closest_prior(channel, fitted), symbols, fitted["transcripts"])


def closest_prior(channel: Channel, fitted: Mapping[str, Any]) -> Prior:
    """The blend of the general and the neural weights under which the counts are likeliest."""
    counts, ends = channel.square(channel.phones), (fitted["general"], fitted["neural"])
    general, neural = (general_odds(channel.phones, weights) for weights in ends)

    def odds(share: float) -> np.ndarray:
        return general ** (1 - share) * neural**share

    def evidence(share: float) -> float:
        tables = (at_level_of(counts, odds(share) ** power) for power in POWERS)
        return max((counts * np.log(table)).sum() for table in tables) - NEURAL_DOUBT * share

    share = max(NEURAL_SHARES, key=evidence)
    first, last = (weights["constants"] for weights in ends)
    return Prior(odds(share), {key: (1 - share) * first[key] + share * last[key] for key in first})


def corrected_costs(
    counts: np.ndarray, prior: Prior, symbols: tuple[str, ...], trust: Mapping[str, float]
) -> Costs:
    """The costs of the prior, moved towards what the `counts` show."""
    expected = at_level_of(counts, prior.odds)
    surprise = costs_of(counts + np.exp(trust["log prior count"]) * expected) - costs_of(expected)
    costs = costs_of(prior.odds) + trust["same way"] * surprise + trust["other way"] * surprise.T
    spoken = counts[:-1].sum()
    error_rate = (spoken - counts[:-1].trace() + 1) / (spoken + 2)
    scale = np.exp(trust["log scale"]) * (-np.log(error_rate)) ** trust["accuracy"]
    placed = placed_costs(scale * costs, symbols, prior.constants)
    return replace(placed, pull=placed.pull + trust["length"])


def placed_costs(
    costs: np.ndarray, symbols: tuple[str, ...], constants: Mapping[str, float]
) -> Costs:
    """Make the costs positive, and scale them by the step's kind and its place in the word."""
    vowels, crowding = _kinds(symbols)
    costs = (costs + crowding).clip(-NEVER, NEVER)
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


@lru_cache
def _kinds(symbols: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Which are vowels, and what makes hearing a class cost as much as hearing one member."""
    sizes = [len(members(symbol)) for symbol in symbols]
    return np.array(list(map(is_vowel, symbols))), SLOPE * np.log([*sizes, 1])
