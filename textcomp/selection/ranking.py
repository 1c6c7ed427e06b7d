"""From a shortlist to the choice: ranks it for each target, and measures where to cut."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from textcomp.errors import TextcompError, blame
from textcomp.kernels.hashing import sentence_keys
from textcomp.kernels.space import Space
from textcomp.kernels.threads import in_threads
from textcomp.language_models.vocabulary import MARKERS, Vocabulary
from textcomp.overlap import TestSet
from textcomp.ragged import Coded, Ragged, Words
from textcomp.selection.boilerplate import find_boilerplate
from textcomp.selection.curve import Curve, Fold, Point, fitting
from textcomp.selection.folds import Split
from textcomp.selection.junk import JunkFilter, mostly
from textcomp.selection.plan import Plan
from textcomp.selection.relevance import Likeness
from textcomp.selection.scan import Harvest, unit_scores
from textcomp.selection.shortlist import WORST
from textcomp.selection.task import USUAL_BUDGET, Ranking, Selector, Task
from textcomp.selection.units import Units, first_tokens, reaching
from textcomp.sentences import Sentences

SAMPLE_TOKENS, LIKELIEST_TOKENS = 200_000, 30_000  # by which junk is judged
DIRTY = 0.03  # of the likeliest sentences are junk, so doubtful phrases go too
LONG_SCAN = 200_000_000  # tokens
LARGEST_VOCABULARY = 1_000_000  # unless the shortlist has more words

# From the keys of the target's sentences, and of each unit's.
SpaceOf = Callable[[np.ndarray, Ragged], Space]


class Choice(NamedTuple):
    """The chosen units in order, with the score and target of each, and the measurements."""

    units: Units
    scores: np.ndarray
    targets: np.ndarray
    curve: list[Point]
    at_cut: Point | None
    at_random: Point | None
    available: tuple[int, int] | None  # distinct units and their tokens, if all were shortlisted
    early_junk: int  # units that were kept off the shortlist
    late_junk: int  # units that were taken off it


class Order(NamedTuple):
    units: np.ndarray
    scores: np.ndarray
    targets: np.ndarray


def choose(
    plan: Plan, space_of: SpaceOf | None, harvest: Harvest, junk: JunkFilter | None
) -> Choice:
    """Without a budget, the held-out perplexity sets the amount."""
    chooser, splits = _Chooser(plan, harvest, space_of, junk), range(len(plan.splits))
    measured = [number for number in splits if chooser.can_measure(number)]
    if not measured and not plan.budget:
        raise TextcompError(
            "the pool has only near-copies of the target, so the amount cannot be found. Give "
            "other text, or --tokens."
        )
    # Metrics share one connection. After a long scan, threads would save little and take memory.
    run: Any = map if space_of or harvest.totals["tokens"] > LONG_SCAN else in_threads
    first = sorted({0, *measured}) if plan.budget else measured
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
    found = [keys for (split, _), keys in chooser.junk.items() if not split]
    later = len(reduce(np.intersect1d, found)) if found else 0
    measures = points, at_cut, at_random, available, harvest.likely_junk(), later
    return Choice(chooser.pool.take(units), scores, targets, *measures)


class _Chooser:
    def __init__(
        self, plan: Plan, harvest: Harvest, space_of: SpaceOf | None, junk: JunkFilter | None
    ) -> None:
        self._plan, self._space_of, self._limits = plan, space_of, harvest.candidates.limits
        pool, self._ranks = harvest.candidates.contents()
        sample, chance = harvest.sample.contents()
        wanted = Words.joined([*plan.splits[0].training, *plan.splits[0].held_out]).compacted()
        texts = (pool.words, sample.words, wanted)
        self._words = Vocabulary.of(*texts)
        size = min(harvest.vocabulary_size(wanted) + len(MARKERS), LARGEST_VOCABULARY)
        self._size = max(size, len(self._words))
        self._sentence_keys = sentence_keys(pool.words) if plan.by_document else pool.keys
        self.pool = pool.spelt(self._recoded(pool.words))
        self._bare = replace(self.pool, sentences=Sentences(self.pool.words))
        shuffled = np.argsort(chance[0])
        self._background = self._recoded(sample.words).take(shuffled)
        self._background_keys = sample.keys[shuffled]
        self._sampled_one_in = float(WORST) / float(harvest.sample.limits[0])
        self._junk, self._suspicions = junk, junk.suspicions(pool.words) if junk else np.empty(0)
        self.junk: dict[tuple[int, int], np.ndarray] = {}  # keys, by split and target
        # Near-copies of a fold would flatter its curve. Those of other held-out text are gone.
        self._leaks = {n: self._leaks_of(split) for n, split in enumerate(plan.splits) if n}

    def can_measure(self, split: int) -> bool:
        targets = range(len(self._plan.weights))
        has_text = all(len(self._members(split, target)) for target in targets)
        return bool(self._plan.splits[split].held_out) and has_text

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
        kept = (np.flatnonzero(~self._leaks[n][1]) if n else None for n in splits)
        texts = [self._background if rows is None else self._background.take(rows) for rows in kept]
        return self._curve(
            [self._fold(n, t, t.lengths) for n, t in zip(splits, texts, strict=True)]
        )

    def _leaks_of(self, split: Split) -> tuple[np.ndarray, np.ndarray]:
        """Which units of the shortlist, and which random sentences, hold held-out text."""
        held_out = TestSet(Words.joined(split.held_out))
        own, random = (held_out.find(w).like >= 0 for w in (self.pool.words, self._background))
        return np.logical_or.reduceat(own, self.pool.edges[:-1]), random & ~random.all()

    def _members(self, split: int, target: int) -> np.ndarray:
        """A target's own shortlist: the others' know the held-out text."""
        number = (split * len(self._plan.weights) + target) % len(self._ranks)
        is_member = self._ranks[number] <= self._limits[number]
        return np.flatnonzero(is_member & ~self._leaks[split][0] if split else is_member)

    def _curve(self, folds: list[Fold]) -> Curve:
        weights = self._plan.weights
        is_by_target = len(folds[0].held_out) == len(weights)
        return Curve(folds, self._size, weights if is_by_target else np.ones(1))

    def _fold(self, split: int, text: Words, lengths: np.ndarray) -> Fold:
        held_out = list(map(self._words.encode, self._plan.splits[split].held_out))
        return Fold(Ragged(text.tokens.codes, text.offsets), np.cumsum(lengths), held_out)

    def _ranking(self, plan: Plan, split: int, target: int) -> Ranking:
        selector, number = plan.selector, (split * len(plan.weights) + target) % len(self._ranks)
        # A metric's space has the same units in every split, so its leaks go afterwards.
        members = self._members(0 if self._space_of else split, target)
        if not selector.rank and not selector.scorer:
            units, scores = Ranking.lowest_first(self._ranks[number, members] / float(WORST))
            return Ranking(members[units], scores)
        pool, wanted = self._bare.take(members), plan.splits[split].training[target].compacted()
        keys, words = self._sentence_keys[self.pool.rows(members)], self._recoded(wanted)
        stands_for = ~np.isin(self._background_keys, keys) * self._sampled_one_in
        space: Any = self._space_of and partial(
            self._space_of, sentence_keys(wanted), Ragged(keys, pool.edges)
        )
        task = Task(
            words, pool, self._background, stands_for, self._size, plan.budget_of(target), space
        )
        if self._junk and not (is_junk := self._is_junk(task, members)).all():
            kept = np.flatnonzero(~is_junk)
            members, task = members[kept], replace(task, pool=pool.take(kept))
            self.junk[split, target] = pool.keys[is_junk]
        with blame(selector.name):
            units, scores = (selector.rank or partial(_by_score, selector))(task)
        is_kept = np.isin(members[units], self._members(split, target))
        return Ranking(members[units][is_kept], np.asarray(scores, float)[is_kept])

    def _is_junk(self, task: Task, members: np.ndarray) -> np.ndarray:
        """Junk that shows only beside the rest of the shortlist."""
        assert self._junk is not None
        words = task.pool.words
        likeness = Likeness(task.target, first_tokens(task.background, SAMPLE_TOKENS))
        order = np.argsort(likeness(words), kind="stable")
        likeliest = order[: reaching(words.lengths[order], max(LIKELIEST_TOKENS, task.budget or 0))]
        marks = self._junk.judged(self._suspicions[:, self.pool.rows(members)], likeliest)
        sure, doubtful = find_boilerplate(task, likeness)
        marks |= sure
        return mostly(marks | doubtful if marks[likeliest].mean() >= DIRTY else marks, task.pool)

    def _recoded(self, sentences: Words) -> Words:
        """Over the list of all the words, whose order does not depend on how they were found."""
        text = self._words.encode(sentences)
        return Words(Coded(self._words.words, text.values), text.offsets)


def _by_score(selector: Selector, task: Task) -> Ranking:
    assert selector.scorer is not None
    return Ranking.lowest_first(
        unit_scores(selector.scorer(task.target, task.background), task.pool)
    )
