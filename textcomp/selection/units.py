"""The units that `select` chooses among: sentences, or documents."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from textcomp.kernels.hashing import stirred
from textcomp.ragged import Ragged, Words, offsets_of, row_places
from textcomp.sentences import Sentences


@dataclass(frozen=True)
class Units:
    """Sentences, or documents: unit i has the sentences `edges[i]:edges[i + 1]`.

    `keys` are equal for units with the same words.
    """

    sentences: Sentences
    edges: np.ndarray
    keys: np.ndarray

    @classmethod
    def of(cls, words: Words, keys: np.ndarray) -> Self:
        """Each sentence as a unit."""
        return cls(Sentences(words), np.arange(len(keys) + 1), keys)

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def words(self) -> Words:
        """A row for each sentence."""
        return self.sentences.words

    @property
    def lengths(self) -> np.ndarray:
        """Each unit's tokens."""
        return np.diff(self.words.offsets[self.edges])

    def rows(self, units: np.ndarray) -> np.ndarray:
        """The sentences of some units."""
        return row_places(self.edges, units)

    def take(self, units: np.ndarray) -> Self:
        edges = offsets_of(self.edges[units + 1] - self.edges[units])
        return type(self)(self.sentences.take(self.rows(units)), edges, self.keys[units])

    def scored(self, score: Callable[[Words], np.ndarray]) -> np.ndarray:
        """Each unit's score: the mean of its sentences', weighted by their words and ends."""
        scores = np.asarray(score(self.words), float)
        if len(self) == len(scores):
            return scores
        weights, starts = self.words.lengths + 1, self.edges[:-1]
        return np.add.reduceat(scores * weights, starts) / np.add.reduceat(weights, starts)

    def spelt(self, words: Words) -> Self:
        """The same units, over another list of words."""
        return replace(self, sentences=replace(self.sentences, words=words))

    def compacted(self) -> Self:
        return self.spelt(self.words.compacted())

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        edges = offsets_of(np.concatenate([np.diff(part.edges) for part in parts]))
        keys = np.concatenate([part.keys for part in parts])
        return cls(Sentences.joined([part.sentences for part in parts]), edges, keys)


def codes_of(words: Words) -> Ragged:
    return Ragged(words.tokens.codes, words.offsets)


def shuffled_keys(keys: np.ndarray, seed: int) -> np.ndarray:
    """Keys that sort at random, whatever else is in the pool."""
    first, second = np.random.default_rng(seed).integers(1 << 63, size=2, dtype=np.uint64)
    return stirred(stirred(keys, first), second)


def reaching(lengths: np.ndarray, tokens: float) -> int:
    """How many of the first items it takes to reach this many tokens, or all of them."""
    return min(int(np.searchsorted(np.cumsum(lengths), tokens)) + 1, len(lengths))


def first_tokens(words: Words, tokens: float) -> Words:
    """The first sentences, up to about this many tokens."""
    offsets = words.offsets[: reaching(words.lengths, tokens) + 1]
    return Words(words.tokens[: offsets[-1]], offsets)
