"""Cuts of a tree in the form of scipy's linkage matrix, and how good they are."""

from typing import Literal

import numpy as np

Linkage = Literal["ward", "average", "complete", "single"]


def leaf_spans(tree: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each node's leaves start and end when the tree is drawn. Leaves are the first nodes."""
    size = len(tree) + 1
    sizes, starts = [1] * size + tree[:, 3].astype(int).tolist(), [0] * (2 * size - 1)
    for step, (left, right) in reversed(list(enumerate(tree[:, :2].astype(int).tolist()))):
        starts[left] = starts[size + step]
        starts[right] = starts[left] + sizes[left]
    return np.array(starts), np.add(starts, sizes)


def cut(tree: np.ndarray, spans: tuple[np.ndarray, np.ndarray], count: int) -> np.ndarray:
    """Each text's group, numbered from 0 as drawn. Texts at distance 0 are never parted."""
    undone = tree[len(tree) + 1 - count :]
    bounds = np.sort(spans[0][undone[undone[:, 2] > 0, 1].astype(int)])
    return np.searchsorted(bounds, spans[0][: len(tree) + 1], "right")


def sums_by_group(distances: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Texts × groups: the sum of each text's distances to each group's texts."""
    size, start = len(groups), 0
    sums = np.zeros((groups.max() + 1, size))
    for row in range(size - 1):
        later = distances[start : (start := start + size - 1 - row)]
        sums[groups[row], row + 1 :] += later
        sums[:, row] += np.bincount(groups[row + 1 :], later, len(sums))
    return sums.T


def silhouettes(sums: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """(b - a) / max(a, b), for a text's mean distances to its own group and to the next one."""
    sizes, own = np.bincount(groups), (np.arange(len(groups)), groups)
    with np.errstate(all="ignore"):
        inside, means = sums[own] / (sizes[groups] - 1), sums / sizes
        means[own] = np.inf
        outside = means.min(axis=1)
        return np.nan_to_num((outside - inside) / np.maximum(inside, outside))


def adjusted_rand(a: np.ndarray, b: np.ndarray) -> float:
    """How far two groupings agree: 1 if they are the same, and 0 on average by chance."""

    def pairs(codes: np.ndarray) -> float:
        sizes = np.unique(codes, return_counts=True)[1]
        return float(sizes @ (sizes - 1) / 2)

    both, first, second = pairs(a * (int(b.max()) + 1) + b), pairs(a), pairs(b)
    expected = first * second / pairs(0 * a)
    return (both - expected) / ((first + second) / 2 - expected or np.nan)
