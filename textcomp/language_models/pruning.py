"""Prunes a back-off model to a size, by relative entropy (Stolcke, 1998)."""

import numpy as np

from textcomp.language_models.model import BackoffModel, Level, unlisted_mass
from textcomp.language_models.vocabulary import END, START

Step = tuple[Level, Level, np.ndarray]


def prune(model: BackoffModel, most: int) -> BackoffModel:
    """A model with all the words and at most `most` n-grams in all, the most useful ones."""
    if len(model) <= most:
        return model
    steps = list(model.steps())
    losses = [_losses(*step, p) for step, p in zip(steps, _histories(model, steps), strict=False)]
    # An n-gram needs its context and its suffix, so these are worth at least as much as it is.
    for (_, level, contexts), own, below in reversed(
        list(zip(steps[1:], losses[1:], losses, strict=False))
    ):
        np.maximum.at(below, contexts, own)
        np.maximum.at(below, level.suffixes(), own)
    every = np.concatenate(losses)
    room = most - len(model.levels[0])
    least = np.partition(every, -room - 1)[-room - 1]
    is_kept = every > least
    is_kept[np.flatnonzero(every == least)[: room - is_kept.sum()]] = True  # shorter ones first
    words = model.levels[0]
    levels, below = [Level(words.first, words.offsets, words.log10)], np.ones(len(words), bool)
    marks = np.split(is_kept, np.cumsum([len(own) for own in losses]))
    for level, kept in zip(model.levels[1:], marks, strict=False):
        if not kept.any():
            break
        extensions = np.bincount(level.suffixes()[kept], minlength=len(below))[below]
        levels.append(Level.of(level.first[kept], extensions))
        levels[-1].log10, below = level.log10[kept], kept
    pruned = BackoffModel(levels)
    pruned.normalise()
    return pruned


def _histories(model: BackoffModel, steps: list[Step]) -> list[np.ndarray]:
    """How likely each n-gram is as the history of a word."""
    words = 10 ** model.levels[0].log10.astype(float)
    words[START] = words[END]
    histories = [words]
    for _, level, contexts in steps[:-1]:
        histories.append(histories[-1][contexts] * 10**level.log10)
    return histories


def _losses(lower: Level, level: Level, contexts: np.ndarray, histories: np.ndarray) -> np.ndarray:
    """The relative entropy that leaving out each n-gram, and no other, would cost."""
    left, left_below = (mass[contexts] for mass in unlisted_mass(lower, level, contexts))
    own, below = level.log10.astype(float), lower.log10[level.suffixes()].astype(float)
    backoff = np.log10((left + 10**own) / (left_below + 10**below))
    change = 10**own * (own - below - backoff) + left * (np.log10(left / left_below) - backoff)
    return (histories[contexts] * change).astype(np.float32)
