"""The likeliest tags of each sentence under a trigram model."""

import numpy as np

from textcomp.kernels import compiled


@compiled
def best_tags(
    words: np.ndarray,
    offsets: np.ndarray,
    longest: int,
    choices: np.ndarray,
    tags: np.ndarray,
    scores: np.ndarray,
    transitions: np.ndarray,
) -> np.ndarray:
    """Word w can have the tags `tags[w, :choices[w]]`, with those log likelihoods in `scores`.

    The last word stands for the edge of a sentence. `longest` is the longest sentence's length.
    """
    edge, width = len(tags) - 1, tags.shape[1]
    result = np.empty(len(words), np.int32)
    back = np.zeros((longest + 2, width, width), np.uint8)
    best, new = np.zeros((width, width)), np.zeros((width, width))
    for sentence in range(len(offsets) - 1):
        start, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        first = second = edge
        best[0, 0] = 0.0
        for position in range(length + 1):
            third = words[start + position] if position < length else edge
            for j in range(choices[second]):
                for k in range(choices[third]):
                    top, origin = -np.inf, 0
                    for i in range(choices[first]):
                        step = transitions[tags[first, i], tags[second, j], tags[third, k]]
                        if best[i, j] + step > top:
                            top, origin = best[i, j] + step, i
                    new[j, k] = top + scores[third, k]
                    back[position, j, k] = origin
            best, new = new, best
            first, second = second, third
        j, k = int(best[: choices[first], 0].argmax()), 0
        for position in range(length, 0, -1):
            result[start + position - 1] = tags[words[start + position - 1], j]
            j, k = int(back[position, j, k]), j
    return result
