"""How far a tree's branches survive a change of features, and the tree of those that do."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from textcomp.kernels.counts import Counts
from textcomp.kernels.space import Space
from textcomp.statistics.trees import Linkage, leaf_spans

BUNDLES = 200  # of features, which are resampled in their place where their sums just add up
BANDS = 10  # of most frequent features, in a consensus tree
MAJORITY = 0.5

Branch = frozenset[int]


class Consensus(NamedTuple):
    """A linkage matrix whose heights are levels. The joins within one branch have no support."""

    tree: np.ndarray
    support: np.ndarray


def branches(tree: np.ndarray) -> list[Branch]:
    """The texts below each row of a linkage matrix."""
    size = len(tree) + 1
    starts, ends = leaf_spans(tree)
    order = np.argsort(starts[:size]).tolist()
    return [Branch(order[a:b]) for a, b in zip(starts[size:], ends[size:], strict=True)]


def branch_shares(
    triangles: Iterable[np.ndarray], size: int, method: Linkage
) -> dict[Branch, float]:
    """In what share of the trees of some condensed matrices each branch occurs."""
    from scipy.cluster.hierarchy import linkage

    tally: Counter[Branch] = Counter()
    for distances in triangles:
        # A text that is left without features is as far from the others as any.
        distances[np.isnan(distances)] = np.fmax.reduce(distances, initial=0)
        tree = linkage(distances, method)
        is_distinct = np.diff(tree[:, 2], append=np.inf) > 0
        tally.update(
            branch
            for branch, height, distinct in zip(
                branches(tree), tree[:, 2], is_distinct, strict=True
            )
            if distinct or height < tree[-1, 2]  # what ties with the root was joined arbitrarily
        )
    trees = tally[Branch(range(size))]
    return {branch: count / trees for branch, count in tally.items()}


def resampled(space: Space, count: int, seed: int) -> Iterator[np.ndarray]:
    """Condensed distances between the defined texts, under features drawn with replacement."""
    random, vectors, measure = np.random.default_rng(seed), space.vectors, space.measure
    rows, counts = np.flatnonzero(space.defined), space.counts
    # Features are put in an order that does not depend on how the database numbered them.
    places = np.sqrt(np.arange(space.size) + np.e)
    order = np.argsort(
        counts.per_column(counts.counts * places[counts.rows]).round(6), kind="stable"
    )
    order = order[random.permutation(len(order))]
    a, b = np.triu_indices(len(rows), 1)
    is_adjusted = vectors.own is not None or vectors.scales is not None or vectors.relative
    if measure.term or measure.between or is_adjusted:
        matrix = counts.to_scipy().tocsc()
        for _ in range(count):
            drawn = matrix[:, random.choice(order, len(order))].tocoo()
            again = replace(counts, rows=drawn.row, columns=drawn.col, counts=drawn.data)
            yield Space(again, measure).matrix()[rows[a], rows[b]]
        return
    products = _bundle_products(space, np.array_split(order, min(BUNDLES, len(order))))
    draws = random.multinomial(len(products), np.full(len(products), 1 / len(products)), count)
    for weights in draws:
        gram = np.tensordot(weights.astype(products.dtype), products, 1).astype(float)
        if vectors.unit:
            lengths = np.sqrt(gram.diagonal().clip(1e-30))
            gram /= np.outer(lengths, lengths)
        yield space.finish(gram[a, a] + gram[b, b] - 2 * gram[a, b])


def frequency_bands(space: Space, widest: Counts) -> Iterator[np.ndarray]:
    """As in stylo: the distances under the most frequent tenth of some features, two tenths…"""
    rows = np.flatnonzero(space.defined)
    a, b = np.triu_indices(len(rows), 1)
    for band in range(1, BANDS + 1):
        counts = widest.top(-(-widest.shape[1] * band // BANDS))
        yield Space(counts, space.measure).matrix()[rows[a], rows[b]]


def consensus(shares: dict[Branch, float], size: int) -> Consensus:
    """The majority-rule tree: the branches that occur in over half of the trees."""
    node_of, levels, rows, support = list(range(size)), [0] * size, [], []
    sizes = [1] * size
    kept = (branch for branch, share in shares.items() if share > MAJORITY)
    for branch in sorted(kept, key=lambda branch: (len(branch), min(branch))):
        node, *others = sorted({node_of[text] for text in branch}, reverse=True)
        level = 1 + max(levels[each] for each in (node, *others))
        for other in others:
            sizes.append(sizes[node] + sizes[other])
            rows.append((node, other, level, sizes[-1]))
            node = len(levels)
            levels.append(level)
        support += [np.nan] * (len(others) - 1) + [shares[branch] if len(branch) < size else np.nan]
        for text in branch:
            node_of[text] = node
    return Consensus(np.array(rows, float), np.array(support))


def newick(tree: np.ndarray, names: Sequence[str], support: np.ndarray, *, lengths: bool) -> str:
    """The tree for other programs. Without `lengths`, joins that have no support are dissolved."""
    parts = ["'" + name.replace("'", "''") + "'" for name in names]
    heights = [0.0] * len(names) + tree[:, 2].tolist()
    for step, (children, share) in enumerate(zip(tree[:, :2].astype(int), support, strict=True)):
        height = tree[step, 2]
        inner = ",".join(parts[n] + f":{height - heights[n]:.6g}" * lengths for n in children)
        parts[children[0]] = parts[children[1]] = ""
        is_dissolved = np.isnan(share) and not lengths and step < len(tree) - 1
        label = "" if np.isnan(share) else f"{100 * share:.0f}"
        parts.append(inner if is_dissolved else f"({inner}){label}")
    return parts[-1] + ";"


def _bundle_products(space: Space, bundles: list[np.ndarray]) -> np.ndarray:
    """Each bundle's part of the products between the texts' vectors."""
    matrix = space.counts.to_scipy(space.values)[space.defined].tocsc()
    products = np.empty((len(bundles), matrix.shape[0], matrix.shape[0]), np.float32)
    for bundle, product in zip(bundles, products, strict=True):
        dense = matrix[:, bundle].toarray()
        dense -= space.scale[:, space.defined].T @ space.centres[:, bundle]
        if not space.vectors.unit:
            dense -= dense.mean(axis=0)  # so that small distances keep their digits
        product[:] = dense @ dense.T
    return products
