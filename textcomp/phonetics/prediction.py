"""Sums up a word model in one pass over its blocks, without the full matrix."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textcomp.errors import TextcompError
from textcomp.phonetics.information import Information, entropy
from textcomp.phonetics.models import WordModel

COMPLETE_UP_TO = 500  # words for which every pair is kept
KEEP_ABOVE = 0.01  # in larger vocabularies; each word's likeliest confusion is kept too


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
    model: WordModel, frequencies: np.ndarray, advance: Callable[[int], object] = int
) -> Prediction:
    priors = frequencies / frequencies.sum()

    def digest(rows: np.ndarray, block: np.ndarray) -> tuple:
        block /= row_totals(model, rows, block.sum(axis=0))
        heard, noise = block @ priors[rows].astype(block.dtype), priors[rows] @ entropy(block, 0)
        block[rows, np.arange(len(rows))] = 0
        least = 0 if len(priors) <= COMPLETE_UP_TO else block.max(axis=0).clip(1e-20, KEEP_ABOVE)
        others, lanes = np.divmod(np.flatnonzero(block >= least), len(rows))
        pairs = (rows[lanes], others, block[others, lanes].astype(float))
        return rows, heard, noise, block.sum(axis=0), pairs

    heard, risks, noise, found = np.zeros_like(priors), np.zeros_like(priors), 0.0, []
    for rows, block_heard, block_noise, block_risks, pairs in model.blocks(digest):
        heard += block_heard
        noise += float(block_noise)
        risks[rows] = block_risks.clip(max=1)
        found.append(pairs)
        advance(len(rows))
    spoken, other, probability = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((other, spoken, -(priors[spoken] * probability)))
    order = order[spoken[order] != other[order]]
    costliest = Pairs(spoken[order], other[order], probability[order])
    return Prediction(priors, Information.of(priors, heard, noise), risks, costliest)


def confusion_matrix(model: WordModel, likelihoods: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """P(heard | spoken) when only some words of a model's matrix compete."""
    among = likelihoods[np.ix_(rows, rows)]
    return among / row_totals(model, rows, among.sum(axis=1))[:, None]


def row_totals(model: WordModel, rows: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """The totals, once it is sure that each word is heard as something."""
    if not totals.all():
        word = model.words[rows[totals.argmin()]]
        raise TextcompError(
            f"under the channel '{model.channel.name}', '{word.text}' ({word.phones}) is never "
            "heard as any word, itself included. Use the default model, or a fuller channel."
        )
    return totals
