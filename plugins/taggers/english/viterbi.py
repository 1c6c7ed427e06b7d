"""The likeliest tags of each sentence under a trigram model."""

from functools import partial

import numpy as np

from textcomp.kernels import compiled


def best_tags(
    words: np.ndarray, offsets: np.ndarray, lexicon: np.ndarray, transitions: np.ndarray
) -> np.ndarray:
    """Word w can have the first `choices` of the `tags` in `lexicon[w]`, with those `scores`.

    The last word stands for the edge of a sentence.
    """
    columns = tuple(np.ascontiguousarray(lexicon[name]) for name in ("choices", "tags", "scores"))
    width = columns[1].shape[1]
    result = np.empty(len(words), np.uint8)
    back = np.empty((np.diff(offsets).max() + 1, width, width), np.uint8)
    best = np.zeros((2, width, width), np.float32)
    _viterbi(words, offsets, (*columns, transitions), (result, back, best), work=10 * len(words))
    return result


@partial(compiled, allocates=False)
def _viterbi(words: np.ndarray, offsets: np.ndarray, model: tuple, found: tuple) -> None:
    """Unsigned indices spare numba a test for negative ones."""
    choices, tags, scores, transitions = model
    result, back, best = found
    edge = np.uint64(len(tags) - 1)
    for sentence in range(len(offsets) - 1):
        start, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        first = second = edge
        best[0, 0, 0], last, greatest = 0.0, np.uint8(0), np.float32(-np.inf)
        for position in range(length + 1):
            third = np.uint64(words[start + position]) if position < length else edge
            old, new = position & 1, ~position & 1
            for j in range(np.uint64(choices[second])):
                for k in range(np.uint64(choices[third])):
                    top, origin = np.float32(-np.inf), np.uint8(0)
                    for i in range(np.uint64(choices[first])):
                        step = transitions[tags[first, i], tags[second, j], tags[third, k]]
                        if best[old, i, j] + step > top:
                            top, origin = best[old, i, j] + step, np.uint8(i)
                    best[new, j, k], back[position, j, k] = top + scores[third, k], origin
                    if position == length and top > greatest:
                        last, greatest = np.uint8(j), top
            first, second = second, third
        following = np.uint8(0)
        for position in range(length, 0, -1):
            result[start + position - 1] = tags[words[start + position - 1], last]
            last, following = back[position, last, following], last
