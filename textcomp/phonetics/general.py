"""The default channel, and what a fitted channel borrows from it.

Its weights are in general.json, which `python benchmarks/vocabulary_refit.py` writes.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from textcomp.phonetics.articulation import differences, inventory, nearest_english
from textcomp.phonetics.channels import Channel
from textcomp.phonetics.phones import ARPABET, describe, english_name
from textcomp.phonetics.symbols import find, members

# By "features", "spoken", "heard" and "constants": a weight for each name.
Weights = Mapping[str, Mapping[str, float]]

SIDES = ("spoken", "heard")
WEIGHTS_FILE = Path(__file__).with_suffix(".json")
MARK = 1.0  # the cost of each diacritic that differs; English words give nothing to fit it on
# A step's log odds in a transcript are about its cost in a choice among words, over this slope,
# plus an offset. A free transcript shows far fewer errors than a forced choice would suggest.
SLOPE, OFFSET, INSERTION_OFFSET = 0.6, 2.5, 4.5


@cache
def shipped_weights() -> dict[str, Any]:
    """The `Weights` "general" and "neural", and the constants for "transcripts"."""
    return json.loads(WEIGHTS_FILE.read_text("utf-8"))


def general_channel(phones: Iterable[str] = (), weights: Weights | None = None) -> Channel:
    """The default channel, for the phones of English and any other IPA `phones`."""
    symbols = inventory(phones, "general")
    odds = odds_of(general_costs(symbols, weights or shipped_weights()["general"]))
    sides = [*symbols, Channel.GAP]
    return Channel("general", sides, sides, odds / odds.sum(axis=1, keepdims=True), of_words=True)


def general_costs(symbols: tuple[str, ...], weights: Weights) -> np.ndarray:
    """The weighted differences in articulation, plus a term for each phone. The gap is last."""
    names = [*nearest_english(symbols), Channel.GAP]
    spoken, heard = (np.array([weights[side][name] for name in names]) for side in SIDES)
    costs = differences(symbols) @ np.array([*weights["features"].values(), MARK])
    return (costs + spoken[:, None] + heard) * (1 - np.eye(len(names)))


def odds_of(costs: np.ndarray) -> np.ndarray:
    """P(b | a) / P(a | a) for these costs."""
    return np.exp(-costs / SLOPE - _offsets(len(costs)))


def costs_of(counts: np.ndarray) -> np.ndarray:
    """The inverse of `odds_of`, for a square table of counts or probabilities."""
    logs = np.log(counts.clip(1e-300))
    return SLOPE * (logs.diagonal()[:, None] - logs - _offsets(len(counts)))


def general_odds(symbols: Sequence[str], weights: Weights | None = None) -> np.ndarray:
    """The default channel's odds among another's symbols, which may be classes. The gap is last."""
    known = {phone for symbol in symbols for phone in members(symbol) if describe(phone)}
    phones = (*ARPABET, *sorted(known - ARPABET.keys()))
    classes = [*map(members, symbols), [Channel.GAP]]
    belongs = np.array([np.isin([*phones, Channel.GAP], each) for each in classes], float)
    general = odds_of(general_costs(phones, weights or shipped_weights()["general"]))
    table = belongs @ general @ belongs.T
    odds = table / table.diagonal()[:, None].clip(1e-300)
    odds[odds == 0] = np.median(general)  # a symbol of unknown sound is an average one
    np.fill_diagonal(odds, 1)
    return odds


def at_level_of(counts: np.ndarray, odds: np.ndarray) -> np.ndarray:
    """`odds` as probabilities, scaled to give as many edits of each kind as `counts` has."""
    wrong = ~np.eye(len(counts), dtype=bool)
    inserted, deleted = np.zeros((2, *counts.shape), bool)
    inserted[-1, :-1] = deleted[:-1, -1] = True
    expected, scaled = counts.diagonal()[:, None] * odds, odds.copy()
    for kind in (wrong & ~inserted & ~deleted, inserted, deleted):
        scaled[kind] *= (counts[kind].sum() + 1) / (expected[kind].sum() + 1)
    return scaled / scaled.sum(axis=1, keepdims=True)


def borrow(channel: Channel, phones: Iterable[str]) -> tuple[Channel, list[str]]:
    """A fitted channel with the default's rows for the `phones` that it lacks, and those."""
    if not channel.is_fitted:
        return channel, []
    phones = [phone for phone in phones if describe(english_name(phone))]
    found, held = find(phones, channel.phones), {p for s in channel.phones for p in members(s)}
    names = inventory(phones, "general")
    # Such as iː beside i: the channel would find one ARPAbet phone for both.
    conflated = {name for name in names[len(ARPABET) :] if english_name(name) in ARPABET}
    absent = {names[at] for phone, at in find(phones, names).items() if phone not in found}
    lacking = sorted(absent | (conflated - held))
    if not lacking:
        return channel, []
    symbols, size = [*channel.phones, *lacking], len(channel.phones)
    counts = channel.square(symbols)
    totals = counts.sum(axis=1)
    totals[size:-1] = np.median(totals[:size])
    expected = at_level_of(counts, general_odds(symbols)) * totals[:, None]
    sides, cells = [*symbols, Channel.GAP], channel.cells()
    for (row, column), count in np.ndenumerate(expected):
        if sides[row] in lacking or (
            sides[column] in lacking and sides[column] not in channel.heard
        ):
            cells[sides[row], sides[column]] = float(count)
    whole = Channel.from_counts(channel.name, cells, channel.joins)
    return replace(whole, of_words=channel.of_words), lacking


def _offsets(size: int) -> np.ndarray:
    offsets = np.full((size, size), OFFSET)
    offsets[-1] = INSERTION_OFFSET
    return offsets * (1 - np.eye(size))
