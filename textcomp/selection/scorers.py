"""The scorers that make the shortlist, before the whole pool has been seen.

They are fitted on the pool's opening, which is the same text in any format and on any number of
workers. If a sample of the whole pool then shows that it misled them, they are fitted anew.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from textcomp.errors import blame
from textcomp.kernels.hashing import sentence_keys
from textcomp.ragged import Words
from textcomp.selection.junk import JunkFilter
from textcomp.selection.plan import Plan
from textcomp.selection.scan import Harvest, Score
from textcomp.selection.units import first_tokens, reaching, shuffled_keys
from textcomp.sentences import Sentences

OPENING_TOKENS = 4_000_000
SAMPLE_TOKENS = 400_000  # of the pool, that a scorer is fitted on or tried with
LEAST_SHARE = 0.01  # of the sample stands for the shortlist, so that it has enough sentences
BEST_SHARE, ENOUGH_FOUND = 1 / 3, 0.85  # of the true shortlist, and how much of that must be found


class Scorers(NamedTuple):
    """A score for each target of each split. Those that `are_final` know the whole pool."""

    scores: list[Score | None]
    are_final: bool
    junk: JunkFilter | None = None


def opening_of(batches: Iterator[Sentences]) -> deque[Sentences]:
    """Take the batches that hold the opening, and a little more if the pool goes on."""
    held, tokens = deque[Sentences](), 0
    while tokens <= OPENING_TOKENS and (batch := next(batches, None)):
        held.append(batch)
        tokens += len(batch.words.tokens)
    return held


def first_scorers(plan: Plan, batches: Iterable[Sentences]) -> Scorers:
    """A pool that fits on the shortlist needs none."""
    parts = [batch.words for batch in opening_of(iter(batches))]
    tokens = sum(len(words.tokens) for words in parts)
    is_scored = bool(plan.selector.scorer) and tokens > min(plan.room, OPENING_TOKENS)
    if not (is_scored or (tokens and plan.selector.filtered)):
        return Scorers([None], are_final=True)
    parts[-1] = first_tokens(parts[-1], OPENING_TOKENS - tokens + len(parts[-1].tokens) + 1)
    chance = [shuffled_keys(sentence_keys(words), plan.seed + 1) for words in parts]
    keys, firsts = np.unique(np.concatenate(chance), return_index=True)
    lengths = np.concatenate([words.lengths for words in parts])[firsts]
    limit = keys[reaching(lengths, SAMPLE_TOKENS) - 1]
    drawn = [np.flatnonzero(own <= limit) for own in chance]
    sample = Words.joined([w.take(rows).compacted() for w, rows in zip(parts, drawn, strict=True)])
    order = np.unique(np.concatenate([own[own <= limit] for own in chance]), return_index=True)[1]
    sample, are_final = sample.take(order), tokens <= OPENING_TOKENS or not is_scored
    return Scorers(_fitted(plan, sample) if is_scored else [None], are_final, _filter(plan, sample))


def better_scorers(plan: Plan, scorers: Scorers, harvest: Harvest) -> Scorers | None:
    """Scorers for a second pass, if the first one missed too much of the best text."""
    if scorers.are_final or (share := plan.room / harvest.totals["tokens"]) >= 1:
        return None
    units, chance = harvest.sample.contents()
    sample = first_tokens(units.words.take(np.argsort(chance[0])), SAMPLE_TOKENS).compacted()
    share, better = max(share, LEAST_SHARE), _fitted(plan, sample, splits=1)
    for first, true in zip(scorers.scores, better, strict=False):
        with blame(plan.selector.name):
            found, best = (np.asarray(score(sample)) for score in (first, true))  # type: ignore[misc]
        was_found = found <= np.quantile(found, share, method="lower")
        is_best = best <= np.quantile(best, BEST_SHARE * share, method="lower")
        if is_best.any() and was_found[is_best].mean() < ENOUGH_FOUND:
            return Scorers(_fitted(plan, sample), True, _filter(plan, sample))
    return None


def _filter(plan: Plan, sample: Words) -> JunkFilter | None:
    target = Words.joined(plan.splits[-1].training).compacted()
    return JunkFilter(target, sample) if plan.selector.filtered else None


def _fitted(plan: Plan, sample: Words, splits: int | None = None) -> list[Score | None]:
    assert plan.selector.scorer is not None
    targets = [words.compacted() for split in plan.splits[:splits] for words in split.training]
    with blame(plan.selector.name):
        return [plan.selector.scorer(words, sample) for words in targets]
