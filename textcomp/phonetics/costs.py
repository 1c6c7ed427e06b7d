"""What each step of an alignment costs under a channel that comes from recognised phones."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from textcomp.phonetics.alignment import FIRST, LAST
from textcomp.phonetics.channels import Channel
from textcomp.phonetics.phones import describe
from textcomp.phonetics.symbols import members

# All but the last two are logarithms of factors on a step's Bhattacharyya distance.
# `python benchmarks/vocabulary_refit.py --phones` gives these again, to within 0.1.
CONSTANTS = {
    "scale": 0.43,
    "deletion": -0.06,
    "insertion": -0.2,
    "first deletion": -0.28,
    "last deletion": -0.38,
    "last substitution": -0.14,
    "vowel": 0.19,
    "flow": -0.35,
    "pull": 0.29,
    "margin": 1.61,
}
NEVER = 1e4  # the cost of what cannot happen
HALF_MARGIN = 0.25  # the distance at which half the margin applies


@dataclass(frozen=True)
class Costs:
    """`steps[place, spoken, heard]`, with the gap last, and each phone's `pull` on the choice.

    An insertion costs the same at every place.
    """

    steps: np.ndarray
    pull: np.ndarray
    margin: float

    def penalty(self, distance: np.ndarray) -> np.ndarray:
        """Any audible difference earns the margin. Homophones have none, so they earn nothing."""
        return distance + self.margin * distance / (distance + HALF_MARGIN)


def phone_costs(channel: Channel, constants: Mapping[str, float] = CONSTANTS) -> Costs:
    table, flows = _completed(channel)
    distances = bhattacharyya(table)
    if not table[-1].any():  # nothing is known of gaps: take one for an average phone
        size = len(distances) - 1
        overlap = (np.exp(-distances[:-1, :-1]).sum(axis=1) - 1) / max(size - 1, 1)
        distances[-1, :-1] = distances[:-1, -1] = -np.log(overlap.clip(1e-300))
    vowel = np.array(list(map(is_vowel, channel.phones)))
    factors = np.full((3, *distances.shape), constants["scale"])
    factors[:, :-1, :-1] += constants["vowel"] * (vowel[:, None] | vowel)
    factors[:, :-1, :-1] += constants["flow"] * (flows - flows.T) / (flows + flows.T).clip(1e-300)
    factors[LAST, :-1, :-1] += constants["last substitution"]
    factors[:, -1] += constants["insertion"]
    factors[:, :, -1] += constants["deletion"]
    factors[FIRST, :, -1] += constants["first deletion"]
    factors[LAST, :, -1] += constants["last deletion"]
    pull = constants["pull"] * _attraction(flows)
    return Costs((distances * np.exp(factors)).clip(0, NEVER), pull, constants["margin"])


def bhattacharyya(rows: np.ndarray) -> np.ndarray:
    """-ln Σ √(p q) between distributions: 0 if they are equal, NEVER if they share nothing."""
    overlap = np.sqrt(rows) @ np.sqrt(rows).T
    distances = np.where(overlap > 0, -np.log(overlap.clip(1e-300)), NEVER)
    return np.where(distances < 1e-12, 0, distances)


def _completed(channel: Channel) -> tuple[np.ndarray, np.ndarray]:
    """P(heard | spoken) with a last row for the gap, and the same among the spoken phones."""
    heard = list(dict.fromkeys([*channel.heard, Channel.GAP]))
    counts = np.pad(_smoothed(channel), ((0, 1), (0, len(heard) - len(channel.heard))))
    if Channel.GAP in channel.spoken:
        counts[-1] = counts[channel.spoken.index(Channel.GAP)]
    rows = [row for row, symbol in enumerate(channel.spoken) if symbol != Channel.GAP]
    counts, gap = counts[[*rows, -1]], heard.index(Channel.GAP)
    if counts[:, gap].any() and not counts[-1, gap]:  # insertion could end after any phone
        counts[-1, gap] = counts[:-1].sum()
    table = counts / counts.sum(axis=1, keepdims=True).clip(1e-300)
    columns = [heard.index(phone) if phone in heard else -1 for phone in channel.phones]
    return table, np.pad(table[:-1], ((0, 0), (0, 1)))[:, columns]


def _smoothed(channel: Channel) -> np.ndarray:
    """Confusions never seen share the mass of those seen once, after Good and Turing."""
    counts = channel.counts
    if (counts % 1).any() and not channel.is_fitted:
        return counts
    wrong = np.array(channel.spoken)[:, None] != np.array(channel.heard)
    once, never = ((counts == 1) & wrong).sum(), (counts == 0).sum()
    matched = (counts[~wrong] > 1).any()  # else it is a table of probabilities 0 and 1
    return counts + matched * min(0.5, once / max(never, 1))


def _attraction(flows: np.ndarray) -> np.ndarray:
    """Bradley-Terry strengths: a phone is strong if others turn into it more than it into them."""
    flows = flows * (1 - np.eye(len(flows)))
    strengths, ridge = np.zeros(len(flows)), 0.02
    for _ in range(6):
        wins = 1 / (1 + np.exp(strengths - strengths[:, None]))
        slope = flows.sum(axis=0) - ((flows + flows.T) * wins).sum(axis=1) - ridge * strengths
        curve = (flows + flows.T) * wins * (1 - wins)
        strengths += np.linalg.solve(np.diag(curve.sum(axis=1) + ridge) - curve, slope)
    return strengths


def is_vowel(symbol: str) -> bool:
    first = members(symbol)[0]
    phone = describe(first.upper()) or describe(first)
    return phone is not None and phone.manner == "vowel"
