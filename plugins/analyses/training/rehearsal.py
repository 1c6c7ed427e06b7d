"""Selection rehearsed without part of the target, to measure it on text that it has not seen."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from textcomp.language_models import among, fingerprints
from textcomp.ragged import Ragged
from textcomp.selection import Curve, Fold, Ranking, Task, at_random

from .pool import Pool
from .texts import counted

FOLDS = 5
STEADY_TOKENS = 400  # with fewer held out, the curve is mostly noise


def rehearse(source: Pool, rank: Callable[[Task], Ranking]) -> Curve | None:
    """One fold is enough for a large target. A target of one sentence has none."""
    runtime, folds, tokens = source.corpus.runtime, [], 0
    for rows, held_out in _splits(source):
        leaked = among(source.prints, fingerprints(held_out))
        task = source.task(rows, None if leaked.all() else leaked)
        folds.append(Fold(task, rank(task), held_out, leaked))
        if (tokens := tokens + len(held_out.values)) >= STEADY_TOKENS:
            break
    if not folds:
        return None
    if tokens < STEADY_TOKENS:
        runtime.notes.add(f"The perplexity is rough: it rests on {counted(tokens, 'token')}.")
    curve = Curve(folds)
    with runtime.progress("Measuring perplexity", None):
        curve.trace(source.search.budget)
    return curve


def by_chance(curve: Curve, tokens: int) -> float:
    """The perplexity with this much random text."""
    folds = [replace(fold, ranking=at_random(fold.task)) for fold in curve.folds]
    return Curve(folds).at(tokens).perplexity


def _splits(source: Pool) -> Iterator[tuple[np.ndarray, Ragged]]:
    """The target's rows to select for, and text to hold out. Copies stay on one side."""
    if source.held_out is not None:
        yield np.arange(len(source.target)), source.held_out
        return
    kinds, kind = np.unique(fingerprints(source.target), return_inverse=True)
    fold_of = np.random.default_rng(source.search.seed).permutation(len(kinds))[kind] % FOLDS
    for fold in np.unique(fold_of) if len(kinds) > 1 else ():
        yield np.flatnonzero(fold_of != fold), source.target.take(np.flatnonzero(fold_of == fold))
