"""A tree of texts, its cuts and the support of its branches."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from textcomp.errors import TextcompError
from textcomp.kernels.counts import Counts
from textcomp.kernels.space import Space
from textcomp.statistics.support import Branch, branch_shares, branches, frequency_bands, resampled
from textcomp.statistics.trees import Linkage, cut, leaf_spans, silhouettes, sums_by_group

MOST_GROUPS = 30
CLEAR_SILHOUETTE = 0.25  # Kaufman and Rousseeuw's bar for any substantial structure
CLEAR_SUPPORT = 0.7
ROUNDS = 5  # of moving texts to their nearest group
CLEAR_GAP = 2  # the ratio of the lowest join that is undone to the highest that is kept


@dataclass(frozen=True)
class Partition:
    """Each text's group and silhouette, and each group's most central text."""

    groups: np.ndarray
    silhouettes: np.ndarray
    medoids: np.ndarray

    @classmethod
    def of(cls, groups: np.ndarray, sums: np.ndarray) -> "Partition":
        """From the sum of each text's distances to each group."""
        by_centrality = np.lexsort((sums[np.arange(len(groups)), groups].round(9), groups))
        medoids = by_centrality[np.unique(groups[by_centrality], return_index=True)[1]]
        return cls(groups, silhouettes(sums, groups), medoids)

    @property
    def count(self) -> int:
        return len(self.medoids)


class Clustering:
    """The `tree` of the texts that have features, and the `order` in which it draws them."""

    def __init__(self, space: Space, method: Linkage) -> None:
        from scipy.cluster.hierarchy import linkage

        self._space, self._method, self._size = space, method, int(space.defined.sum())
        self._distances = self._condensed()
        self.tree = linkage(self._distances, method)
        self._spans = leaf_spans(self.tree)
        self.order = np.argsort(self._spans[0][: self._size])

    def partition(self, count: int | None) -> Partition:
        """The cut into so many groups, or else the cut with the best mean silhouette."""
        most = count or min(max(self._size // 2, 2), MOST_GROUPS)
        finest = cut(self.tree, self._spans, most)
        sums = sums_by_group(self._distances, finest)

        def into(count: int) -> Partition:
            groups = cut(self.tree, self._spans, count)
            starts = finest[self.order][np.unique(groups[self.order], return_index=True)[1]]
            return Partition.of(groups, np.add.reduceat(sums, starts, axis=1))

        return max(map(into, range(count or 2, most + 1)), key=lambda each: each.silhouettes.mean())

    def consolidated(self, partition: Partition) -> Partition:
        """Move each text that is nearer to another group, for as long as the silhouette rises.

        A tree never undoes a join, so its first joins leave some texts on the wrong side.
        """
        sums = sums_by_group(self._distances, partition.groups)
        for _ in range(ROUNDS):
            nearest = np.argmin(sums / np.bincount(partition.groups), axis=1)
            groups = np.where(partition.silhouettes < 0, nearest, partition.groups)
            if np.array_equal(groups, partition.groups) or len(set(groups)) < partition.count:
                break
            moved = Partition.of(groups, sums := sums_by_group(self._distances, groups))
            if moved.silhouettes.mean() <= partition.silhouettes.mean():
                break
            partition = moved
        return partition

    def is_clear(self, partition: Partition, support: np.ndarray) -> bool:
        """Whether the groups stand well apart, or else all survive resampling.

        Where there was no resampling, a long gap between the tree's joins stands in for it.
        """
        if partition.count == 1 or partition.silhouettes.mean() >= CLEAR_SILHOUETTE:
            return True
        if np.isnan(support).all():
            kept = self._size - partition.count
            return kept > 0 and self.tree[kept, 2] >= CLEAR_GAP * self.tree[kept - 1, 2]
        undone = self.tree[self._size - partition.count :, :2].astype(int).ravel() - self._size
        groups = undone[(undone >= 0) & (undone < self._size - partition.count)]
        return len(groups) > 0 and bool(np.all(support[groups] >= CLEAR_SUPPORT))

    def support(self, resamples: int, seed: int, advance: Callable[[int], None]) -> np.ndarray:
        """For each join, the share of trees on resampled features that have the same branch."""
        if not resamples:
            return np.full(len(self.tree), np.nan)

        def triangles() -> Iterator[np.ndarray]:
            for distances in resampled(self._space, resamples, seed):
                yield distances
                advance(1)

        shares = branch_shares(triangles(), self._size, self._method)
        return np.array([*(shares.get(each, 0) for each in branches(self.tree)[:-1]), np.nan])

    def band_shares(self, widest: Counts) -> dict[Branch, float]:
        """Each branch's share of the trees on ever more of these features."""
        return branch_shares(frequency_bands(self._space, widest), self._size, self._method)

    def _condensed(self) -> np.ndarray:
        """The distances in scipy's order, without the texts that have no features."""
        defined, done = self._space.defined, 0
        distances = np.empty(self._size * (self._size - 1) // 2)
        for rows, block in self._space.triangle():
            if self._size < len(defined):
                block = block[np.concatenate([defined[row] & defined[row + 1 :] for row in rows])]
            if not np.isfinite(block.sum()):
                name = self._space.measure.name
                raise TextcompError(f"{name} leaves some distances undefined. Use another measure.")
            distances[done : (done := done + len(block))] = block
        return distances
