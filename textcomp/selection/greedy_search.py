"""Greedy selection: next comes whatever most lowers the target's cross-entropy, per token."""

import numpy as np

from textcomp.language_models.vocabulary import window_offsets
from textcomp.ragged import offsets_of, row_places
from textcomp.selection.growing import GrowingModel
from textcomp.selection.likeness import likeness
from textcomp.selection.task import USUAL_BUDGET, Ranking, Task, reaching

SHORTLIST_TOKENS = (400_000, 4_000_000)  # at least, at most
SHORTLIST_UNITS = 50  # so that there is a choice among long documents too
POOL_WEIGHT = 2.0  # the pool's likeliest sentences together count as this many targets
FIRST_ROUND = 200  # tokens
GROWTH = 0.5  # of the selection, in each later round
FIRST_REACH, REACH = 30_000, 10  # tokens of the shortlist tried: at first, and per token chosen


def greedy(task: Task) -> Ranking:
    """The search covers the likeliest units. The others follow in order of likeness, unscored."""
    alike = likeness(task)
    units = task.lowest_first(-task.per_token(alike.log_ratio)).units
    lengths = task.lengths[units]
    wanted = max(4 * (task.budget or USUAL_BUDGET), lengths[:SHORTLIST_UNITS].sum())
    shortlist = units[: reaching(lengths, np.clip(wanted, *SHORTLIST_TOKENS))]
    searched = lengths[: len(shortlist)].sum() / (1 if len(shortlist) == len(units) else 2)
    chosen, gains = _search(task, shortlist, alike.odds, min(searched, task.budget or searched))
    rest = np.delete(units, chosen)
    return Ranking(np.r_[units[chosen], rest], np.r_[gains, np.full(len(rest), np.nan)])


def _search(
    task: Task, shortlist: np.ndarray, odds: np.ndarray, tokens: float
) -> tuple[list[int], list[float]]:
    """Places in the shortlist, in the order chosen, and the gain of each."""
    rows = row_places(task.units, shortlist)
    text = task.pool.take(rows) + task.target
    weights = np.r_[np.minimum(POOL_WEIGHT * odds[rows], 1), np.ones(len(task.target))]
    spans = window_offsets(text)[offsets_of(np.diff(task.units)[shortlist])]
    lengths = task.lengths[shortlist]
    model = GrowingModel(text, weights, task.size, spans, lengths)
    with task.runtime.progress("Choosing", tokens) as advance:
        while model.tokens < tokens:
            before = model.tokens
            among = max(reaching(lengths, FIRST_REACH + REACH * before), SHORTLIST_UNITS)
            step = min(max(FIRST_ROUND, GROWTH * before), tokens - before)
            model.grow(step, min(among, len(lengths)))
            advance(model.tokens - before)
    return model.chosen, model.gains
