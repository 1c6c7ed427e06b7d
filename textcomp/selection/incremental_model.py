"""A Kneser-Ney trigram model that takes in text one unit at a time, the most useful first.

An n-gram's `mass` is how much of the target's text rests on it: its expected count there, less
what longer n-grams already explain. New text gains where it raises the probability of n-grams
with mass, and loses where it takes probability from the other n-grams with the same context.
"""

import heapq
import math
from typing import NamedTuple

import numpy as np

from textcomp.kernels.jit import compiled, inlined
from textcomp.kernels.numbering import number_keys
from textcomp.language_models.kneser_ney import interpolated
from textcomp.language_models.vocabulary import window_offsets, windows
from textcomp.ragged import Ragged

ORDER = 3
DISCOUNTS = (0.6, 0.75, 0.8)
SAMPLE_DISCOUNT = 0.6  # what is seen once in a sample is rarer than that in new text
OVERHEAD = 3  # tokens charged to each unit; without it, fragments such as "what" come first
COUNT, MASS, TOTAL, KINDS, CONTEXT_MASS, BACKOFF_MASS = range(6)  # the last four: as a context


class Text(NamedTuple):
    """Each window's n-grams and their contexts, shortest first, as rows of the model's state."""

    ngrams: np.ndarray
    contexts: np.ndarray
    spans: np.ndarray  # unit i has the windows from `spans[i]` to `spans[i + 1]`
    lengths: np.ndarray
    size: int


class GrowingModel:
    """A model that grows by units, of which number i has the sentences `edges[i]:edges[i + 1]`.

    `weights` say how much each sentence of `text` stands for the target.
    """

    def __init__(self, text: Ragged, weights: np.ndarray, size: int, edges: np.ndarray) -> None:
        ngrams, contexts, self.levels = _number(text)
        spans, lengths = window_offsets(text)[edges], np.diff(text.offsets[edges])
        self.text = Text(ngrams, contexts, spans, lengths, size)
        rows = self.levels[-1] + ORDER
        self.context, self.suffix = np.full((2, rows), rows - 1)
        self.context[ngrams], self.suffix[ngrams[:, 1:]] = contexts, ngrams[:, :-1]
        each = np.repeat(weights, (text.lengths + 1) * ORDER)
        sums, squares = (np.bincount(ngrams.ravel(), w, rows) for w in (each, each**2))
        expected = sums - SAMPLE_DISCOUNT * squares / np.maximum(sums, 1e-300)
        self.expected = expected / expected[: self.levels[1]].sum()
        self.expected_after = np.bincount(self.context, self.expected, rows)
        self.state = np.zeros((rows, 6))
        self.chosen: list[int] = []
        self.gains: list[float] = []  # millibits off the cross-entropy, per token added
        self.tokens = 0

    def grow(self, tokens: float, among: int) -> None:
        """Share out the mass afresh, then add this many tokens of the first `among` units."""
        self._share_mass()
        waiting = np.delete(np.arange(among), self.chosen)
        work = 60 * len(self.text.ngrams)
        units, gains = _add_best(self.text, self.state, waiting, float(tokens), work=work)
        self.chosen += units.tolist()
        self.gains += (1000 / math.log(2) * gains).tolist()
        self.tokens += int(self.text.lengths[units].sum())

    def _share_mass(self) -> None:
        state, seen = self.state, np.flatnonzero(self.state[:, COUNT])
        levels = np.split(seen, np.searchsorted(seen, self.levels[1:-1]))
        probability, own_share = np.full(len(state), 1 / self.text.size), []
        for rows, discount in zip(levels, DISCOUNTS, strict=True):
            context, own = self.context[rows], state[rows, COUNT] - discount
            spare, total = discount * state[context, KINDS], state[context, TOTAL]
            probability[rows] = interpolated(own, spare, total, probability[self.suffix[rows]])
            own_share.append(own / total / probability[rows])
        state[:, MASS] = self.expected
        state[:, CONTEXT_MASS] = state[:, BACKOFF_MASS] = self.expected_after
        for rows, share in zip(levels[::-1], own_share[::-1], strict=True):
            mass = state[rows, MASS] = np.maximum(state[rows, MASS], 0)
            explained = self.expected[rows] - mass * (1 - share)
            np.subtract.at(state[:, MASS], self.suffix[rows], explained)
            np.subtract.at(state[:, CONTEXT_MASS], self.context[rows], self.expected[rows] - mass)
            np.subtract.at(state[:, BACKOFF_MASS], self.context[rows], explained)


