"""A back-off n-gram model, held as a trie that is entered from an n-gram's last word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from textcomp.kernels.jit import compiled
from textcomp.kernels.threads import in_threads
from textcomp.language_models.vocabulary import Windows

BLOCK_ROWS = 200_000
IMPOSSIBLE = -99.0  # the customary log10 of a probability of zero
_TOGETHER = 256  # searches
_NEGLIGIBLE = 1e-7  # what rounding may leave of a sum of probabilities


@dataclass
class Level:
    """The n-grams of one order. Each is a `first` word before a suffix, which is one level down.

    Those with the suffix in row i are the rows `offsets[i]` to `offsets[i + 1]`, by first word.
    `log10` and `backoff` are logarithms; the highest level has no back-off weights.
    """

    first: np.ndarray
    offsets: np.ndarray
    log10: np.ndarray = field(default_factory=lambda: np.zeros(0, np.float32))
    backoff: np.ndarray = field(default_factory=lambda: np.zeros(0, np.float32))

    @classmethod
    def of(cls, first: np.ndarray, extensions: np.ndarray) -> "Level":
        """From the first words, and how many n-grams extend each row of the level below."""
        offsets = np.zeros(len(extensions) + 1, np.uint32)
        offsets[1:] = extensions
        return cls(first.astype(np.int32, copy=False), offsets.cumsum(out=offsets))

    def __len__(self) -> int:
        return len(self.first)

    def blocks(self) -> list[slice]:
        starts = range(0, len(self), BLOCK_ROWS)
        return [slice(start, min(start + BLOCK_ROWS, len(self))) for start in starts]

    def suffixes(self, rows: slice = slice(None)) -> np.ndarray:
        """The row of each n-gram's suffix."""
        start, stop, _ = rows.indices(len(self))
        low, high = self.offsets.searchsorted(np.array([start, stop], np.uint32), "right")
        lengths = np.diff(self.offsets[low - 1 : high + 1].clip(start, stop))
        return np.arange(low - 1, low - 1 + len(lengths), dtype=np.int32).repeat(lengths)

    def find(self, suffixes: np.ndarray, first: np.ndarray) -> np.ndarray:
        """The row of each n-gram, or -1."""
        if not len(self):
            return np.full(len(suffixes), -1, np.int32)
        if len(self.offsets) == 2 and self.first[-1] == len(self) - 1:  # all words
            return np.where((suffixes == 0) & (first < len(self)), first, -1).astype(np.int32)
        rows = suffixes.astype(np.int32)
        words = np.ascontiguousarray(first, np.int32)
        _search(self.first, self.offsets, words, rows, work=10 * len(rows))
        return rows


class BackoffModel:
    """An n-gram model over word ids. With each n-gram it has its suffix and its context."""

    discounts: Sequence[tuple[float, ...] | None] = ()  # of each order, if it was trained here

    def __init__(self, levels: list[Level]) -> None:
        self.levels = levels

    def __len__(self) -> int:
        return sum(map(len, self.levels))

    def log10(self, windows: Windows) -> np.ndarray:
        """The log probability of each window's last word."""
        rows = windows[-1]
        log10 = self.levels[0].log10[rows].astype(float)
        contexts = np.zeros(len(rows), np.int32)
        for lower, level, first in zip(self.levels, self.levels[1:], windows[-2::-1], strict=False):
            contexts, rows = lower.find(contexts, first), level.find(rows, first)
            if len(lower):
                log10 += np.where(contexts < 0, 0, lower.backoff[contexts])
            if len(level):
                log10 = np.where(rows < 0, log10, level.log10[rows])
        return log10

    def rows(self, ngrams: Windows) -> np.ndarray:
        """The row of each n-gram in its level, or -1."""
        rows = np.zeros(len(ngrams[0]), np.int32)
        for level, first in zip(self.levels, ngrams[::-1], strict=False):
            rows = level.find(rows, first)
        return rows

    def ngrams(self, order: int, rows: slice = slice(None)) -> np.ndarray:
        """The word ids of some rows of a level, an n-gram a column."""
        places = np.arange(*rows.indices(len(self.levels[order - 1])))
        ngrams = np.empty((order, len(places)), np.int32)
        for words, level in zip(ngrams, self.levels[order - 1 :: -1], strict=True):
            if len(places):
                level.first.take(places, out=words, mode="clip")
                places = level.suffixes(slice(places[0], places[-1] + 1)).take(places - places[0])
        return ngrams

    def steps(self) -> Iterator[tuple[Level, Level, np.ndarray]]:
        """Each level after the one below it, with the row there of each n-gram's context."""
        contexts = np.zeros(len(self.levels[0]), np.int32)
        for lower, level in pairwise(self.levels):
            yield lower, level, (contexts := _contexts(lower, level, contexts))

    def normalise(self) -> None:
        """Set the back-off weights so that the words after each context sum to one."""
        for lower, level, contexts in self.steps():
            left, left_below = unlisted_mass(lower, level, contexts)
            lower.backoff = np.log10(left / left_below).astype(np.float32)


