"""Greedy selection: next comes whatever most lowers the target's cross-entropy, per token."""

import numpy as np

from textcomp.language_models.vocabulary import window_offsets
from textcomp.ragged import offsets_of
from textcomp.selection.incremental_model import GrowingModel
from textcomp.selection.relevance import Likeness
from textcomp.selection.task import SEARCHED_TOKENS, Ranking, Task, searched_tokens
from textcomp.selection.units import codes_of, first_tokens, reaching

BACKGROUND_TOKENS = 2_000_000
SEARCHED_UNITS = 50  # at least, so that there is a choice among long documents too
POOL_WEIGHT = 2.0  # the pool's likeliest sentences together count as this many targets
FIRST_ROUND = 200  # tokens
GROWTH = 0.5  # of the selection, in each later round
FIRST_REACH, REACH = 30_000, 10  # tokens of the shortlist tried: at first, and per token chosen


def greedy(task: Task) -> Ranking:
    """The search covers the likeliest units. The others follow in order of likeness, unscored."""
    pool = task.pool
    likeness = Likeness(task.target, first_tokens(task.background, BACKGROUND_TOKENS))
    units = Ranking.lowest_first(pool.scored(likeness)).units
    lengths = pool.lengths[units]
    wanted = max(searched_tokens(task.budget), lengths[:SEARCHED_UNITS].sum())
    likeliest = units[: reaching(lengths, min(wanted, SEARCHED_TOKENS[1]))]
    searched = lengths[: len(likeliest)].sum() / (1 if len(likeliest) == len(units) else 2)
    odds = likeness.odds(pool.words, task.background, task.stands_for)
    chosen, gains = _search(task, likeliest, odds, min(searched, task.budget or searched))
    rest = np.delete(units, chosen)
    return Ranking(np.r_[units[chosen], rest], np.r_[gains, np.full(len(rest), np.nan)])


def _search(
    task: Task, units: np.ndarray, odds: np.ndarray, tokens: float
) -> tuple[list[int], list[float]]:
    """Places among the units, in the order chosen, and the gain of each."""
    pool, rows = task.pool, task.pool.rows(units)
    own, wanted = codes_of(pool.words.take(rows)), codes_of(task.target)
    weights = np.r_[np.minimum(POOL_WEIGHT * odds[rows], 1), np.ones(len(wanted))]
    spans = window_offsets(own)[offsets_of(np.diff(pool.edges)[units])]
    lengths = pool.lengths[units]
    model = GrowingModel(own + wanted, weights, task.size, spans, lengths)
    while (before := model.tokens) < tokens:
        among = max(reaching(lengths, FIRST_REACH + REACH * before), SEARCHED_UNITS)
        step = min(max(FIRST_ROUND, GROWTH * before), tokens - before)
        model.grow(step, min(among, len(lengths)))
    return model.chosen, model.gains
