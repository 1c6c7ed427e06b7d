"""The features from which `classify` learns. docs/methods.md has the formula."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from textcomp.extend.features import Features
from textcomp.kernels.counts import Counts
from textcomp.kernels.numbering import number_keys
from textcomp.kernels.threads import in_threads
from textcomp.statistics.metrics import ALL_FEATURES, Narrowing
from textcomp.statistics.sparse import group_sums
from textcomp.store.corpus import Corpus
from textcomp.store.engine.connection import script

if TYPE_CHECKING:
    from scipy.sparse import csr_array

LETTERS = 4  # in a part of a word
PUNCTUATION_WEIGHT = 0.3
RARITY_POWER = -0.2
SPREAD_POWER = 0.5
LEAST_WORKS = 2  # that must have a feature


class Block(NamedTuple):
    """Counts of one kind of feature. Those without `spell` are never shown as evidence."""

    counts: "csr_array"
    spell: Callable[[np.ndarray], list[str]] | None
    weight: float = 1

    @classmethod
    def of(cls, counts: Counts) -> "Block":
        return cls(counts.to_scipy(counts.counts.astype(np.float32)), counts.spell)


class FeatureMatrix(NamedTuple):
    """A row for each text. The first `readable` columns are n-grams that `spell` can name."""

    values: "csr_array"
    readable: int
    spell: Callable[[np.ndarray], list[str]]


def default_blocks(source: Corpus, narrowing: Narrowing, words: Counts) -> list[Block]:
    """Words, bigrams, punctuation and parts of words. `words` are not yet narrowed."""
    marks = Features("punctuation", "A mark and the word after it", sql=script("punctuation"))
    counts = partial(source.counts, top=narrowing.top, stop_words=narrowing.stop_words)
    words = words if narrowing == ALL_FEATURES else counts("word")
    *readable, marked = in_threads(Block.of, [words, counts("bigram"), counts(marks)])
    return [*readable, Block(marked.counts, None, PUNCTUATION_WEIGHT), word_parts(readable[0])]


def word_parts(words: Block) -> Block:
    """Runs of letters inside words, with a space for each end. They follow from word counts."""
    from scipy.sparse import csr_array

    assert words.spell is not None
    spelt = words.spell(np.arange(words.counts.shape[1]))
    points = np.frombuffer(f" {'  '.join(spelt)} ".encode("utf-32-le"), np.uint32)
    owners = np.repeat(np.arange(len(spelt), dtype=np.int32), [len(word) + 2 for word in spelt])
    starts = np.flatnonzero(owners[: 1 - LETTERS] == owners[LETTERS - 1 :])
    columns, width = number_keys(points[starts + np.arange(LETTERS)[:, None]])
    entries = (np.ones(len(starts), np.float32), (owners[starts], columns))
    return Block(words.counts @ csr_array(entries, (len(spelt), width)), None)


def feature_matrix(blocks: Sequence[Block], works: np.ndarray) -> FeatureMatrix:
    """The blocks side by side, weighted, in rows of length 1. Readable blocks must come first."""
    from scipy.sparse import hstack

    total = sum(block.weight for block in blocks)
    weighted = list(in_threads(lambda block: _weighted(block, works, total), blocks))
    firsts = np.cumsum([0, *(len(kept) for _, kept in weighted)])
    spells = [block.spell for block in blocks if block.spell]

    def spell(columns: np.ndarray) -> list[str]:
        spelt = np.empty(len(columns), object)
        for number, spell_block in enumerate(spells):
            here = (firsts[number] <= columns) & (columns < firsts[number + 1])
            spelt[here] = spell_block(weighted[number][1][columns[here] - firsts[number]])
        return spelt.tolist()

    values = hstack([matrix for matrix, _ in weighted], "csr")
    return FeatureMatrix(values, int(firsts[len(spells)]), spell)


def _weighted(block: Block, works: np.ndarray, total: float) -> tuple["csr_array", np.ndarray]:
    """The root of each count, weighted up if it is rare and down if few works hold most of it."""
    counts, width = block.counts, block.counts.shape[1]
    texts = np.bincount(counts.indices, minlength=width)
    by_work = counts if works.max() + 1 == len(works) else group_sums(counts, works)
    in_works = texts if by_work is counts else np.bincount(by_work.indices, minlength=width)
    kept = np.flatnonzero(in_works >= LEAST_WORKS)
    occurrences = np.bincount(by_work.indices, by_work.data, width)[kept]
    if_scattered = -by_work.shape[0] * np.expm1(-occurrences / by_work.shape[0])
    spread = np.minimum(in_works[kept] / if_scattered, 1)
    weights = (texts[kept] ** RARITY_POWER * spread**SPREAD_POWER).astype(np.float32)
    matrix = counts[:, kept]
    np.sqrt(matrix.data, out=matrix.data)
    matrix.data *= weights.take(matrix.indices)
    sizes = np.diff(matrix.indptr)
    squares = np.add.reduceat(matrix.data**2, matrix.indptr[:-1][sizes > 0])
    matrix.data *= np.sqrt(block.weight / total / squares).repeat(sizes[sizes > 0])
    return matrix, kept