def unlisted_mass(
    lower: Level, level: Level, contexts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The probability of the words that are not listed after each context, and after its suffix."""
    own, below = (
        np.maximum(1 - np.bincount(contexts, 10 ** log10.astype(float), len(lower)), _NEGLIGIBLE)
        for log10 in (level.log10, lower.log10[level.suffixes()])
    )
    return own, below


def trie_of(ngrams: Sequence[np.ndarray], size: int) -> tuple[BackoffModel, list[np.ndarray]]:
    """A model without numbers, of `size` words and these longer n-grams, and the row of each.

    Their suffixes and contexts are added.
    """
    wanted, model = list(ngrams), BackoffModel([Level.of(np.arange(size), np.array([size]))])
    rows: list[np.ndarray] = []
    contexts = [np.zeros(size, np.int32)]
    while (done := len(model.levels) - 1) < len(wanted):
        grams, lower = wanted[done], model.levels[-1]
        suffixes = model.rows(grams[1:])
        if suffixes.min(initial=0) >= 0:
            keys, own = np.unique(suffixes.astype(np.int64) * size + grams[0], return_inverse=True)
            level = Level.of(keys % size, np.bincount(keys // size, minlength=len(lower)))
            if (found := _contexts(lower, level, contexts[-1])).min(initial=0) >= 0:
                model.levels.append(level)
                contexts.append(found)
                rows.append(own[: ngrams[done].shape[1]].astype(np.int32))
                continue
        missing = grams[1:, suffixes < 0], grams[:-1, model.rows(grams[:-1]) < 0]
        wanted[done - 1] = np.hstack([wanted[done - 1], *missing])
        del model.levels[-1], contexts[-1], rows[-1]
    return model, rows


def _contexts(lower: Level, level: Level, below: np.ndarray) -> np.ndarray:
    """An n-gram's context is its first word before the context of its suffix."""
    contexts = np.empty(len(level), np.int32)

    def fill(rows: slice) -> None:
        contexts[rows] = lower.find(below.take(level.suffixes(rows)), level.first[rows])

    list(in_threads(fill, level.blocks()))
    return contexts


@compiled
def _search(first: np.ndarray, offsets: np.ndarray, words: np.ndarray, rows: np.ndarray) -> None:
    """Replace each suffix's row by that of the n-gram with a word before it.

    Binary searches advance together, so that the processor waits for their memory at once.
    """
    low, size = np.empty(_TOGETHER, np.int64), np.empty(_TOGETHER, np.int64)
    open_ = np.empty(_TOGETHER, np.uint64)
    for start in range(0, len(rows), _TOGETHER):
        own, wanted, left = rows[start : start + _TOGETHER], words[start:], 0
        for at in range(len(own)):
            suffix = np.uint64(max(own[at], 0))
            low[at], open_[left] = offsets[suffix], at
            size[at] = (offsets[suffix + np.uint64(1)] - low[at]) * (own[at] >= 0)
            left += size[at] > 1
        while left:
            searching, left = left, 0
            for place in range(searching):
                one = open_[place]
                half = size[one] >> 1
                low[one] += half * (first[np.uint64(low[one] + half)] <= wanted[one])
                size[one] -= half
                open_[left] = one
                left += size[one] > 1
        for at in range(len(own)):
            own[at] = low[at] if size[at] and first[np.uint64(low[at])] == wanted[at] else -1
