"""From a shortlist to the choice: ranks it for each target, and measures where to cut."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from textcomp.errors import blame
from textcomp.kernels.space import Space
from textcomp.kernels.threads import in_threads
from textcomp.language_models import MARKERS, Vocabulary, among
from textcomp.ragged import Coded, Ragged, Words, offsets_of
from textcomp.selection.curve import Curve, Fold, Point, fitting
from textcomp.selection.folds import Split
from textcomp.selection.scan import Harvest, unit_scores
from textcomp.selection.sentences import Units, compacted, joined_words, sentence_keys
from textcomp.selection.shortlist import WORST
from textcomp.selection.task import USUAL_BUDGET, Ranking, Selector, Task

LARGEST_VOCABULARY = 1_000_000  # unless the shortlist has more words

SpaceOf = Callable[
    [np.ndarray, Ragged], Space
]  # from the keys of the target's and units' sentences


@dataclass(frozen=True)
class Plan:
    """What is to be chosen. The first split has all of the targets' text to select for.

    The shortlist has an order for each target of each split, in turn.
    """

    selector: Selector
    splits: Sequence[Split]
    weights: np.ndarray  # of the targets
    budget: int | None
    by_document: bool
    seed: int

    def budget_of(self, target: int) -> int | None:
        """Twice a target's share, since what it chooses may be another's choice too."""
        return self.budget and int(np.ceil(self.budget * min(1, 2 * self.weights[target])))


class Choice(NamedTuple):
    """The chosen units in order, with the score and target of each, and the measurements."""

    units: Units
    scores: np.ndarray
    targets: np.ndarray
    curve: list[Point]
    at_cut: Point | None
    at_random: Point | None
    available: tuple[int, int] | None  # distinct units and their tokens, if all were shortlisted


class Order(NamedTuple):
    units: np.ndarray
    scores: np.ndarray
    targets: np.ndarray


def choose(plan: Plan, space_of: SpaceOf | None, harvest: Harvest) -> Choice:
    """Without a budget, the held-out perplexity sets the amount."""
    chooser, splits = _Chooser(plan, harvest, space_of), range(len(plan.splits))
    measured = [number for number in splits if plan.splits[number].held_out]
    run: Any = map if space_of else in_threads  # metrics share one connection
    first = list(splits) if plan.budget else measured
    orders = dict(zip(first, run(partial(chooser.order, plan), first), strict=True))
    points, at_cut, at_random, cut = [], None, None, plan.budget or 0
    if measured:
        curve = chooser.curve(measured, [orders[number] for number in measured])
        curve.trace(plan.budget)
        points, at_cut = curve.points, curve.points[-1] if plan.budget else curve.lowest
        cut = plan.budget or at_cut.tokens
        at_random = chooser.random_curve(measured).at(at_cut.tokens)
    order = orders.get(0) or chooser.order(
        replace(plan, budget=cut) if cut < USUAL_BUDGET else plan, 0
    )
    count = fitting(np.cumsum(chooser.pool.lengths[order.units]), cut)
    units, scores, targets = (column[:count] for column in order)
    is_whole = (harvest.candidates.limits == WORST).any()
    available = (len(chooser.pool), len(chooser.pool.words.tokens)) if is_whole else None
    return Choice(chooser.pool.take(units), scores, targets, points, at_cut, at_random, available)


class _Chooser:
    def __init__(self, plan: Plan, harvest: Harvest, space_of: SpaceOf | None) -> None:
        self._plan, self._space_of, self._limits = plan, space_of, harvest.candidates.limits
        pool, self._ranks = harvest.candidates.contents()
        sample, chance = harvest.sample.contents()
        wanted = compacted(joined_words([*plan.splits[0].training, *plan.splits[0].held_out]))
        texts = (pool.words, sample.words, wanted)
        self._words = Vocabulary({word for text in texts for word in text.tokens.values})
        size = min(harvest.vocabulary_size(wanted) + len(MARKERS), LARGEST_VOCABULARY)
        self._size = max(size, len(self._words))
        self._sentence_keys = sentence_keys(pool.words) if plan.by_document else pool.keys
        self.pool = replace(pool, words=self._recoded(pool.words))
        shuffled = np.argsort(chance[0])
        self._background = self._recoded(sample.words).take(shuffled)
        self._background_keys = sample.keys[shuffled]
        self._sampled_one_in = float(WORST) / float(harvest.sample.limits[0])

    def order(self, plan: Plan, split: int) -> Order:
        """The targets take turns, so that any start of the order has each one's share."""
        parts, times = [], []
        for target, weight in enumerate(plan.weights):
            units, scores = self._ranking(plan, split, target)
            lengths = self.pool.lengths[units]
            parts.append((units, scores, np.full(len(units), target)))
            times.append((np.cumsum(lengths) - lengths) / weight)
        if len(parts) == 1:
            return Order(*parts[0])
        columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
        turns = np.argsort(np.concatenate(times), kind="stable")
        firsts = np.sort(np.unique(columns[0][turns], return_index=True)[1])
        return Order(*(column[turns[firsts]] for column in columns))

    def curve(self, splits: list[int], orders: list[Order]) -> Curve:
        folds = [
            self._fold(split, self.pool.words.take(self.pool.rows(units)), self.pool.lengths[units])
            for split, (units, _, _) in zip(splits, orders, strict=True)
        ]
        return self._curve(folds)

    def random_curve(self, splits: list[int]) -> Curve:
        return self._curve(
            [self._fold(n, self._background, self._background.lengths) for n in splits]
        )

    def _curve(self, folds: list[Fold]) -> Curve:
        weights = self._plan.weights
        is_by_target = len(folds[0].held_out) == len(weights)
        return Curve(folds, self._size, weights if is_by_target else np.ones(1))

    def _fold(self, split: int, text: Words, lengths: np.ndarray) -> Fold:
        held_out = list(map(self._words.encode, self._plan.splits[split].held_out))
        return Fold(Ragged(text.tokens.codes, text.offsets), np.cumsum(lengths), held_out)

    def _ranking(self, plan: Plan, split: int, target: int) -> Ranking:
        """Only this target's own shortlist is ranked: the others' know the held-out text."""
        selector, number = plan.selector, (split * len(plan.weights) + target) % len(self._ranks)
        members = np.flatnonzero(self._ranks[number] <= self._limits[number])
        if not selector.rank and not selector.scorer:
            units, scores = Ranking.lowest_first(self._ranks[number, members] / float(WORST))
            return Ranking(members[units], scores)
        pool, wanted = self._only(members), compacted(plan.splits[split].training[target])
        keys, words = self._sentence_keys[self.pool.rows(members)], self._recoded(wanted)
        stands_for = ~among(self._background_keys, keys) * self._sampled_one_in
        space: Any = self._space_of and partial(
            self._space_of, sentence_keys(wanted), Ragged(keys, pool.edges)
        )
        task = Task(
            words, pool, self._background, stands_for, self._size, plan.budget_of(target), space
        )
        with blame(selector.name):
            units, scores = (selector.rank or partial(_by_score, selector))(task)
            return Ranking(members[units], np.asarray(scores, float))

    def _only(self, units: np.ndarray) -> Units:
        """Some of the pool, over the same list of words."""
        pool = self.pool
        edges = offsets_of(np.diff(pool.edges)[units])
        words = pool.words if len(units) == len(pool) else pool.words.take(pool.rows(units))
        return Units(words, edges, pool.keys[units])

    def _recoded(self, sentences: Words) -> Words:
        """Over the list of all the words, whose order does not depend on how they were found."""
        text = self._words.encode(sentences)
        return Words(Coded(self._words.words, text.values), text.offsets)


def _by_score(selector: Selector, task: Task) -> Ranking:
    assert selector.scorer is not None
    return Ranking.lowest_first(
        unit_scores(selector.scorer(task.target, task.background), task.pool)
    )
