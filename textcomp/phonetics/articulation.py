"""How differently the vocal tract forms two phones, and the channel that follows from that."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np

from textcomp.errors import TextcompError, some
from textcomp.phonetics.channels import Channel
from textcomp.phonetics.phones import ARPABET, Phone, describe, english_name, respelt, unstressed

# What each difference takes from the log probability of a confusion.
# `python benchmarks/vocabulary_refit.py --phones` gives these again, to within 0.1.
WEIGHTS = {
    "consonants": 0.98,
    "voicing": 1.43,
    "place": 0.29,
    "manner": 0.78,
    "nasality": 0.0,
    "sonority": 1.09,
    "sibilance": 0.15,
    "vowels": 1.05,
    "height": 3.03,
    "backness": 2.05,
    "rounding": 0.0,
    "movement": 1.21,
    "length": 0.42,
    "rhoticity": 0.86,
    "vowel and consonant": 2.67,
    "vowel and obstruent": 2.04,
    "vowel and glide": 1.71,
    "gap vowel": 2.95,
    "gap stop": 1.97,
    "gap fricative": 1.67,
    "gap sibilant": 3.63,
    "gap sonorant": 2.67,
    "insertion": 2.39,
    "heard vowel": 0.41,
    "heard stop": 0.5,
    "heard fricative": 0.1,
    "heard sibilant": 1.18,
    "heard sonorant": 0.01,
}
MARK = 1.5  # for each diacritic that differs; English words give nothing to fit it on
KINDS = {"tap": "stop", "affricate": "sibilant"}  # the manners that count as another


def inventory(phones: Iterable[str], channel: str) -> tuple[str, ...]:
    """ARPAbet, then those of the `phones` that are other sounds.

    Outside English, two symbols with one ARPAbet name, such as i and iː, stay two sounds.
    """
    plain = set(map(unstressed, phones))
    spellings = defaultdict(set)
    for phone in plain:
        spellings[english_name(phone)].add(phone)
    others = spellings.keys() - ARPABET.keys()
    if not plain & ARPABET.keys():
        others.update(*(alike for alike in spellings.values() if len(set(map(respelt, alike))) > 1))
    if unknown := sorted(symbol for symbol in others if describe(symbol) is None):
        raise TextcompError(
            f"the {channel} channel lacks the phone {some(map(repr, unknown))}: it "
            "knows ARPAbet and IPA. Correct the lexicon, or give a --channel with these phones."
        )
    return (*ARPABET, *sorted(others))


def articulatory_channel(
    name: str, phones: Iterable[str], weights: Mapping[str, float] = WEIGHTS, clarity: float = 1
) -> Channel:
    """P(b | a) falls exponentially with the weighted differences between a and b."""
    symbols = inventory(phones, "articulatory")
    odds = np.exp(-clarity * _distances(symbols, weights))
    sides = [*symbols, Channel.GAP]
    return Channel(name, sides, sides, odds / odds.sum(axis=1, keepdims=True))


@cache
def nearest_english(symbols: tuple[str, ...]) -> list[str]:
    """For each symbol of an `inventory`, the ARPAbet phone that is formed most like it."""
    distances = _distances(symbols, WEIGHTS)
    return [symbols[at] for at in (distances + distances.T)[:-1, : len(ARPABET)].argmin(axis=1)]


@cache
def differences(symbols: tuple[str, ...]) -> np.ndarray:
    """By [spoken, heard], with the gap last: the amount of each of `WEIGHTS`, then of marks."""
    described = [*map(describe, symbols), None]
    places = {key: place for place, key in enumerate([*WEIGHTS, "marks"])}
    table = np.zeros((len(described), len(described), len(places)))
    for row, a in enumerate(described):
        for column, b in enumerate(described):
            if row != column:
                for key, amount in (_between(a, b) if a != b else {"marks": 1}).items():
                    table[row, column, places[key]] = amount
    return table


def _distances(symbols: tuple[str, ...], weights: Mapping[str, float]) -> np.ndarray:
    return differences(symbols) @ np.array([*(weights[key] for key in WEIGHTS), MARK])


def _between(a: Phone | None, b: Phone | None) -> dict[str, float]:
    if a is None or b is None:
        return {f"gap {_kind(phone)}": 1 for phone in (a, b) if phone} | {"insertion": a is None}
    shared = {f"heard {_kind(b)}": 1, "marks": len(a.marks ^ b.marks), "length": a.long != b.long}
    if a.manner == b.manner == "vowel":
        return shared | _vowels(a, b)
    if "vowel" not in (a.manner, b.manner):
        return shared | _consonants(a, b)
    other = b if a.manner == "vowel" else a
    tongue = _vowels(a, b) if other.start else {"height": 1, "backness": 1}
    return shared | {
        "vowel and consonant": 1,
        "vowel and obstruent": _kind(other) != "sonorant",
        "vowel and glide": (tongue["height"] + tongue["backness"]) / 2,
        "length": 0,
    }


def _vowels(a: Phone, b: Phone) -> dict[str, float]:
    first, second = np.array([a.start, a.end]), np.array([b.start, b.end])
    height, backness, rounding = abs(first - second).mean(axis=0)
    return {
        "vowels": (a.start, a.end) != (b.start, b.end),
        "height": height,
        "backness": backness,
        "rounding": rounding,
        "movement": abs((first[1] - first[0]) - (second[1] - second[0]))[:2].sum(),
        "rhoticity": a.rhotic != b.rhotic,
    }


def _consonants(a: Phone, b: Phone) -> dict[str, float]:
    return {
        "consonants": (a.manner, a.place, a.voiced) != (b.manner, b.place, b.voiced),
        "voicing": a.voiced != b.voiced,
        "place": min(abs(a.place - b.place), 2) / 2,
        "manner": a.manner != b.manner,
        "nasality": (a.manner == "nasal") != (b.manner == "nasal"),
        "sonority": (_kind(a) == "sonorant") != (_kind(b) == "sonorant"),
        "sibilance": (_kind(a) == "sibilant") != (_kind(b) == "sibilant"),
    }


def _kind(phone: Phone) -> str:
    kind = KINDS.get(phone.manner, phone.manner)
    return kind if f"gap {kind}" in WEIGHTS else "sonorant"
