"""Prunes a back-off model to a size, by relative entropy (Stolcke, 1998).

Stolcke takes a history's probability from the lower orders. Under Kneser-Ney smoothing these are
no frequencies, so it is taken from the model's stationary distribution.
"""

import numpy as np

from textcomp.language_models.model import IMPOSSIBLE, BackoffModel, Level, unlisted_mass
from textcomp.language_models.stationary_distribution import ByLevel, Flows


def prune(model: BackoffModel, most: int) -> BackoffModel:
    """A model with all the words and at most `most` n-grams in all, the most useful ones."""
    if len(model) <= most:
        return model
    flows = Flows(model)
    states, uses = flows.stationary()
    losses, spare = _losses(flows, flows.folded(states))
    kept = _most_useful(flows, losses, most)
    dropped = [~marks for marks in kept]
    pruned = _narrowed(model, kept)
    # What the dropped states and n-grams did, their suffixes now do.
    longest = len(pruned.levels) - 1  # these n-grams are no states
    states = flows.folded(states, [marks | (n >= longest) for n, marks in enumerate(dropped)])
    states, uses, spare = (
        [values[marks] for values, marks in zip(shares, kept, strict=False)]
        for shares in (states[:longest], flows.folded(uses, dropped), spare)
    )
    _refit(pruned, states, uses, spare)
    return pruned


def _losses(flows: Flows, histories: ByLevel) -> tuple[ByLevel, ByLevel]:
    """The relative entropy that dropping each n-gram alone would cost, and each context's spare.

    That is the probability which a context leaves for the words that are not listed after it.
    """
    losses, spare = [np.full(len(flows.levels[0]), np.inf, np.float32)], []
    for n, (lower, level) in enumerate(zip(flows.levels, flows.levels[1:], strict=False), 1):
        unlisted = unlisted_mass(lower, level, flows.contexts[n])
        spare.append(unlisted[0])
        losses.append(np.empty(len(level), np.float32))
        for rows in level.blocks():
            contexts = flows.contexts[n][rows]
            left, left_below = (mass[contexts] for mass in unlisted)
            own = level.log10[rows].astype(float)
            below = lower.log10[flows.suffixes[n][rows]].astype(float)
            backoff = np.log10((left + 10**own) / (left_below + 10**below))
            others = left * (np.log10(left / left_below) - backoff)
            losses[n][rows] = histories[n - 1][contexts] * (
                10**own * (own - below - backoff) + others
            )
    return losses, spare


def _most_useful(flows: Flows, losses: ByLevel, most: int) -> ByLevel:
    """Mark those to keep. An n-gram needs its context and suffix, so they are worth as much."""
    for n in range(len(losses) - 1, 1, -1):
        np.maximum.at(losses[n - 1], flows.contexts[n], losses[n])
        np.maximum.at(losses[n - 1], flows.suffixes[n], losses[n])
    every = np.concatenate(losses)
    least = np.partition(every, -most)[-most]
    is_kept = every > least
    is_kept[np.flatnonzero(every == least)[: most - is_kept.sum()]] = True  # shorter ones first
    return np.split(is_kept, np.cumsum([len(own) for own in losses[:-1]]))


def _narrowed(model: BackoffModel, kept: ByLevel) -> BackoffModel:
    levels, below = [], np.ones(1, bool)
    for level, marks in zip(model.levels, kept, strict=True):
        if marks.any():
            extensions = np.bincount(level.suffixes()[marks], minlength=len(below))[below]
            levels.append(Level.of(level.first[marks], extensions))
            levels[-1].log10, below = level.log10[marks], marks
    narrowed = BackoffModel(levels)
    narrowed.normalise()
    return narrowed


def _refit(model: BackoffModel, states: ByLevel, uses: ByLevel, spare: ByLevel) -> None:
    """Let each n-gram predict its word as often as it and those that it replaces did."""
    flows = Flows(model)
    reaching = flows.reaching(states) if states else [np.ones(len(uses[0]))]
    for n, (level, contexts) in enumerate(zip(model.levels, flows.contexts, strict=True)):
        probability = 10 ** level.log10.astype(float)
        np.divide(uses[n], reaching[n], out=probability, where=uses[n] * reaching[n] > 0)
        listed = np.bincount(contexts, probability)[contexts]
        probability *= np.minimum((1 - spare[n - 1][contexts]) / listed, 1) if n else 1 / listed
        level.log10 = np.log10(np.maximum(probability, 10**IMPOSSIBLE)).astype(np.float32)
    model.normalise()
