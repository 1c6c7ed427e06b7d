"""The figures of a vocabulary in which only words allowed at the same point compete."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textcomp.kernels.jit import compiled
from textcomp.phonetics.models import Likelihoods, row_totals
from textcomp.ragged import offsets_of
from textcomp.vocabularies.language import Point


@dataclass(frozen=True)
class Competition:
    """By point: its share of all words said, and its figures.

    By entry, which is a word at a point: `point`, `word`, its share of all words said, its
    likeliest `rival` and the `chance` of hearing that.
    """

    shares: np.ndarray
    sizes: np.ndarray
    entropies: np.ndarray
    equivocations: np.ndarray
    error_rates: np.ndarray
    point: np.ndarray
    word: np.ndarray
    weight: np.ndarray
    rival: np.ndarray
    chance: np.ndarray


def compete(model: Likelihoods, points: Sequence[Point]) -> Competition:
    """Predict the errors at each point, among the model's words that are allowed there."""
    numbers = {word.text: number for number, word in enumerate(model.words)}
    sizes = np.array([len(point.words) for point in points])
    offsets, point = offsets_of(sizes), np.repeat(np.arange(len(points)), sizes)
    word = np.array([numbers[text] for each in points for text in each.words])
    weight = np.array([count for each in points for count in each.words.values()], float)
    weight /= weight.sum()
    shares = np.bincount(point, weight)
    priors, (heard, noise, risk, chance) = weight / shares[point], np.zeros((4, len(word)))
    rival, work = np.zeros_like(word), 3 * float(sizes @ sizes)
    for rows, block in model.blocks(lambda rows, block: (rows, np.ascontiguousarray(block.T))):
        row_totals(model, rows, block[np.arange(len(rows)), rows])
        lanes = np.full(len(numbers), -1)
        lanes[rows] = np.arange(len(rows))
        entries = np.flatnonzero(lanes[word] >= 0)
        places = (entries, lanes, word, offsets[point[entries]], offsets[point[entries] + 1])
        _listen(block, places, priors, (heard, noise, risk, rival, chance), work=work)
    entropies, outputs = (np.bincount(point, -p * np.log2(p.clip(1e-300))) for p in (priors, heard))
    left = (entropies + np.bincount(point, priors * noise) - outputs).clip(0, entropies + 0.0)
    errors = np.bincount(point, priors * risk)
    return Competition(shares, sizes, entropies, left, errors, point, word, weight, rival, chance)


@compiled
def _listen(block: np.ndarray, places: tuple, priors: np.ndarray, sums: tuple) -> None:
    entries, lanes, word, firsts, lasts = places
    heard, noise, risk, rival, chance = sums
    for at, entry in enumerate(entries):
        row, total = block[lanes[word[entry]]], 0.0
        for other in range(firsts[at], lasts[at]):
            total += float(row[word[other]])
        for other in range(firsts[at], lasts[at]):
            probability = float(row[word[other]]) / total
            if probability > 0:
                heard[other] += priors[entry] * probability
                noise[entry] -= probability * np.log2(probability)
            if other != entry:
                risk[entry] += probability
                if probability > chance[entry]:
                    rival[entry], chance[entry] = word[other], probability