def _number(text: Ragged) -> tuple[np.ndarray, np.ndarray, list[int]]:
    """Number the n-grams order by order. The contexts that open a sentence come after them."""
    ngrams = np.empty((len(text.values) + len(text), ORDER), np.uint32)
    levels, seen = [0], np.array(windows(text, ORDER))
    for order in range(ORDER):
        rows, kinds = number_keys(seen[-1 - order :])
        ngrams[:, order] = levels[-1] + rows
        levels.append(levels[-1] + kinds)
    contexts = np.roll(ngrams, (1, 1), axis=(0, 1))
    contexts[:, 0] = levels[-1]
    contexts[window_offsets(text)[:-1], 1:] = levels[-1] + np.arange(1, ORDER)
    return ngrams, contexts, levels


@inlined
def _add(text: Text, state: np.ndarray, unit: int, changed: np.ndarray) -> float:
    """Add a unit's counts, noting each window's shortest n-gram that changed; return the gain."""
    gain = 0.0
    for window in range(text.spans[unit], text.spans[unit + 1]):
        first = ORDER - 1  # an n-gram's suffix is counted only when the n-gram is new
        while first and state[text.ngrams[window, first], COUNT] == 0:
            first -= 1
        changed[window] = first
        shorter = 1 / text.size
        for order in range(ORDER):
            row, context = text.ngrams[window, order], text.contexts[window, order]
            count, mass, discount = state[row, COUNT], state[row, MASS], DISCOUNTS[order]
            total, kinds = state[context, TOTAL], state[context, KINDS]
            own = max(count - discount, 0)
            old = interpolated(own, discount * kinds, total, shorter) if total else shorter
            if order < first:
                shorter = old
                continue
            others = state[context, CONTEXT_MASS] - mass
            if total:
                gain += others * math.log(total / (total + 1))
                if not count:
                    gain += max(state[context, BACKOFF_MASS] - mass, 0) * math.log(1 + 1 / kinds)
            else:
                gain += others * math.log(discount)
            kinds += count == 0
            state[row, COUNT] = count + 1
            state[context, TOTAL], state[context, KINDS] = total + 1, kinds
            shorter = interpolated(count + 1 - discount, discount * kinds, total + 1, shorter)
            gain += mass * math.log(shorter / old)
    return gain / (text.lengths[unit] + OVERHEAD)


@inlined
def _take_back(text: Text, state: np.ndarray, unit: int, changed: np.ndarray) -> None:
    for window in range(text.spans[unit], text.spans[unit + 1]):
        for order in range(changed[window], ORDER):
            row, context = text.ngrams[window, order], text.contexts[window, order]
            state[row, COUNT] -= 1
            state[context, TOTAL] -= 1
            state[context, KINDS] -= state[row, COUNT] == 0


@compiled
def _add_best(text: Text, state: np.ndarray, waiting: np.ndarray, tokens: float) -> tuple:
    """Units and their gains. These mostly fall, so only the one that last looked best is tried."""
    units, gains = np.empty_like(waiting), np.empty(len(waiting))
    changed = np.empty(len(text.ngrams), np.int8)
    queue = [(-np.inf, unit) for unit in waiting]
    added = 0
    while queue and tokens > 0:
        _, unit = heapq.heappop(queue)
        gain = _add(text, state, unit, changed)
        if queue and -gain > queue[0][0]:
            _take_back(text, state, unit, changed)
            heapq.heappush(queue, (-gain, unit))
        else:
            units[added], gains[added] = unit, gain
            added += 1
            tokens -= text.lengths[unit]
    return units[:added], gains[:added]
