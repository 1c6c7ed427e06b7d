"""Runs a selection over a pool of any size, here or on a cluster's workers."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from textcomp.errors import TextcompError
from textcomp.selection.greedy_search import BACKGROUND_TOKENS
from textcomp.selection.leaks import Bar
from textcomp.selection.plan import OPEN_ENDED_TOKENS, Plan
from textcomp.selection.ranking import Choice, SpaceOf, choose
from textcomp.selection.scan import Harvest, Scan
from textcomp.selection.scorers import Scorers, better_scorers, first_scorers, opening_of
from textcomp.selection.shortlist import shortlist_for
from textcomp.sentences import Sentences
from textcomp.store.stream.pieces import Origin, Piece, Stream

WAITING_TOKENS = 20_000_000  # of samples from workers may wait to be merged


class Selection(NamedTuple):
    """The choice, each chosen sentence's origin and number, and the pool's totals."""

    choice: Choice
    origins: list[Origin]
    numbers: np.ndarray
    sources: Counter[str]  # tokens
    totals: Counter[str]  # of tokens, barred sentences and eligible units


def select_from(pool: Stream, plan: Plan, space_of: SpaceOf | None = None) -> Selection:
    """On a cluster, workers read, score and rank; this process only merges."""
    batches: Iterable[Sentences] = pool
    if pool.is_remote:
        [scorers] = pool.map(partial(_scorers_from_pieces, plan), [pool.pieces])
    else:
        opening = opening_of(rest := iter(pool))
        scorers, batches = first_scorers(plan, opening), chain(_drained(opening), rest)
    while True:
        harvest = _harvest(pool, batches, plan, scorers)
        with pool.runtime.progress("Choosing", None):
            step = partial(_choice_or_scorers, plan, space_of, scorers)
            [outcome] = (map if space_of else pool.map)(step, [harvest])
        if isinstance(outcome, Choice):
            origins = pool.origins(outcome.units.sentences)
            return Selection(outcome, *origins, pool.sources(), harvest.totals)
        scorers, batches = outcome, pool
        del harvest


def _scorers_from_pieces(plan: Plan, pieces: Iterable[Piece]) -> Scorers:
    return first_scorers(plan, chain.from_iterable(pieces))


def _drained(batches: deque[Sentences]) -> Iterator[Sentences]:
    while batches:
        yield batches.popleft()


def _harvest(pool: Stream, batches: Iterable[Sentences], plan: Plan, scorers: Scorers) -> Harvest:
    judges, longest = (scorers.scores, scorers.junk, Bar(*plan.splits[0])), plan.budget or np.inf
    scan = Scan(plan.selector.name, *judges, plan.by_document, longest, plan.seed)
    sample = shortlist_for(max(BACKGROUND_TOKENS, plan.budget or OPEN_ENDED_TOKENS))
    harvest = Harvest(shortlist_for(plan.room, len(scorers.scores)), sample)
    way_out = "Narrow the pool with --where." if plan.selector.uses_metric else "Lower --tokens."
    harvest.candidates.check_fits = partial(
        pool.runtime.resources.check_fits, what="the shortlist", way_out=way_out
    )
    if pool.is_remote:  # merging is left to the worker that chooses, as far as memory allows
        sample.patience = max(sample.patience, WAITING_TOKENS / sample.tokens)
        for found in pool.scan(scan, (harvest.emptied() for _ in count())):
            harvest.absorb(found)
    else:
        scan(batches, harvest)
    _check_harvest(harvest, plan)
    return harvest


def _choice_or_scorers(
    plan: Plan, space_of: SpaceOf | None, scorers: Scorers, harvest: Harvest
) -> Choice | Scorers:
    return better_scorers(plan, scorers, harvest) or choose(plan, space_of, harvest, scorers.junk)


def _check_harvest(harvest: Harvest, plan: Plan) -> None:
    if not harvest.totals["tokens"]:
        raise TextcompError("the pool is empty: it has no words. Give some text.")
    if np.isinf(harvest.shortest):
        raise TextcompError(
            "the pool has only sentences of the target or the held-out text, which are never "
            "chosen. Give other text."
        )
    if not harvest.candidates and harvest.junk.size:
        raise TextcompError("the pool has only junk, such as stuffed keywords. Give --keep-junk.")
    if not harvest.candidates:
        raise TextcompError(
            f"the pool's shortest {'document' if plan.by_document else 'sentence'} has "
            f"{harvest.shortest:,} tokens, more than the budget. Raise --tokens."
        )
