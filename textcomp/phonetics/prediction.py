"""Sums up a word model in one pass over its blocks, without the full matrix."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from textcomp.phonetics.information import Information, entropy
from textcomp.phonetics.models import COMPLETE_UP_TO, Likelihoods, row_totals
from textcomp.phonetics.sweep import sum_columns

KEEP_ABOVE = 0.01  # in larger vocabularies; each word's likeliest confusion is kept too
LEAST_KEPT = 1e-20
LEAST_ODDS = 1e-6  # of a rival among many that is worth asking about


class Pairs(NamedTuple):
    spoken: np.ndarray
    heard: np.ndarray
    probability: np.ndarray


@dataclass(frozen=True)
class Prediction:
    """`risks` is each word's chance of being misheard. `pairs` has the costliest first."""

    priors: np.ndarray
    information: Information
    risks: np.ndarray
    pairs: Pairs

    @property
    def error_rate(self) -> float:
        return float(self.priors @ self.risks)

    def rivals(self) -> dict[int, int]:
        """The word that each word is likeliest to be heard as, if there is one."""
        order = np.argsort(-self.pairs.probability, kind="stable")
        order = order[self.pairs.probability[order] > 0][::-1]
        return dict(
            zip(self.pairs.spoken[order].tolist(), self.pairs.heard[order].tolist(), strict=True)
        )


def predict(
    model: Likelihoods,
    frequencies: np.ndarray,
    advance: Callable[[int], object] = int,
    intents: np.ndarray | None = None,
) -> Prediction:
    """The errors among a model's words. With `intents`, numbered from 0, only a change is one."""
    priors = frequencies / frequencies.sum()
    tally = _WordTally(priors) if intents is None else _IntentTally(priors, intents)

    def digest(rows: np.ndarray, block: np.ndarray) -> tuple:
        correct, kept = tally.take_correct(rows, block)
        errors, spread, top = _column_sums(block)
        totals = row_totals(model, rows, correct + errors)
        least = np.clip(top, LEAST_KEPT * totals, KEEP_ABOVE * totals).astype(block.dtype)
        is_kept = block >= (0 if len(priors) <= COMPLETE_UP_TO else least)
        others, lanes = np.divmod(np.flatnonzero(is_kept), len(rows))
        pairs = (rows[lanes], others, block[others, lanes] / totals[lanes])
        return rows, tally.part(_Block(rows, block, kept, totals, spread)), errors / totals, pairs

    risks, found = np.zeros_like(priors), []
    for rows, part, block_risks, pairs in model.blocks(digest):
        tally.add(rows, part)
        risks[rows] = block_risks.clip(max=1)
        found.append(pairs)
        advance(len(rows))
    spoken, other, probability = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((other, spoken, -(priors[spoken] * probability)))
    meanings = np.arange(len(priors)) if intents is None else intents
    order = order[meanings[spoken[order]] != meanings[other[order]]]
    costliest = Pairs(spoken[order], other[order], probability[order])
    return Prediction(priors, Information.of(*tally.totals()), risks, costliest)


def predict_pairs(
    model: Likelihoods,
    frequencies: np.ndarray,
    pairs: tuple[np.ndarray, np.ndarray],
    is_error: Callable[[int, int], bool | None],
    meanings: np.ndarray | None,
) -> Prediction:
    """The errors among some pairs of words. Those for which `is_error` is None do not compete.

    Without the numbers of their `meanings`, the words are a sample. That cannot tell the entropy,
    and the equivocation is taken to be H(heard | spoken), as when errors go both ways alike.
    """
    priors, size = frequencies / frequencies.sum(), len(frequencies)
    (spoken, heard), odds = pairs, model.odds(*pairs)
    if size > COMPLETE_UP_TO:
        best = np.zeros(size)
        np.maximum.at(best, spoken, odds)
        kept = odds >= np.minimum(best[spoken], LEAST_ODDS)
        spoken, heard, odds = spoken[kept], heard[kept], odds[kept]
    verdicts = np.array(list(map(is_error, spoken.tolist(), heard.tolist())), float)
    totals = 1 + np.bincount(spoken, odds * ~np.isnan(verdicts), size)
    spoken, heard, odds = (side[verdicts == 1] for side in (spoken, heard, odds))
    probability = odds / totals[spoken]
    risks = np.bincount(spoken, probability, size).astype(float)
    symbols = np.arange(size) if meanings is None else meanings
    said, got = (symbols[np.r_[side, np.arange(size)]] for side in (spoken, heard))
    cells = np.r_[priors[spoken] * probability, priors * (1 - risks)]
    joint = np.bincount(np.unique(said * size + got, return_inverse=True)[1], cells)
    before = np.bincount(symbols, priors)
    noise = max(float(entropy(joint) - entropy(before)), 0.0)
    information = Information.of(before, np.bincount(got, cells), noise)
    order = np.lexsort((heard, spoken, -probability, -(priors[spoken] * probability)))
    costliest = Pairs(spoken[order], heard[order], probability[order])
    return Prediction(
        priors, Information(math.nan, noise) if meanings is None else information, risks, costliest
    )


