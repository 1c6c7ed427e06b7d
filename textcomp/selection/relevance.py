"""How much each sentence of the pool is like the target, and what it is worth as evidence."""

from typing import Any

import numpy as np

from textcomp.kernels.hashing import stirred
from textcomp.kernels.jit import compiled, inlined
from textcomp.language_models.vocabulary import END, START, Vocabulary, sentence_sums, windows
from textcomp.ragged import Ragged, Words

SPARSENESS, MOST_BITS = 8, 22  # 2**8 buckets for each of the target's bigrams
DISCOUNT = 0.7
BINS = 4_096
BLOCK_TOKENS = 100_000


class Likeness:
    """Scores sentences by how much rarer their words and bigrams are in the target than the pool.

    The score is a log ratio per token, so lower is more like the target.
    """

    def __init__(self, target: Words, background: Words) -> None:
        self._words = Vocabulary.of(target)
        self._bits = min(len(target.tokens).bit_length() + SPARSENESS, MOST_BITS)
        self._tables, own = [], np.zeros(len(target))
        text = self._words.encode(target)
        sentence = np.repeat(np.arange(len(text)), text.lengths + 1)
        usual = [np.zeros(size, int) for size in (len(self._words), (1 << self._bits) + 1)]
        for block in self._words.encode(background).blocks(BLOCK_TOKENS):
            for counts, features in zip(usual, self._features(block), strict=True):
                np.add.at(counts, features, 1)
        for inner, outer in zip(self._features(text), usual, strict=True):
            kinds, kind, counts = np.unique(inner, return_inverse=True, return_counts=True)
            expected, size = (outer[kinds] + 1) * len(inner) / outer.sum(), len(outer)
            spare = DISCOUNT * len(kinds) / len(inner)
            self._tables.append(table := np.full(size, np.log(spare), np.float32))
            table[kinds] = np.log((counts - DISCOUNT) / expected + spare)
            pairs = sentence * size + inner
            _, pair, here = np.unique(pairs, return_inverse=True, return_counts=True)
            elsewhere = np.maximum(counts[kind] - here[pair] - DISCOUNT, 0)
            own += sentence_sums(np.log(elsewhere / expected[kind] + spare), text)
        # The target's own sentences, each left out of the counts, set the scale of the evidence.
        self._own_evidence = own / np.sqrt(text.lengths + 1)

    def __call__(self, sentences: Words) -> np.ndarray:
        sums, codes = np.zeros(len(sentences)), sentences.tokens.codes
        text = (self._words.ids(sentences.tokens.values), codes, sentences.offsets)
        _add_up(text, (*self._tables, self._bits), sums, work=5 * len(codes))
        return -sums / (sentences.lengths + 1)

    def odds(self, shortlist: Words, others: Words, stands_for: np.ndarray) -> np.ndarray:
        """Target sentences per pool sentence, among those that score like each of the shortlist."""
        evidence = [-self(each) * np.sqrt(each.lengths + 1) for each in (shortlist, others)]
        weights = np.r_[np.ones(len(shortlist)), stands_for]
        return _odds(np.concatenate(evidence), weights, self._own_evidence)[: len(shortlist)]

    def _features(self, text: Ragged) -> tuple[np.ndarray, np.ndarray]:
        """Each window's word, and the bucket of its bigram."""
        before, word = windows(text, 2)
        buckets = _bucket(before.astype(np.uint64), word.astype(np.uint64), self._bits)
        return word, buckets.view(np.int64)


@inlined
def _bucket(before: Any, word: Any, bits: int) -> Any:
    """A bigram's bucket, from unsigned 64-bit ids. It is 0 if the target lacks one of the words."""
    top = stirred(before << np.uint64(32), word) >> np.uint64(64 - bits)
    return (top + np.uint64(1)) * (before * word != 0)


@compiled
def _add_up(text: tuple, tables: tuple, sums: np.ndarray) -> None:
    ids, codes, offsets = text
    words, bigrams, bits = tables
    for sentence in range(len(sums)):
        before, end, total = np.uint64(START), offsets[sentence + 1], 0.0
        for at in range(offsets[sentence], end + 1):
            word = np.uint64(ids[np.uint64(codes[np.uint64(at)])] if at < end else END)
            total += float(words[word] + bigrams[_bucket(before, word, bits)])
            before = word
        sums[sentence] = total


def _odds(pool: np.ndarray, weights: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Isotonic regression of "is a target sentence" on the score."""
    from scipy.optimize import isotonic_regression

    edges = np.unique(np.sort(target)[:: len(target) // BINS + 1])
    inside = np.bincount(np.searchsorted(edges, target, "right"))[1:]
    bins = np.searchsorted(edges, pool, "right")
    outside = np.bincount(bins, weights, len(edges) + 1)[1:]
    blocks = isotonic_regression(inside / (inside + outside), weights=inside + outside).blocks
    hits, misses = (np.add.reduceat(counts, blocks[:-1]) for counts in (inside, outside))
    return np.repeat([0, *(hits / np.maximum(misses, 1))], [1, *np.diff(blocks)])[bins]
