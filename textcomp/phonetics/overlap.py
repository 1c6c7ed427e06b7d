"""The default word model: likelihoods fall with the cost of the best alignment of two words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from textcomp.phonetics.alignment import FIRST, LAST, MIDDLE
from textcomp.phonetics.channels import Channel
from textcomp.phonetics.costs import HALF_MARGIN, Costs, phone_costs
from textcomp.phonetics.models import COMPLETE_UP_TO, Likelihoods, ModelOptions, Value
from textcomp.phonetics.neighbours import (
    NEAREST,
    as_strings,
    common_length,
    nearest_forms,
    pair_costs,
)
from textcomp.phonetics.sweep import FLOOR, LANES, sweep
from textcomp.phonetics.word_costs import word_costs
from textcomp.phonetics.words import Word
from textcomp.ragged import Ragged

COMPILE_ABOVE = 1.5e8  # alignment cells; numpy does this many in the time that numba takes to start
COST_UNIT = 1 / 256  # far below what the fit can tell apart
LONG_PHRASE = 12  # phones
FAR_ODDS = 1e-4  # of the likeliest forms of two words, below which their others are not tried
MOST_REFINED = 10_000  # pairs of words whose forms are compared at once
TIE_BREAK = 0.01  # of Levenshtein's costs, so that shown alignments pair equal phones


def step_costs(channel: Channel) -> Costs:
    """What the overlap model charges for each substitution, deletion and insertion."""
    if not channel.of_words:
        return phone_costs(channel)
    costs = word_costs(channel)
    return replace(costs, steps=(costs.steps / COST_UNIT).round() * COST_UNIT)


class Overlap(Likelihoods):
    """L = exp(clarity × (the heard word's pull − the spoken word's − penalty(distance))).

    Large vocabularies skip words that hold, all together, under `tolerance` of a row.
    """

    def __init__(
        self,
        words: Sequence[Word],
        channel: Channel,
        options: ModelOptions | None = None,
        costs: Costs | None = None,
    ) -> None:
        super().__init__(words, channel, options)
        self.costs = costs or step_costs(channel)
        strings, tolerance = self.strings, self.options.tolerance
        self.pulls = np.add.reduceat(self.costs.pull[strings.values], strings.offsets[:-1])
        ease = self.shares / self.shares[self.starts[self.owners]]  # 1 for a word's likeliest form
        self.appeal = self.options.clarity * self.pulls + np.log(ease)
        self.is_large = float(len(strings.values)) ** 2 > COMPILE_ABOVE
        self.bound = tolerance * self.is_large
        self._own = np.bincount(self.owners, self.shares * ease)  # at most L(v | v)
        self.cutoff = np.log(len(words) / (tolerance * self._own.min())) if tolerance else 1e30

    def of_forms(self, spoken: np.ndarray) -> np.ndarray:
        if self.is_large:
            return self._swept(spoken)
        distances = _distances(*self._profile(spoken, np.inf), self.strings)
        against = self.pulls[spoken] + self.costs.penalty(distances)
        scores = self.appeal[:, None] - self.options.clarity * against
        return np.exp(np.maximum.reduceat(scores, self.starts[:-1]).clip(max=FLOOR))

    @property
    def is_sparse(self) -> bool:
        """So it is for many long phrases, unless each has many close rivals."""
        is_long = np.median(self.strings.lengths[self.starts[:-1]]) >= LONG_PHRASE
        is_many = self.bound and len(self.words) > COMPLETE_UP_TO
        return bool(is_long and is_many and self._neighbours <= 4 * NEAREST)

    def odds(self, spoken: np.ndarray, heard: np.ndarray) -> np.ndarray:
        """From the likeliest forms, and from all forms where those are not far apart."""
        odds = self._odds_of_forms(self.starts[spoken], self.starts[heard])
        sizes = np.diff(self.starts)
        unsure = np.flatnonzero((odds > FAR_ODDS) & (sizes[spoken] * sizes[heard] > 1))
        for batch in filter(len, np.split(unsure, range(MOST_REFINED, len(unsure), MOST_REFINED))):
            pair, said, got = nearest_forms(self._spelt, self.starts, spoken[batch], heard[batch])
            firsts = np.flatnonzero(np.diff(pair, prepend=-1) | np.diff(said, prepend=-1))
            best = np.maximum.reduceat(self._odds_of_forms(said, got), firsts)
            sums = np.bincount(pair[firsts], self.shares[said[firsts]] * best)
            odds[batch] = sums / self._own[spoken[batch]]
        return odds

    @cached_property
    def _spelt(self) -> np.ndarray:
        return np.array(as_strings(self.forms), object)

    def _odds_of_forms(self, spoken: np.ndarray, heard: np.ndarray) -> np.ndarray:
        costs = self.costs.penalty(pair_costs(self.strings, spoken, heard, self.costs.steps))
        scores = self.appeal[heard] - self.options.clarity * (self.pulls[spoken] + costs)
        return np.exp(scores.clip(max=FLOOR))

    def blocks(
        self, digest: Callable[[np.ndarray, np.ndarray], Value], spoken: np.ndarray | None = None
    ) -> Iterator[Value]:
        """A few spoken words are not worth the compiled sweep, however many they are heard as."""
        if self.is_large and spoken is not None:
            phones = self.strings.lengths[np.isin(self.owners, spoken)].sum()
            if phones * len(self.strings.values) < COMPILE_ABOVE:
                (small := self.of(self.words)).is_large = False
                return small.blocks(digest, spoken)
        return super().blocks(digest, spoken)

    def with_clarity(self, spoken: np.ndarray) -> np.ndarray:
        return self.of_forms(spoken)

    def step_costs(self) -> np.ndarray:
        return self.costs.steps + TIE_BREAK * super().step_costs()

    def _profile(
        self, spoken: np.ndarray, most: float
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """What pairing a heard phone with each spoken one saves, by [heard, position, form].

        Then the cost of deleting each form's first phones, and of inserting each phone. No step
        costs more than `most`, and short forms are padded with free steps.
        """
        steps, lengths = self.costs.steps.clip(max=most), self.strings.lengths[spoken]
        at = np.arange(lengths.max())[:, None]
        phones = self.strings.values[self.strings.offsets[spoken] + np.minimum(at, lengths - 1)]
        places = np.select([at == 0, at == lengths - 1], [FIRST, LAST], MIDDLE)
        own, inserts = steps.transpose(2, 0, 1)[:, places, phones], steps[MIDDLE, -1, :-1]
        gains = (own[-1] + inserts[:, None, None] - own[:-1]) * (at < lengths)
        deleted = np.pad(own[-1] * (at < lengths), ((1, 0), (0, 0))).cumsum(axis=0)
        return gains, deleted, inserts

    @cached_property
    def _prefix_tree(self) -> tuple[np.ndarray, ...]:
        """The forms in sorted order, each with the length of the prefix that it can reuse."""
        order = np.array(sorted(range(len(self.forms)), key=self.forms.__getitem__))
        forms, owners = self.strings.take(order), self.owners[order]
        is_first = np.zeros(len(order), bool)
        is_first[np.unique(owners, return_index=True)[1]] = True
        appeal = self.appeal[order].astype(np.float32)
        return forms.values, forms.offsets, _shared_prefixes(forms), owners, is_first, appeal

    def _swept(self, spoken: np.ndarray) -> np.ndarray:
        lanes, clarity = np.resize(spoken, LANES), self.options.clarity
        gains, deleted, inserts = self._profile(lanes, 2 * FLOOR / min(clarity, 1))
        cells, unit = _compact(gains)
        others = (np.asarray(a, np.float32).ravel() for a in (deleted, self.pulls[lanes], inserts))
        profile = (np.ascontiguousarray(cells.reshape(len(cells), -1)), *others)
        numbers = (self.costs.margin, HALF_MARGIN, clarity, self.cutoff, unit)
        settings = np.array(numbers, np.float32)
        block = np.empty((len(self.words), LANES), np.float32)
        depths = self.strings.lengths.max() + 1
        columns = np.zeros((depths, deleted.size), cells.dtype)
        inserted, least = np.zeros(depths, np.float32), np.full(depths, -1e30, np.float32)
        sweep(profile, self._prefix_tree, settings, (block, columns, inserted, least), work=np.inf)
        return block[:, : len(spoken)]


def _compact(gains: np.ndarray) -> tuple[np.ndarray, float]:
    """As 16-bit multiples of a unit where that is exact, since SIMD then does twice as many."""
    units = gains.clip(0) / COST_UNIT
    if (units == units.round()).all() and units.max(axis=0).sum(axis=0).max() < 2**15:
        return units.astype(np.int16), COST_UNIT
    return gains.astype(np.float32), 1.0


def _shared_prefixes(forms: Ragged) -> np.ndarray:
    """How many first phones each form has in common with the one before."""
    starts, most = forms.offsets[:-1], np.minimum(forms.lengths[1:], forms.lengths[:-1])
    return np.r_[0, common_length(forms.values, starts[1:], starts[:-1], most, 1)]


def _distances(
    gains: np.ndarray, deleted: np.ndarray, inserts: np.ndarray, heard: Ragged
) -> np.ndarray:
    """The cost of the best alignment of every heard form with every spoken one, in numpy."""
    lengths = heard.lengths
    saved = np.empty((len(lengths), deleted.shape[1]))
    column = [np.zeros_like(saved)] * len(deleted)
    alive = np.argsort(-lengths, kind="stable")
    for depth in range(lengths.max()):
        alive = alive[lengths[alive] > depth]
        phones = heard.values[heard.offsets[alive] + depth]
        before = [cells[: len(alive)] for cells in column]
        column = before[:1]
        for i in range(gains.shape[1]):
            best = np.maximum(before[i] + gains[phones, i], before[i + 1])
            column.append(np.maximum(best, column[i], out=best))
        saved[alive] = column[-1]
    inserted = np.add.reduceat(inserts[heard.values], heard.offsets[:-1])
    return (deleted[-1] + inserted[:, None] - saved).clip(0)
