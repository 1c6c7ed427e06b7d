"""Greedy selection: next comes whatever most lowers the target's cross-entropy, per token."""

import numpy as np

import textcomp
from textcomp.selection import Selector
from textcomp.selection.incremental_model import GrowingModel
from textcomp.selection.relevance import Likeness
from textcomp.selection.task import (
    BACKGROUND_TOKENS,
    SEARCHED_TOKENS,
    Ranking,
    Task,
    searched_tokens,
)
from textcomp.selection.units import codes_of, first_tokens, reaching

SEARCHED_UNITS = 50  # at least, so that there is a choice among long documents too
POOL_WEIGHT = 2.0  # the pool's likeliest sentences together count as this many targets
FIRST_ROUND = 200  # tokens
GROWTH = 0.5  # of the selection, in each later round
FIRST_REACH, REACH = 30_000, 10  # tokens of the shortlist tried: at first, and per token chosen


def greedy(task: Task) -> Ranking:
    """The greedy order of the likeliest units, and then the others by likeness, unscored."""
    pool = task.pool
    likeness = Likeness(task.target, first_tokens(task.background, BACKGROUND_TOKENS))
    units = Ranking.lowest_first(pool.scored(likeness)).units
    lengths = pool.lengths[units]
    wanted = max(searched_tokens(task.budget), lengths[:SEARCHED_UNITS].sum())
    likeliest = units[: reaching(lengths, min(wanted, SEARCHED_TOKENS[1]))]
    searched = lengths[: len(likeliest)].sum() / (1 if len(likeliest) == len(units) else 2)
    odds = likeness.odds(pool.words, task.background, task.stands_for)
    tokens, lengths = min(searched, task.budget or searched), lengths[: len(likeliest)]
    weights = np.minimum(POOL_WEIGHT * odds[pool.rows(likeliest)], 1)
    weights, tried = np.r_[weights, np.ones(len(task.target))], pool.take(likeliest)
    text = codes_of(tried.words) + codes_of(task.target)
    model = GrowingModel(text, weights, task.size, tried.edges)
    while (before := model.tokens) < tokens:
        among = max(reaching(lengths, FIRST_REACH + REACH * before), SEARCHED_UNITS)
        step = min(max(FIRST_ROUND, GROWTH * before), tokens - before)
        model.grow(step, min(among, len(lengths)))
    rest = np.delete(units, model.chosen)
    return Ranking(np.r_[units[model.chosen], rest], np.r_[model.gains, np.full(len(rest), np.nan)])


@textcomp.hookimpl
def register_selectors(register: textcomp.Register) -> None:
    register(
        Selector(
            "greedy",
            "Whatever most improves a trigram model of the text chosen so far",
            scorer=Likeness,
            rank=greedy,
            filtered=True,
            score="expected fall in the target's cross-entropy, in millibits per token",
        )
    )
