"""Interpolated modified Kneser-Ney smoothing (Chen and Goodman), with KenLM's conventions."""

from dataclasses import dataclass

import numpy as np

from textcomp.language_models.vocabulary import START, Windows

FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)


@dataclass
class Level:
    """The n-grams of one order, sorted by key: `suffix * vocabulary size + first word`.

    `suffix` is the row, one level down, of the n-gram without its first word.
    """

    keys: np.ndarray
    probability: np.ndarray
    backoff: np.ndarray
    discounts: tuple[float, ...] | None  # None where the counts leave them undefined


@dataclass(frozen=True)
class _Counted:
    keys: np.ndarray
    counts: np.ndarray
    contexts: np.ndarray  # the row, one level down, of the n-gram without its last word


class KneserNey:
    """A model over the word ids below `size`, from windows and how often each occurs."""

    def __init__(self, windows: Windows, size: int, counts: np.ndarray | None = None) -> None:
        self.size = size
        self.levels: list[Level] = []
        counted = _trie(windows, size, counts)
        for level, longer in zip(counted, [*counted[1:], None], strict=True):
            self._add(level, _adjusted(level, longer, size))

    def _add(self, level: _Counted, counts: np.ndarray) -> None:
        discounts = _discounts(counts)
        taken = np.array([0, *(discounts or FALLBACK_DISCOUNTS)])[np.minimum(counts, 3)]
        contexts = len(self.levels[-1].keys) if self.levels else 1
        totals = np.bincount(level.contexts, counts, contexts)
        spare = np.bincount(level.contexts, taken, contexts)
        backoff = np.divide(spare, totals, out=np.ones(contexts), where=totals > 0)
        if self.levels:
            self.levels[-1].backoff = backoff
            shorter = self.levels[-1].probability[level.keys // self.size]
        else:
            shorter = (level.keys != START) / (self.size - 1)
        own = (counts - taken) / np.maximum(totals, 1)[level.contexts]
        probability = own + backoff[level.contexts] * shorter
        self.levels.append(Level(level.keys, probability, np.ones(0), discounts))

    def log10(self, windows: Windows) -> np.ndarray:
        """The log probability of each window's last word."""
        rows = windows[-1].astype(np.int64)
        probability = self.levels[0].probability[rows]
        contexts = np.zeros(len(rows), np.int64)
        for shorter, level, first in zip(
            self.levels, self.levels[1:], windows[-2::-1], strict=False
        ):
            contexts = _find(shorter.keys, contexts * self.size + first)
            rows = _find(level.keys, rows * self.size + first)
            probability[contexts >= 0] *= shorter.backoff[contexts[contexts >= 0]]
            probability[rows >= 0] = level.probability[rows[rows >= 0]]
        return np.log10(probability)

    def ngrams(self, order: int, rows: slice) -> np.ndarray:
        """The word ids of some rows of a level, an n-gram a row."""
        columns = []
        suffixes: slice | np.ndarray = rows
        for level in self.levels[order - 1 :: -1]:
            suffixes, first = np.divmod(level.keys[suffixes], self.size)
            columns.append(first)
        return np.stack(columns, axis=1)


def perplexity(log10: np.ndarray) -> float:
    return float(10 ** -log10.mean())


def _trie(windows: Windows, size: int, counts: np.ndarray | None) -> list[_Counted]:
    """Each order's n-grams: the windows' endings, none reaching back past the first START."""
    counts = np.ones(len(windows[0])) if counts is None else counts.astype(float)
    rows = windows[-1].astype(np.int64)
    levels = [_Counted(np.arange(size), np.bincount(rows, counts, size), np.zeros(size, np.int64))]
    for position in range(len(windows) - 2, -1, -1):
        inside = windows[position + 1] != START
        windows = [column[inside] for column in windows[: position + 1]]
        counts = counts[inside]
        keys, rows = distinct(rows[inside] * size + windows[position])
        suffixes, first = np.divmod(keys, size)
        contexts = np.searchsorted(levels[-1].keys, levels[-1].contexts[suffixes] * size + first)
        levels.append(_Counted(keys, np.bincount(rows, counts, len(keys)), contexts))
    return levels


def distinct(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`np.unique` with its inverse. Sorting keys with their places packed in beats an argsort."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        return np.unique(keys, return_inverse=True)
    packed = keys << bits
    packed |= np.arange(len(keys))
    packed.sort()
    places = packed & ((1 << bits) - 1)
    packed >>= bits
    is_new = np.ones(len(keys), bool)
    np.not_equal(packed[1:], packed[:-1], out=is_new[1:])
    inverse = np.empty(len(keys), np.int64)
    inverse[places] = np.cumsum(is_new) - 1
    return packed[is_new], inverse


def _adjusted(level: _Counted, longer: _Counted | None, size: int) -> np.ndarray:
    """How many different words precede each n-gram, or its count where none can."""
    if longer is None:
        return level.counts.astype(np.int64)
    preceding = np.bincount(longer.keys // size, minlength=len(level.keys))
    return np.where(preceding > 0, preceding, level.counts.astype(np.int64))


def _discounts(counts: np.ndarray) -> tuple[float, ...] | None:
    """What is taken from n-grams seen once, twice and more often."""
    n = np.bincount(np.minimum(counts, 5), minlength=6).tolist()
    if not all(n[1:4]):
        return None
    y = n[1] / (n[1] + 2 * n[2])
    discounts = tuple(k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3))
    return discounts if min(discounts) > 0 else None


def _find(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Each wanted key's row, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    rows = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[rows] == wanted, rows, -1)
