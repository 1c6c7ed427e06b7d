"""The default word model: overlap of phone distributions along the best alignment."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from textcomp.kernels.jit import compiled
from textcomp.phonetics.alignment import FIRST, LAST, MIDDLE, numbered
from textcomp.phonetics.channels import Channel
from textcomp.phonetics.costs import HALF_MARGIN, NEVER, Costs, step_costs
from textcomp.phonetics.models import LANES, Likelihoods, ModelOptions
from textcomp.phonetics.words import Form, Word
from textcomp.ragged import Ragged

COMPILE_ABOVE = 2e8  # alignment cells; numpy does this many in the time that numba takes to start
FLOOR = 60.0  # compiled scores stay within ± this, clear of float32's limits


class Overlap(Likelihoods):
    """L = exp(-penalty(distance) + the heard word's pull - the spoken word's pull).

    Large vocabularies skip words that hold, all together, under `tolerance` of a row.
    """

    def __init__(
        self,
        words: Sequence[Word],
        channel: Channel,
        options: ModelOptions | None = None,
        costs: Costs | None = None,
        compile_above: float = COMPILE_ABOVE,
    ) -> None:
        super().__init__(words, channel, options)
        tolerance = self.options.tolerance
        self.costs = costs or step_costs(channel)
        self.pulls = np.add.reduceat(
            self.costs.pull[self.strings.values], self.strings.offsets[:-1]
        )
        ease = self.shares / self.shares[self.starts[self.owners]]  # 1 for a word's likeliest form
        self.appeal = self.pulls + np.log(ease)
        self.compiled = float(len(self.strings.values)) ** 2 > compile_above
        if self.compiled:
            own = np.bincount(self.owners, self.shares * ease).min()  # at most any L(v | v)
            self.bound = tolerance
            self.cutoff = np.log(len(words) / (tolerance * own)) if tolerance else np.inf
            self.tree = self._prefix_tree()

    def of_forms(self, spoken: np.ndarray) -> np.ndarray:
        if self.compiled:
            return self._swept(spoken)
        distances = _distances(*self._profile(spoken), self.strings)
        scores = self.appeal[:, None] - self.pulls[spoken] - self.costs.penalty(distances)
        return np.exp(np.maximum.reduceat(scores, self.starts[:-1]).clip(max=FLOOR))

    def step_costs(self) -> np.ndarray:
        return self.costs.steps + super().step_costs() / 100

    def _profile(self, spoken: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Costs by [heard phone,] position and spoken form. Short forms are padded in front."""
        lengths = self.strings.lengths[spoken]
        taken = np.arange(lengths.max() + 1)[:, None] - (lengths.max() - lengths)
        real = taken[1:] > 0
        phones = self.strings.values[self.strings.offsets[spoken] + (taken[1:] - 1).clip(0)]
        own = np.select([taken[1:] == 1, taken[1:] == lengths], [FIRST, LAST], MIDDLE)
        after = np.select([taken <= 0, taken == lengths], [FIRST, LAST], MIDDLE)
        steps = self.costs.steps.transpose(2, 0, 1)
        substitute = np.where(real, steps[:-1, own, phones], 10 * NEVER)
        return substitute, np.where(real, steps[-1, own, phones], 0), steps[:-1, after, -1]

    def _prefix_tree(self) -> tuple[np.ndarray, ...]:
        """The forms in sorted order, each with the length of the prefix that it can reuse."""
        order = sorted(range(len(self.forms)), key=self.forms.__getitem__)
        forms = [self.forms[number] for number in order]
        shared = np.array([0, *(_shared(*pair) for pair in pairwise(forms))])
        strings = numbered(forms, self.numbers)
        appeal = self.appeal[order].astype(np.float32)
        return strings.values, strings.offsets, shared, self.owners[order], appeal

    def _swept(self, spoken: np.ndarray) -> np.ndarray:
        lanes = np.resize(spoken, LANES)
        profile = (*self._profile(lanes), self.pulls[lanes])
        scores = np.full((len(self.words), LANES), -FLOOR, np.float32)
        settings = np.array([self.costs.margin, HALF_MARGIN, self.cutoff], np.float32)
        arrays = [np.ascontiguousarray(array, np.float32) for array in profile]
        _sweep(*arrays, *self.tree, int(self.strings.lengths.max()), settings, scores, work=np.inf)
        return np.exp(scores, out=scores)[:, : len(spoken)]


