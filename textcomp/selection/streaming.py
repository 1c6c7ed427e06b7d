"""Runs a selection over a pool of any size, here or on a cluster's workers."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from textcomp.errors import TextcompError, blame
from textcomp.reading.options import ReadOptions
from textcomp.runtime import Runtime
from textcomp.safety.databases import is_database
from textcomp.selection.file_pool import FilePool
from textcomp.selection.greedy_search import BACKGROUND_TOKENS
from textcomp.selection.passages import Piece
from textcomp.selection.ranking import Choice, Plan, SpaceOf, choose
from textcomp.selection.scan import Harvest, Scan, Score, first_words
from textcomp.selection.sentences import Origin, compacted, sentence_keys
from textcomp.selection.shortlist import shortlist_for
from textcomp.selection.stored_pool import StoredPool
from textcomp.selection.task import searched_tokens
from textcomp.store.corpus import Corpus
from textcomp.store.counts.phrases import text_options
from textcomp.store.source import Source

OPEN_ENDED_TOKENS = 2_000_000  # are shortlisted when there is no budget, which keeps to 1 GB
WAITING_TOKENS = 20_000_000  # of samples from workers may wait to be merged
MARGIN = 1.5  # a shortlist is scored again, against a better sample of the pool
BYTES_PER_TOKEN = 100  # of a shortlist and the models of its curve

Pool = FilePool | StoredPool


class Selection(NamedTuple):
    """The choice, each chosen sentence's origin and number, and the pool's totals."""

    choice: Choice
    origins: list[Origin]
    numbers: np.ndarray
    sources: Counter[str]  # tokens
    totals: Counter[str]  # of tokens, barred sentences and eligible units


def open_pool(source: Source, by_document: bool, like: Corpus | None = None) -> Pool:
    """Files are streamed as they are, unless an option needs them in a database.

    They are cut into words in the language of `like`, if it has just one, so that they match it.
    """
    given = source.given if isinstance(source.given, list | tuple) else [source.given]
    stored = [isinstance(each, Corpus) or is_database(each) for each in given[:1000]]
    if any(stored):
        is_plain = source.reading == ReadOptions() and not isinstance(given[0], Corpus)
        return StoredPool(source, by_document, is_one_file=len(given) == 1 and is_plain)
    if source.corpora or source.where or source.text.window or source.reading.group_by:
        return StoredPool(source, by_document, is_one_file=False)
    languages = {each.language for each in text_options(like.database)} if like else set()
    language = source.text.language or (languages.pop() if len(languages) == 1 else None)
    return FilePool(source, replace(source.text, language=language), by_document)


def stream(runtime: Runtime, pool: Pool, plan: Plan, space_of: SpaceOf | None = None) -> Selection:
    """Workers read and score the pieces and rank the shortlist; this process only merges."""
    is_remote = bool(runtime.resources.scheduler and pool.is_portable)
    run: Any = runtime.map if is_remote else map
    room = np.inf if space_of else _room(plan)
    if np.isfinite(held := min(room * len(plan.weights), pool.most_tokens)):
        way_out = "Narrow the pool with --where." if space_of else "Lower --tokens."
        runtime.resources.check_fits(BYTES_PER_TOKEN * held / 2, "the shortlist", way_out)
    scores: list[Score | None] = [None]
    if plan.selector.scorer and pool.most_tokens > room:
        [scores] = run(partial(_fit_scores, plan), [pool.excerpts()])
    texts = [*plan.splits[0].training, *plan.splits[0].held_out]
    barred = np.concatenate(list(map(sentence_keys, texts)))
    longest = plan.budget or np.inf
    scan = Scan(plan.selector.name, scores, barred, plan.by_document, longest, plan.seed)
    sample = shortlist_for(max(BACKGROUND_TOKENS, plan.budget or OPEN_ENDED_TOKENS))
    if is_remote:  # merging is left to the worker that chooses, as far as memory allows
        sample.patience = max(sample.patience, WAITING_TOKENS / sample.tokens)
    harvest = Harvest(shortlist_for(room, len(scores)), sample)
    with runtime.progress("Scoring the pool", len(pool.pieces)) as advance:
        for found in run(scan, ((piece, harvest.emptied()) for piece in pool.pieces)):
            harvest.absorb(found)
            advance(1)
    for note in harvest.notes:
        runtime.notes.add(note)
    _check_harvest(harvest, plan)
    with runtime.progress("Choosing", None):
        [choice] = (map if space_of else run)(partial(choose, plan, space_of), [harvest])
    return Selection(
        choice, *pool.origins(choice.units, harvest, run), pool.sources(harvest), harvest.totals
    )


def _room(plan: Plan) -> float:
    """The tokens on each target's shortlist."""
    if plan.budget is None:
        return max(OPEN_ENDED_TOKENS / len(plan.weights), MARGIN * searched_tokens(1))
    return MARGIN * max(plan.budget, searched_tokens(plan.budget_of(int(plan.weights.argmax()))))


def _fit_scores(plan: Plan, excerpts: Iterable[Piece]) -> list[Score | None]:
    """A scorer for each target of each split, against a first small sample of the pool."""
    assert plan.selector.scorer is not None
    targets = [compacted(words) for split in plan.splits for words in split.training]
    background = first_words(plan.seed, excerpts)
    with blame(plan.selector.name):
        return [plan.selector.scorer(words, background or words) for words in targets]


def _check_harvest(harvest: Harvest, plan: Plan) -> None:
    if not harvest.totals["tokens"]:
        raise TextcompError("the pool is empty: it has no words. Give some text.")
    if np.isinf(harvest.shortest):
        raise TextcompError(
            "the pool has only sentences of the target or the held-out text, which are never "
            "chosen. Give other text."
        )
    if not harvest.candidates:
        raise TextcompError(
            f"the pool's shortest {'document' if plan.by_document else 'sentence'} has "
            f"{harvest.shortest:,} tokens, more than the budget. Raise --tokens."
        )
