"""From a shortlist to the choice: ranks it for each target, and measures where to cut."""

from collections import Counter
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
from textcomp.overlap.leaks import TestSet
from textcomp.ragged import Coded, Ragged, Words
from textcomp.selection.boilerplate import find_boilerplate
from textcomp.selection.curve import Curve, Point, fitting, lowest
from textcomp.selection.junk import mostly
from textcomp.selection.relevance import Likeness
from textcomp.selection.scan import Harvest, Scan
from textcomp.selection.shortlist import WORST
from textcomp.selection.task import USUAL_BUDGET, Ranking, Task
from textcomp.selection.units import Units, first_tokens, reaching
from textcomp.sentences import Sentences
from textcomp.store.stream.pieces import Origin

SAMPLE_TOKENS, LIKELIEST_TOKENS = 200_000, 30_000  # by which junk is judged
DIRTY = 0.03  # of the likeliest sentences are junk, so doubtful phrases go too
LONG_SCAN = 200_000_000  # tokens
LARGEST_VOCABULARY = 1_000_000  # unless the shortlist has more words

# From the keys of the target's sentences, and of each unit's.
SpaceOf = Callable[[np.ndarray, Ragged], Space]


class Choice(NamedTuple):
    """The chosen units in order, with the score and target of each, and the measurements.

    `totals` has the pool's "tokens", its "barred" sentences and its units of "junk". If all of it
    was shortlisted, there are also the tokens that were "available", and the units of "repeats".
    """

    units: Units
    scores: np.ndarray
    targets: np.ndarray
    curve: list[Point]
    at_cut: Point | None
    at_random: Point | None
    totals: Counter[str]

    @property
    def origins(self) -> list[Origin]:
        """Each sentence's, once the stream has placed them."""
        return self.units.sentences.columns["origin"]


def choose(scan: Scan, harvest: Harvest, space_of: SpaceOf | None) -> Choice:
    """The choice from a harvest. Without a budget, the held-out perplexity sets the amount."""
    chooser, budget = _Chooser(scan, harvest, space_of), scan.plan.budget
    measured = [split for split in range(len(scan.plan.splits)) if chooser.can_measure(split)]
    if not measured and not budget:
        raise TextcompError(
            "the pool has only near-copies of the target, so the amount cannot be found. Give "
            "other text, or --tokens."
        )
    # Metrics share one connection. After a long scan, threads would save little and take memory.
    run: Any = map if space_of or harvest.totals["tokens"] > LONG_SCAN else in_threads
    first = sorted({0, *measured}) if budget else measured
    orders = dict(zip(first, run(partial(chooser.order, budget), first), strict=True))
    points, at_cut, at_random, cut = [], None, None, budget or 0
    if measured:
        curve, control = chooser.curves({split: orders[split][0] for split in measured})
        points = curve.trace(budget)
        at_cut = points[-1] if budget else lowest(points)
        cut, at_random = budget or at_cut.tokens, control.at(at_cut.tokens)
    order = orders.get(0) or chooser.order(cut if cut < USUAL_BUDGET else None, 0)
    pool, totals, junk = chooser.pool, harvest.totals.copy(), harvest.likely_junk()
    count = fitting(pool.lengths[order[0]], cut)
    units, scores, targets = (column[:count] for column in order)
    totals["junk"] = junk + len(reduce(np.intersect1d, chooser.junk) if chooser.junk else ())
    if (harvest.candidates.limits == WORST).any():
        totals.update(
            available=len(pool.words.tokens), repeats=totals["eligible"] - junk - len(pool)
        )
    return Choice(pool.take(units), scores, targets, points, at_cut, at_random, totals)


