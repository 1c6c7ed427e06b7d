"""Hierarchical clustering in the memory of one condensed matrix, and where to cut the tree."""

from typing import Literal, get_args

import numpy as np

from textcomp.kernels.jit import compiled, inlined

Linkage = Literal["ward", "average", "complete", "single"]
WARD, AVERAGE, COMPLETE = 0, 1, 2


def linkage(distances: np.ndarray, size: int, method: Linkage) -> np.ndarray:
    """The linkage matrix that scipy gives. The condensed `distances` are overwritten."""
    merges = np.empty((size - 1, 3))
    if method == "ward":
        np.square(distances, out=distances)
    scratch = np.ones((2, size), np.int64)
    _chain(distances, get_args(Linkage).index(method), scratch, merges, work=3 * size**2)
    if method == "ward":
        merges[:, 2] = np.sqrt(merges[:, 2].clip(0))
    nodes, sizes, tree = list(range(size)), [1] * size, []
    for a, b, height in merges[np.argsort(merges[:, 2], kind="stable")].tolist():
        left, right = sorted([_root(nodes, int(a)), _root(nodes, int(b))])
        nodes[left] = nodes[right] = len(nodes)
        nodes.append(len(nodes))
        sizes.append(sizes[left] + sizes[right])
        tree.append((left, right, height, sizes[-1]))
    return np.array(tree, float)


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


def _root(nodes: list[int], node: int) -> int:
    while nodes[node] != node:
        nodes[node] = nodes[nodes[node]]
        node = nodes[node]
    return node


def _nearest_neighbour_chain(
    distances: np.ndarray, method: int, scratch: np.ndarray, merges: np.ndarray
) -> None:
    """Follow nearest neighbours until two are each other's, and join those (Müllner, 2011)."""
    sizes, chain = scratch[0], scratch[1]
    length = 0
    for step in range(len(merges)):
        if length == 0:
            chain[0], length = sizes.argmax(), 1
        while True:
            previous = chain[length - 2] if length > 1 else -1
            nearest = _nearest(distances, sizes, chain[length - 1], previous)
            if nearest == previous:
                break
            chain[length] = nearest
            length += 1
        length -= 2
        a, b = min(chain[length], chain[length + 1]), max(chain[length], chain[length + 1])
        merges[step, 0], merges[step, 1] = a, b
        merges[step, 2] = distances[_place(len(sizes), a, b)]
        _join(distances, sizes, a, b, method)


@inlined
def _nearest(distances: np.ndarray, sizes: np.ndarray, a: int, preferred: int) -> int:
    size, nearest = len(sizes), preferred
    least = distances[_place(size, a, preferred)] if preferred >= 0 else np.inf
    for other in range(size):
        if sizes[other] > 0 and other != a:
            distance = distances[_place(size, a, other)]
            if distance < least:
                least, nearest = distance, other
    return nearest


@inlined
def _join(distances: np.ndarray, sizes: np.ndarray, a: int, b: int, method: int) -> None:
    """Make `b` the union of both, by Lance and Williams's formulas."""
    size, m, n = len(sizes), sizes[a], sizes[b]
    between = distances[_place(size, a, b)]
    sizes[a], sizes[b] = 0, m + n
    for other in range(size):
        k = sizes[other]
        if k > 0 and other != b:
            x, y = distances[_place(size, a, other)], distances[_place(size, b, other)]
            if method == WARD:
                joined = ((m + k) * x + (n + k) * y - k * between) / (m + n + k)
            elif method == AVERAGE:
                joined = (m * x + n * y) / (m + n)
            else:
                joined = max(x, y) if method == COMPLETE else min(x, y)
            distances[_place(size, b, other)] = joined


@inlined
def _place(size: int, a: int, b: int) -> int:
    """Where a pair is in a condensed matrix."""
    first = min(a, b)
    return first * (2 * size - first - 3) // 2 + max(a, b) - 1


_chain = compiled(_nearest_neighbour_chain)
