"""How a command's word comes out in a transcript: right, garbled by the channel, or lost."""

from collections.abc import Mapping, Sequence

import numpy as np

from textcomp.phonetics.channels import Channel
from textcomp.phonetics.general import general_odds
from textcomp.phonetics.phones import ARPABET
from textcomp.phonetics.symbols import find, number_phones
from textcomp.phonetics.words import Word

GENERAL_SHARE = 0.1  # of the default channel in any other, so that nothing is impossible
LONGEST_DROPPED = 12  # phones; a longer word is lost as seldom


class ErrorModel:
    """The likelihoods of the search's steps, for the channel's `phones` and any `other`."""

    def __init__(self, channel: Channel, words: Sequence[Word], weights: Mapping[str, float]):
        self.phones = find([*ARPABET, *channel.phones], channel.phones)
        self.phones |= number_phones(words, channel)
        self.weights = weights
        table = _rows_of(general_odds(channel.phones))
        own = channel.square(channel.phones)
        is_known = own.any(axis=1)
        table[is_known] += (1 - GENERAL_SHARE) * (_rows_of(own[is_known]) - table[is_known])
        # Errors come in bursts, so within a garbled word the channel is flatter.
        table = _rows_of(table ** weights["flatness"])
        table = np.insert(table, -1, np.median(table[:, :-1], axis=1), axis=1)
        self.other = len(channel.phones)
        # A factor for each heard phone is the same on every path. This one makes a right phone 1.
        table[:, :-1] /= [*table[:-1, :-2].max(axis=0), table[:-1, :-2].max(axis=0).mean()]
        lengths = np.arange(LONGEST_DROPPED + 1)
        self.steps = (
            np.ascontiguousarray(table[:-1, :-1]),
            table[:-1, -1] * np.exp(weights["deletion"]),
            table[-1, :-1] * np.exp(weights["insertion"]),
            float(np.exp(weights["garbled"])),
            np.exp(weights["dropped"] + weights["dropped phone"] * lengths),
            float(np.exp(weights["inside a word"])),
        )

    def extra(self, phones: int, is_courtesy: bool) -> float:
        """The likelihood of a heard word that stands for no word of the command."""
        weights = self.weights
        cost = weights["courtesy"] if is_courtesy else weights["extra"]
        return float(np.exp(cost + weights["extra phone"] * phones * (not is_courtesy)))


def _rows_of(table: np.ndarray) -> np.ndarray:
    return table / table.sum(axis=1, keepdims=True)