class _Chooser:
    """The shortlist and a random sample, over one list of words that is in order of spelling."""

    def __init__(self, scan: Scan, harvest: Harvest, space_of: SpaceOf | None) -> None:
        self._plan, self._filter, self._space_of = (plan := scan.plan), scan.junk, space_of
        (pool, ranks), sample = harvest.candidates.contents(), harvest.sample.best_first()
        wanted = Words.joined([*plan.splits[0].training, *plan.splits[0].held_out]).compacted()
        self._words = Vocabulary.of(pool.words, sample.words, wanted)
        size = min(harvest.vocabulary_size(wanted) + len(MARKERS), LARGEST_VOCABULARY)
        self._size = max(size, len(self._words))
        self._sentence_keys = sentence_keys(pool.words) if plan.by_document else pool.keys
        self.pool, self._sample = (own.spelt(self._recoded(own.words)) for own in (pool, sample))
        self._bare = replace(self.pool, sentences=Sentences(self.pool.words))
        self._ranks, self._is_listed = ranks, ranks <= harvest.candidates.limits[:, None]
        self._sampled_one_in = float(WORST) / float(harvest.sample.limits[0])
        self._suspicions = scan.junk.suspicions(pool.words) if scan.junk else np.empty(0)
        self.junk: list[np.ndarray] = []  # the keys of what each target of the first split lost
        # Near-copies of a fold would flatter its curve. Those of other held-out text are gone.
        self._folds = [TestSet(Words.joined(split.held_out)) for split in plan.splits[1:]]
        self._is_leak = [np.zeros(len(pool), bool), *(_holds(f, self.pool) for f in self._folds)]

    def can_measure(self, split: int) -> bool:
        targets = range(len(self._plan.weights))
        has_text = all(len(self._members(split, target)) for target in targets)
        return bool(self._plan.splits[split].held_out) and has_text

    def order(self, budget: int | None, split: int) -> list[np.ndarray]:
        """Units, scores and targets. These take turns, so that any start has each one's share."""
        parts = []
        for target, weight in enumerate(self._plan.weights):
            units, scores = self._ranking(self._plan.share(budget, target), split, target)
            lengths = self.pool.lengths[units]
            times = (np.cumsum(lengths) - lengths) / weight
            parts.append((times, units, scores, np.full(len(units), target)))
        times, *columns = map(np.concatenate, zip(*parts, strict=True))
        turns = np.argsort(times, kind="stable")
        firsts = np.sort(np.unique(columns[0][turns], return_index=True)[1])
        return [column[turns[firsts]] for column in columns]

    def curves(self, orders: dict[int, np.ndarray]) -> list[Curve]:
        """The curve of some splits' orders, and that of random text."""
        chosen, random, plan = list(map(self._bare.take, orders.values())), [], self._plan
        for split in orders:
            rows: Any = (
                np.flatnonzero(~_holds(self._folds[split - 1], self._sample)) if split else ()
            )
            random.append(self._sample.take(rows) if len(rows) else self._sample)
        held_out = [list(map(self._words.encode, plan.splits[split].held_out)) for split in orders]
        return [Curve(texts, held_out, self._size, plan.weights) for texts in (chosen, random)]

    def _members(self, split: int, target: int) -> np.ndarray:
        """A target's own shortlist: the others' know the held-out text."""
        number = (split * len(self._plan.weights) + target) % len(self._ranks)
        return np.flatnonzero(self._is_listed[number] & ~self._is_leak[split])

    def _ranking(self, budget: int | None, split: int, target: int) -> Ranking:
        selector, sample = self._plan.selector, self._sample
        # A metric's space has the same units in every split, so its leaks go afterwards.
        members = self._members(0 if self._space_of else split, target)
        if not selector.rank and not selector.scorer:
            units, scores = Ranking.lowest_first(self._ranks[0, members] / float(WORST))
            return Ranking(members[units], scores)
        pool, wanted = self._bare.take(members), self._plan.splits[split].training[target]
        keys = Ragged(self._sentence_keys[self.pool.rows(members)], pool.edges)
        stands_for = ~np.isin(sample.keys, keys.values) * self._sampled_one_in
        space: Any = self._space_of and partial(self._space_of, sentence_keys(wanted), keys)
        words = self._recoded(wanted.compacted())
        task = Task(words, pool, sample.words, stands_for, self._size, budget, space)
        if self._filter and not (is_junk := self._is_junk(task, members)).all():
            kept = np.flatnonzero(~is_junk)
            members, task = members[kept], replace(task, pool=pool.take(kept))
            self.junk += [] if split else [pool.keys[is_junk]]
        with blame(selector.name):
            units, scores = selector.ranking(task)
        is_kept = ~self._is_leak[split][members[units]]
        return Ranking(members[units][is_kept], np.asarray(scores, float)[is_kept])

    def _is_junk(self, task: Task, members: np.ndarray) -> np.ndarray:
        """Junk that shows only beside the rest of the shortlist."""
        assert self._filter is not None
        words = task.pool.words
        likeness = Likeness(task.target, first_tokens(task.background, SAMPLE_TOKENS))
        order = np.argsort(likeness(words), kind="stable")
        likeliest = order[: reaching(words.lengths[order], max(LIKELIEST_TOKENS, task.budget or 0))]
        marks = self._filter.judged(self._suspicions[:, self.pool.rows(members)], likeliest)
        sure, doubtful = find_boilerplate(task, likeness)
        marks |= sure
        return mostly(marks | doubtful if marks[likeliest].mean() >= DIRTY else marks, task.pool)

    def _recoded(self, sentences: Words) -> Words:
        text = self._words.encode(sentences)
        return Words(Coded(self._words.words, text.values), text.offsets)


def _holds(tests: TestSet, units: Units) -> np.ndarray:
    """Which units hold some held-out text."""
    return np.logical_or.reduceat(tests.find(units.words).like >= 0, units.edges[:-1])
