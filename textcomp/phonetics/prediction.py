"""Sums up a word model in one pass over its blocks, without the full matrix."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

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
        spoken, heard, _ = (column[order].tolist() for column in self.pairs)
        return dict(zip(spoken, heard, strict=True))


def predict(
    model: Likelihoods,
    frequencies: np.ndarray,
    advance: Callable[[int], object] = int,
    intents: np.ndarray | None = None,
) -> Prediction:
    """The errors among a model's words. With `intents`, numbered from 0, only a change is one."""
    priors = frequencies / frequencies.sum()
    meanings = np.arange(len(priors)) if intents is None else intents
    order = np.argsort(meanings, kind="stable")
    firsts = np.flatnonzero(np.diff(meanings[order], prepend=-1))

    def digest(rows: np.ndarray, block: np.ndarray) -> tuple:
        """A block's risks and pairs, and its part of P(heard) and of H(heard | spoken)."""
        own = (meanings[rows], np.arange(len(rows)))
        by_meaning = block if intents is None else np.add.reduceat(block[order], firsts)
        correct = by_meaning[own].astype(float)
        block[own if intents is None else intents[:, None] == intents[rows]] = 0
        errors, spread, top = _column_sums(block)
        totals = row_totals(model, rows, correct + errors)
        least = np.clip(top, LEAST_KEPT * totals, KEEP_ABOVE * totals).astype(block.dtype)
        is_kept = block >= (0 if len(priors) <= COMPLETE_UP_TO else least)
        others, lanes = np.divmod(np.flatnonzero(is_kept), len(rows))
        pairs = (rows[lanes], others, block[others, lanes] / totals[lanes])
        weights = priors[rows] / totals
        if intents is not None:  # an intent's noise is known only from all its wordings
            return rows, errors / totals, pairs, (by_meaning * weights).T, 0.0
        heard = (block @ weights.astype(block.dtype)).astype(float)
        heard[rows] += weights * correct
        noise = np.log2(totals) - (spread - entropy(correct[:, None])) / totals
        return rows, errors / totals, pairs, heard, float(priors[rows] @ noise)

    risks, heard, noise, found = np.zeros_like(priors), np.zeros(len(firsts)), 0.0, []
    joint, unseen = dict[int, np.ndarray](), np.bincount(meanings)
    for rows, block_risks, pairs, part, block_noise in model.blocks(digest):
        risks[rows], noise = block_risks.clip(max=1), noise + block_noise
        heard += part if intents is None else part.sum(axis=0)
        for intent, row in () if intents is None else zip(intents[rows], part, strict=True):
            joint[intent], unseen[intent] = joint.get(intent, 0) + row, unseen[intent] - 1
            if not unseen[intent] and (whole := joint.pop(intent)).any():
                noise += float(whole.sum() * entropy(whole / whole.sum()))
        found.append(pairs)
        advance(len(rows))
    spoken, other, probability = map(np.concatenate, zip(*found, strict=True))
    kept = np.lexsort((other, spoken, -(priors[spoken] * probability)))
    kept = kept[meanings[spoken[kept]] != meanings[other[kept]]]
    information = Information.of(np.bincount(meanings, priors), heard, noise)
    costliest = Pairs(spoken[kept], other[kept], probability[kept])
    return Prediction(priors, information, risks, costliest)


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
    information = Information(math.nan, noise) if meanings is None else information
    return Prediction(priors, information, risks, costliest)


def _column_sums(block: np.ndarray) -> np.ndarray:
    """Each column's Σ L, Σ L log2 L and greatest L. Only large vocabularies come in float32."""
    if block.dtype != np.float32:
        return np.array([block.sum(axis=0), -entropy(block, 0), block.max(axis=0)])
    sums = np.zeros((3, block.shape[1]))
    sum_columns(np.ascontiguousarray(block), sums, work=block.size)
    return sums


def confusion_matrix(model: Likelihoods, likelihoods: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """P(heard | spoken) when only some words of a model's matrix compete."""
    among = likelihoods[np.ix_(rows, rows)]
    return among / row_totals(model, rows, among.sum(axis=1))[:, None]
