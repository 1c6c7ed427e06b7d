"""Train the model that pronounces unknown English words, and score it on held-out words.

python benchmarks/vocabulary_spelling.py [--save]
"""

import argparse
import re
import zlib
from collections import Counter

import numba
import numpy as np
from rapidfuzz.distance import Levenshtein
from textcomp_plugins.pronouncers.english import dictionary
from textcomp_plugins.pronouncers.english.spelling import BITS, EDGE, MODEL, ORDER, Speller

from textcomp.phonetics.phones import ARPABET, unstressed

LETTERS = "'abcdefghijklmnopqrstuvwxyz"
PHONES = ["", *ARPABET]
DISCOUNT = 0.85


@numba.njit
def best_units(letters, phones, costs):
    """Give each letter none, one or two phones, as rows of (letter, phone, phone)."""
    total = np.full((len(letters) + 1, len(phones) + 1), np.inf)
    taken = np.zeros(total.shape, np.int64)
    total[0, 0] = 0
    for i, letter in enumerate(letters):
        for j in range(len(phones) + 1):
            for k in range(min(j, 2) + 1):
                unit = costs[letter, phones[j - k] if k else 0, phones[j - 1] if k == 2 else 0]
                if total[i, j - k] + unit < total[i + 1, j] - 1e-9:
                    total[i + 1, j], taken[i + 1, j] = total[i, j - k] + unit, k
    units, j = np.zeros((len(letters), 3), np.int64), len(phones)
    for i in range(len(letters) - 1, -1, -1):
        k = taken[i + 1, j]
        units[i, 0], units[i, 1 : 1 + k] = letters[i], phones[j - k : j]
        j -= k
    return units


def aligned(entries):
    pairs = [
        (np.array([LETTERS.index(c) for c in word]), np.array([PHONES.index(p) for p in form]))
        for word, form in entries
        if len(form) <= len(word) + 2 and len(form) <= 2 * len(word)
    ]
    counts = np.full((len(LETTERS), len(PHONES), len(PHONES)), 0.1)
    for letters, phones in pairs:
        if len(letters) == len(phones):
            np.add.at(counts, (letters, phones, 0), 1)
    counts[:, 0, 0] = 0.1 * counts.sum(axis=(1, 2))
    for _ in range(4):
        costs = -np.log(counts / counts.sum(axis=(1, 2), keepdims=True))
        words = [best_units(letters, phones, costs) for letters, phones in pairs]
        counts[:] = 0.1
        np.add.at(counts, tuple(np.concatenate(words).T), 1)
    return [list(map(tuple, units.tolist())) for units in words]


def train(entries):
    """Interpolated Kneser-Ney, less the long n-grams that occur once."""
    words = aligned(entries)
    common = sorted(unit for unit, n in Counter(u for w in words for u in w).items() if n >= 8)
    numbers = {unit: number for number, unit in enumerate(common, EDGE + 1)}
    seen = Counter()
    for word in filter(lambda word: all(unit in numbers for unit in word), words):
        key = EDGE
        for number in [*(numbers[unit] for unit in reversed(word)), EDGE]:
            key = (key << BITS | number) & ((1 << BITS * ORDER) - 1)
            seen[key] += 1
    keys, counts = np.array(list(seen)), np.array(list(seen.values()), float)
    lengths = np.searchsorted(1 << BITS * np.arange(ORDER), keys, side="right")
    shares, rests, shorter = {}, {}, np.zeros(0, np.int64)
    for order in range(ORDER, 0, -1):
        own = lengths == order
        grams, at = np.unique(np.r_[keys[own], shorter], return_inverse=True)
        weights = np.bincount(at, np.r_[counts[own], np.ones(len(shorter))])
        shorter = grams & ((1 << BITS * (order - 1)) - 1)
        histories, at = np.unique(grams >> BITS, return_inverse=True)
        kept = (weights > 1) | (order < 5)
        share = kept * (weights - DISCOUNT * (order > 1)) / np.bincount(at, weights)[at]
        rest = 1 - np.bincount(at, share)
        shares.update(zip(grams[kept], share[kept], strict=True))
        rests.update(zip(histories[rest < 1], rest[rest < 1], strict=True))
    stored = sorted((shares.keys() | rests.keys()) - {0})
    names = [f"{LETTERS[letter]}{PHONES[a]} {PHONES[b]}" for letter, a, b in common]
    return {
        "units": np.array(["", "", *names]),
        "key_steps": np.diff(stored, prepend=0),
        "shares": np.array([shares.get(key, 0) for key in stored], np.float16),
        "rests": np.array([rests.get(key, 1) for key in stored], np.float16),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--save", action="store_true", help="replace the shipped model")
    save = parser.parse_args().save
    forms = {
        word: list(dict.fromkeys(tuple(map(unstressed, f)) for f in dictionary.look_up(word)))
        for word in re.findall(r"(?m)^[^ (]+(?= )", dictionary.entries())
        if re.fullmatch("[a-z']+", word)
    }
    held = {word for word in forms if zlib.crc32(word.encode()) % 40 == 0}
    speller = Speller(train((w, form) for w in forms if w not in held for form in forms[w]))
    guesses = {word: speller.guess(word) for word in held}
    errors = [min(Levenshtein.distance(guesses[w], form) for form in forms[w]) for w in held]
    phones = sum(len(forms[word][0]) for word in held)
    print("| Held-out words | Words right | Phone error |\n| --- | --- | --- |")
    print(f"| {len(held):,} | {errors.count(0) / len(held):.1%} | {sum(errors) / phones:.1%} |")
    if save:
        np.savez_compressed(MODEL, **train((w, form) for w in forms for form in forms[w]))
