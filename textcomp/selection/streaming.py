"""Runs a selection over a pool of any size, here or on a cluster's workers."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain, count

import numpy as np

from textcomp.errors import TextcompError
from textcomp.selection.plan import OPEN_ENDED_TOKENS, Plan
from textcomp.selection.ranking import Choice, SpaceOf, choose
from textcomp.selection.scan import Harvest, Scan
from textcomp.selection.scorers import first_scan, opening_of, second_scan
from textcomp.selection.shortlist import WORST, Shortlist
from textcomp.selection.task import BACKGROUND_TOKENS
from textcomp.sentences import Sentences
from textcomp.store.stream.pieces import Stream

WAITING_TOKENS = 20_000_000  # of samples from workers may wait to be merged


def select_from(pool: Stream, plan: Plan, space_of: SpaceOf | None = None) -> Choice:
    """The choice from a pool. On a cluster, workers read, score and rank; this process merges."""
    batches: Iterable[Sentences] = pool
    step: Scan | Choice
    if pool.is_remote:
        [step] = pool.map(partial(first_scan, plan), [pool.pieces])
    else:
        opening = opening_of(rest := iter(pool))
        step = first_scan(plan, [opening])
        batches = chain((opening.popleft() for _ in range(len(opening))), rest)
    while isinstance(step, Scan):
        harvest, batches = _harvest(pool, batches, step), pool
        with pool.runtime.progress("Choosing", None):
            [step] = (map if space_of else pool.map)(partial(_after, step, space_of), [harvest])
        del harvest
    return step._replace(units=replace(step.units, sentences=pool.placed(step.units.sentences)))


def _after(scan: Scan, space_of: SpaceOf | None, harvest: Harvest) -> Scan | Choice:
    return second_scan(scan, harvest) or choose(scan, harvest, space_of)


def _harvest(pool: Stream, batches: Iterable[Sentences], scan: Scan) -> Harvest:
    plan = scan.plan
    way_out = "Narrow the pool with --where." if plan.selector.uses_metric else "Lower --tokens."
    check_fits = partial(pool.runtime.resources.check_fits, what="the shortlist", way_out=way_out)
    sample = Shortlist(max(BACKGROUND_TOKENS, plan.budget or OPEN_ENDED_TOKENS))
    harvest = Harvest(Shortlist(plan.room, np.full(len(scan.scores), WORST), check_fits), sample)
    if pool.is_remote:  # merging is left to the worker that chooses, as far as memory allows
        sample.patience = max(sample.patience, WAITING_TOKENS / sample.tokens)
        for found in pool.scan(scan, (harvest.emptied() for _ in count())):
            harvest.absorb(found)
    else:
        scan(batches, harvest)
    if not harvest.candidates.parts:
        raise TextcompError(_why_nothing(harvest, plan))
    return harvest


def _why_nothing(harvest: Harvest, plan: Plan) -> str:
    if not harvest.totals["tokens"]:
        return "the pool is empty: it has no words. Give some text."
    if np.isinf(harvest.shortest):
        return (
            "the pool has only sentences of the target or the held-out text, which are never "
            "chosen. Give other text."
        )
    if harvest.junk.size:
        return "the pool has only junk, such as stuffed keywords. Give --keep-junk."
    return (
        f"the pool's shortest {'document' if plan.by_document else 'sentence'} has "
        f"{harvest.shortest:,} tokens, more than the budget. Raise --tokens."
    )
