"""The scorers that make the shortlist, before the whole pool has been seen.

They are fitted on the pool's opening, which is the same text in any format and on any number of
workers. If a sample of the whole pool then shows that it misled them, they are fitted anew.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from textcomp.errors import blame
from textcomp.kernels.hashing import sentence_keys
from textcomp.ragged import Words
from textcomp.selection.junk import JunkFilter
from textcomp.selection.plan import Plan
from textcomp.selection.scan import Harvest, Scan
from textcomp.selection.shortlist import Shortlist
from textcomp.selection.task import Score
from textcomp.selection.units import Units, first_tokens
from textcomp.sentences import Sentences

OPENING_TOKENS = 4_000_000
SAMPLE_TOKENS = 400_000  # of the pool, that a scorer is fitted on or tried with
LEAST_SHARE = 0.01  # of the sample stands for the shortlist, so that it has enough sentences
BEST_SHARE, ENOUGH_FOUND = 1 / 3, 0.85  # of the true shortlist, and how much of that must be found


def opening_of(batches: Iterator[Sentences]) -> deque[Sentences]:
    """Take the batches that hold the opening, and a little more if the pool goes on."""
    held, tokens = deque[Sentences](), 0
    while tokens <= OPENING_TOKENS and (batch := next(batches, None)):
        held.append(batch)
        tokens += len(batch.words.tokens)
    return held


def first_scan(plan: Plan, pieces: Iterable[Iterable[Sentences]]) -> Scan:
    """The scan that the opening suggests. A pool that fits on the shortlist needs no scorers."""
    parts = [batch.words for batch in opening_of(chain.from_iterable(pieces))]
    tokens = sum(len(words.tokens) for words in parts)
    is_scored = bool(plan.selector.scorer) and tokens > min(plan.room, OPENING_TOKENS)
    if not (is_scored or (tokens and plan.selector.filtered)):
        return Scan(plan, [None], None)
    parts[-1] = first_tokens(parts[-1], OPENING_TOKENS - tokens + len(parts[-1].tokens) + 1)
    drawn = Shortlist(SAMPLE_TOKENS)
    for words in parts:
        drawn.draw(Units.of(words, sentence_keys(words)), plan.seed)
    sample = _first_words(drawn)
    scores = list(_fitted(plan, sample)) if is_scored else [None]
    return Scan(plan, scores, _filter(plan, sample), is_scored and tokens > OPENING_TOKENS)


def second_scan(scan: Scan, harvest: Harvest) -> Scan | None:
    """A scan with better scorers, if the first one missed too much of the best text."""
    plan = scan.plan
    if not scan.is_tentative or (share := plan.room / harvest.totals["tokens"]) >= 1:
        return None
    share, sample = max(share, LEAST_SHARE), _first_words(harvest.sample)
    for pair in zip(scan.scores[: len(plan.weights)], _fitted(plan, sample), strict=False):
        with blame(plan.selector.name):
            found, best = (np.asarray(score(sample)) for score in pair if score)
        was_found = found <= np.quantile(found, share, method="lower")
        is_best = best <= np.quantile(best, BEST_SHARE * share, method="lower")
        if is_best.any() and was_found[is_best].mean() < ENOUGH_FOUND:
            return Scan(plan, list(_fitted(plan, sample)), _filter(plan, sample))
    return None


def _first_words(sample: Shortlist) -> Words:
    return Words.joined([first_tokens(sample.best_first().words, SAMPLE_TOKENS).compacted()])


def _filter(plan: Plan, sample: Words) -> JunkFilter | None:
    target = Words.joined(plan.splits[-1].training).compacted()
    return JunkFilter(target, sample) if plan.selector.filtered else None


def _fitted(plan: Plan, sample: Words) -> Iterator[Score | None]:
    """A score for each target of each split."""
    assert plan.selector.scorer is not None
    for words in chain.from_iterable(split.training for split in plan.splits):
        with blame(plan.selector.name):
            yield plan.selector.scorer(words.compacted(), sample)