def _shared(a: Form, b: Form) -> int:
    shorter = min(len(a), len(b))
    return next((at for at in range(shorter) if a[at] != b[at]), shorter)


def _distances(
    substitute: np.ndarray, delete: np.ndarray, insert: np.ndarray, heard: Ragged
) -> np.ndarray:
    """The cost of the best alignment of every heard form with every spoken one, in numpy."""
    lengths = heard.lengths
    distances = np.empty((len(lengths), delete.shape[1]))
    column = list(np.cumsum([0 * delete[0], *delete], axis=0)[:, None])
    alive = np.argsort(-lengths, kind="stable")
    for depth in range(lengths.max()):
        alive = alive[lengths[alive] > depth]
        phones = heard.values[heard.offsets[alive] + depth]
        before = [cells[: len(alive)] for cells in column]
        column = [before[0] + insert[phones, 0]]
        for i in range(len(delete)):
            best = np.minimum(before[i] + substitute[phones, i], column[i] + delete[i])
            column.append(np.minimum(best, before[i + 1] + insert[phones, i + 1], out=best))
        distances[alive] = column[-1]
    return distances


def _sweep_tree(
    substitute: np.ndarray,
    delete: np.ndarray,
    insert: np.ndarray,
    pulls: np.ndarray,
    codes: np.ndarray,
    offsets: np.ndarray,
    shared: np.ndarray,
    owners: np.ndarray,
    appeal: np.ndarray,
    deepest: int,
    settings: np.ndarray,
    scores: np.ndarray,
) -> None:
    """The same down a prefix tree, with a SIMD lane for each spoken form.

    Costs are never negative, so a prefix's cheapest cell bounds every form that starts with it.
    """
    margin, half, cutoff = settings[0], settings[1], settings[2]
    (n, lanes), top = delete.shape, np.float32(FLOOR)
    columns = np.zeros((deepest + 1, n + 1, lanes), np.float32)
    least = np.full(deepest + 1, -np.inf, np.float32)
    low = np.empty(lanes, np.float32)
    above = np.empty(lanes, np.float32)  # a copy of new[i]; reading that would stop vectorising
    for i in range(n):
        for k in range(lanes):
            columns[0, i + 1, k] = columns[0, i, k] + delete[i, k]
    depth = 0
    for form in range(len(owners)):
        depth, length = min(depth, shared[form]), offsets[form + 1] - offsets[form]
        while depth < length and least[depth] - appeal[form] < cutoff:
            phone, old, new = codes[offsets[form] + depth], columns[depth], columns[depth + 1]
            swap, add = substitute[phone], insert[phone]
            for k in range(lanes):
                low[k] = above[k] = new[0, k] = old[0, k] + add[0, k]
            for i in range(n):
                for k in range(lanes):
                    best = min(old[i, k] + swap[i, k], old[i + 1, k] + add[i + 1, k])
                    new[i + 1, k] = above[k] = best = min(best, above[k] + delete[i, k])
                    low[k] = min(low[k], best)
            bound = np.int32(NEVER)  # whole numbers, since only their minimum is vectorised
            for k in range(lanes):
                cost = low[k] + margin * low[k] / (low[k] + half) + pulls[k]
                bound = min(bound, np.int32(np.floor(cost)))
            depth += 1
            least[depth] = bound
        if depth == length:
            row, ends, gain = scores[owners[form]], columns[depth, n], appeal[form]
            for k in range(lanes):
                score = gain - pulls[k] - ends[k] - margin * ends[k] / (ends[k] + half)
                row[k] = max(row[k], min(score, top))


_sweep = compiled(_sweep_tree, "nnan", "nsz", "reassoc")
