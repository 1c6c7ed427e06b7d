"""Sums up a word model in one pass over its blocks, without the full matrix."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from textcomp.errors import TextcompError
from textcomp.phonetics.information import Information, entropy
from textcomp.phonetics.models import Likelihoods
from textcomp.phonetics.sweep import sum_columns

COMPLETE_UP_TO = 500  # words for which every pair is kept
KEEP_ABOVE = 0.01  # in larger vocabularies; each word's likeliest confusion is kept too
LEAST_KEPT = 1e-20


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
    is_sample: bool = False,
    overlaps: Mapping[int, list[int]] | None = None,
) -> Prediction:
    """The errors among a model's words. With `intents`, numbered from 0, only a change is one.

    `overlaps` has the other intents that count as correct for an intent.
    In a sample, words of frequency 0 are only rivals. It cannot tell the entropy, and it takes
    the equivocation to equal H(heard | spoken), as it does when errors go both ways alike.
    """
    priors = frequencies / frequencies.sum()
    tally = _WordTally(priors) if intents is None else _IntentTally(priors, intents, overlaps)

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
    said = np.flatnonzero(priors) if is_sample else None
    for rows, part, block_risks, pairs in model.blocks(digest, said):
        tally.add(rows, part)
        risks[rows] = block_risks.clip(max=1)
        found.append(pairs)
        advance(len(rows))
    spoken, other, probability = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((other, spoken, -(priors[spoken] * probability)))
    meanings = np.arange(len(priors)) if intents is None else intents
    order = order[meanings[spoken[order]] != meanings[other[order]]]
    if overlaps:
        is_error = [
            meanings[other[at]] not in overlaps.get(meanings[spoken[at]], ()) for at in order
        ]
        order = order[np.array(is_error, bool)]
    costliest = Pairs(spoken[order], other[order], probability[order])
    before, heard, noise = tally.totals()
    information = (
        Information(math.nan, noise) if is_sample else Information.of(before, heard, noise)
    )
    return Prediction(priors, information, risks, costliest)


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

    def __init__(
        self, priors: np.ndarray, intents: np.ndarray, overlaps: Mapping[int, list[int]] | None
    ) -> None:
        self.priors, self.intents, self.overlaps = priors, intents, overlaps or {}
        self.order = np.argsort(intents, kind="stable")
        self.starts = np.flatnonzero(np.diff(intents[self.order], prepend=-1))
        self.joint: dict[int, np.ndarray] = {}
        self.unseen = np.bincount(intents, priors > 0)  # an intent's row is kept until it is whole
        self.heard, self.noise = np.zeros(len(self.starts)), 0.0

    def take_correct(self, rows: np.ndarray, block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        by_intent = np.add.reduceat(block[self.order], self.starts).T
        block[self.intents[:, None] == self.intents[rows]] = 0
        for lane, intent in enumerate(self.intents[rows].tolist()):
            if others := self.overlaps.get(intent):
                by_intent[lane, intent] += by_intent[lane, others].sum()
                by_intent[lane, others] = block[np.isin(self.intents, others), lane] = 0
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


def row_totals(model: Likelihoods, rows: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """The totals, once it is sure that each word is heard as something."""
    if not totals.all():
        word = model.words[rows[totals.argmin()]]
        raise TextcompError(
            f"under the channel '{model.channel.name}', '{word.text}' ({word.phones}) is never "
            "heard as any word, itself included. Use the default model, or a fuller channel."
        )
    return totals