class _Block(NamedTuple):
    """Spoken words, their errors' L[heard, spoken], and each one's Σ L and Σ L log2 L of errors."""

    rows: np.ndarray
    errors: np.ndarray
    kept: np.ndarray  # by `take_correct`
    totals: np.ndarray
    spread: np.ndarray


def _column_sums(block: np.ndarray) -> np.ndarray:
    """Each column's Σ L, Σ L log2 L and greatest L. Only large vocabularies come in float32."""
    if block.dtype != np.float32:
        return np.array([block.sum(axis=0), -entropy(block, 0), block.max(axis=0)])
    sums = np.zeros((3, block.shape[1]))
    sum_columns(np.ascontiguousarray(block), sums, work=block.size)
    return sums


class _WordTally:
    """Sums P(spoken), P(heard) and H(heard | spoken) over blocks of L[heard, spoken]."""

    def __init__(self, priors: np.ndarray) -> None:
        self.priors, self.heard, self.noise = priors, np.zeros_like(priors), 0.0

    def take_correct(self, rows: np.ndarray, block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Leave only errors in a block. Returns each column's rest, and what `part` needs."""
        correct = block[rows, np.arange(len(rows))].astype(float)
        block[rows, np.arange(len(rows))] = 0
        return correct, correct

    def part(self, block: _Block) -> Any:
        """A block's part of the sums."""
        rows, errors, kept, totals, spread = block
        weights = self.priors[rows] / totals
        heard = (errors @ weights.astype(errors.dtype)).astype(float)
        heard[rows] += weights * kept
        noise = np.log2(totals) - (spread - entropy(kept[:, None])) / totals
        return heard, float(self.priors[rows] @ noise)

    def add(self, rows: np.ndarray, part: Any) -> None:
        self.heard += part[0]
        self.noise += part[1]

    def totals(self) -> tuple[np.ndarray, np.ndarray, float]:
        return self.priors, self.heard, self.noise


class _IntentTally:
    """The same for intents, from P(spoken intent, heard intent)."""

    def __init__(self, priors: np.ndarray, intents: np.ndarray) -> None:
        self.priors, self.intents = priors, intents
        self.order = np.argsort(intents, kind="stable")
        self.starts = np.flatnonzero(np.diff(intents[self.order], prepend=-1))
        self.joint: dict[int, np.ndarray] = {}
        self.unseen = np.bincount(intents, priors > 0)  # an intent's row is kept until it is whole
        self.heard, self.noise = np.zeros(len(self.starts)), 0.0

    def take_correct(self, rows: np.ndarray, block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        by_intent = np.add.reduceat(block[self.order], self.starts).T
        block[self.intents[:, None] == self.intents[rows]] = 0
        return by_intent[np.arange(len(rows)), self.intents[rows]], by_intent

    def part(self, block: _Block) -> Any:
        return block.kept / block.totals[:, None]

    def add(self, rows: np.ndarray, part: Any) -> None:
        for prior, intent, row in zip(self.priors[rows], self.intents[rows], part, strict=True):
            if not prior:
                continue
            self.joint[intent] = self.joint.get(intent, 0) + prior * row.astype(float)
            self.unseen[intent] -= 1
            if not self.unseen[intent]:
                whole = self.joint.pop(intent)
                self.heard += whole
                self.noise += float(whole.sum() * entropy(whole / whole.sum()))

    def totals(self) -> tuple[np.ndarray, np.ndarray, float]:
        return np.bincount(self.intents, self.priors), self.heard, self.noise


def confusion_matrix(model: Likelihoods, likelihoods: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """P(heard | spoken) when only some words of a model's matrix compete."""
    among = likelihoods[np.ix_(rows, rows)]
    return among / row_totals(model, rows, among.sum(axis=1))[:, None]
