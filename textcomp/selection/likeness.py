"""How much each sentence of the pool is like the target, and what it is worth as evidence."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from textcomp.kernels.jit import compiled, inlined
from textcomp.language_models.vocabulary import END, START, sentence_sums, window_offsets, windows
from textcomp.ragged import Ragged
from textcomp.selection.task import Task

BUCKET_BITS = 21
BACKGROUND_TOKENS = 2_000_000
DISCOUNT = 0.7
BINS = 4_096


class Likeness(NamedTuple):
    log_ratio: np.ndarray  # of each sentence's words and bigrams, in the target against the pool
    odds: np.ndarray  # target sentences per pool sentence, among those that score the same


def likeness(task: Task) -> Likeness:
    """The target's own sentences are scored too, each left out of the counts, to set the scale."""
    target, background = task.target, task.pool.take(task.sample(BACKGROUND_TOKENS))
    sentence = np.repeat(np.arange(len(target)), np.diff(window_offsets(target)))
    tables, own = [], np.zeros(len(target))
    sizes = (task.size, 1 << BUCKET_BITS)
    for inner, outer, size in zip(_features(target), _features(background), sizes, strict=True):
        kinds, kind, counts = np.unique(inner, return_inverse=True, return_counts=True)
        expected = (np.bincount(outer, minlength=size)[kinds] + 1) * len(inner) / len(outer)
        spare = DISCOUNT * len(kinds) / len(inner)
        tables.append(np.full(size, np.log(spare), np.float32))
        tables[-1][kinds] = np.log((counts - DISCOUNT) / expected + spare)
        _, pair, here = np.unique(sentence * size + inner, return_inverse=True, return_counts=True)
        elsewhere = np.maximum(counts[kind] - here[pair] - DISCOUNT, 0)
        own += sentence_sums(np.log(elsewhere / expected[kind] + spare), target)
    ratios = task.scores(partial(_log_ratios, tables))
    odds = np.zeros(len(ratios))
    evidence = (ratios / np.sqrt(task.pool.lengths + 1))[task.usable]
    odds[task.usable] = _odds(evidence, own / np.sqrt(target.lengths + 1))
    return Likeness(ratios, odds)


@inlined
def _bucket(before: Any, word: Any) -> Any:
    """The hash of a bigram, from 64-bit ids."""
    mixed = (before * 2_654_435_761 + word) & 0xFFFFFFFF
    return (mixed * 2_246_822_519 & 0xFFFFFFFF) >> (32 - BUCKET_BITS)


def _features(text: Ragged) -> tuple[np.ndarray, np.ndarray]:
    """Each window's word, and the bucket of its bigram."""
    before, word = windows(text, 2)
    return word, _bucket(before.astype(np.int64), word)


def _log_ratios(tables: list[np.ndarray], text: Ragged) -> np.ndarray:
    sums = np.zeros(len(text))
    _add_up(text.values, text.offsets, *tables, sums, work=5 * len(text.values))
    return sums


@compiled
def _add_up(
    ids: np.ndarray, offsets: np.ndarray, words: np.ndarray, bigrams: np.ndarray, sums: np.ndarray
) -> None:
    for sentence in range(len(sums)):
        before, end, total = START, offsets[sentence + 1], 0.0
        for at in range(offsets[sentence], end + 1):
            word = int(ids[at]) if at < end else END
            total += float(words[word] + bigrams[_bucket(before, word)])
            before = word
        sums[sentence] = total


def _odds(pool: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Isotonic regression of "is a target sentence" on the score; scipy's is slow to import."""
    edges = np.unique(np.sort(target)[:: len(target) // BINS + 1])
    inside = np.bincount(np.searchsorted(edges, target, "right"))[1:]
    bins = np.searchsorted(edges, pool, "right")
    outside = np.bincount(bins, minlength=len(edges) + 1)[1:]
    runs: list[tuple[int, int, int]] = []
    for hits, misses in zip(inside.tolist(), outside.tolist(), strict=True):
        width = 1
        while runs and runs[-1][0] * misses >= hits * runs[-1][1]:
            last = runs.pop()
            hits, misses, width = hits + last[0], misses + last[1], width + last[2]
        runs.append((hits, misses, width))
    hit_counts, miss_counts, widths = np.array(runs).T
    return np.repeat([0, *(hit_counts / np.maximum(miss_counts, 1))], [1, *widths])[bins]
