"""PERMANOVA: how much of the variation among texts their labels explain (Anderson, 2001)."""

from typing import NamedTuple

import numpy as np

from textcomp.kernels.space import Space
from textcomp.statistics.duplicates import repeats
from textcomp.statistics.mantel import triangle_of
from textcomp.statistics.permutation import PermutationTest, standardised
from textcomp.statistics.significance import SIGNIFICANT, sampled
from textcomp.store.attributes import WholeTexts
from textcomp.tables.table import Table

MOST_TEXTS = 5000


class Permanova(NamedTuple):
    """A test of labels: `r2` is their share of the variation, and `chance` that of random ones."""

    r2: float
    p: float
    f: float
    chance: float
    texts: int
    groups: int
    permutations: int

    def table(self) -> Table:
        """The result in one row."""
        return Table.from_rows(self._fields, [self], percent=["r2", "chance"], preview=0)

    def verdict(self, labels: str) -> str:
        """The result in a sentence."""
        if np.isnan(self.r2):
            return f"{labels} cannot be tested: that needs the distances of several texts in each."
        figures = f"{self.r2:.1%} of the variation among {self.texts:,} texts"
        if np.isnan(self.p):
            return f"{labels} explain {figures} (chance gives {self.chance:.1%})."
        test = f"chance gives {self.chance:.1%}; PERMANOVA p {'=' if self.permutations else '≤'}"
        end = "" if self.p <= SIGNIFICANT else ", which is within chance"
        return f"{labels} explain {figures} ({test} {self.p:.2g}){end}."


def permanova(distances: np.ndarray, groups: np.ndarray, test: PermutationTest) -> Permanova:
    """The test on a square matrix, for groups numbered in any way."""
    _, groups, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    size, count = len(groups), len(sizes)
    squares = triangle_of("", distances).values ** 2
    if not (1 < count < size and squares.sum() > 0):
        return Permanova(np.nan, np.nan, np.nan, np.nan, size, count, 0)
    within = np.concatenate([(groups[n + 1 :] == own) / sizes[own] for n, own in enumerate(groups)])
    r2 = 1 - (squares @ within) / (squares.sum() / size)
    found = test.run(standardised(squares), standardised(-within), size, two_sided=False)
    f = r2 / (count - 1) / ((1 - r2) / (size - count)) if r2 < 1 else np.nan
    return Permanova(r2, found.p, f, (count - 1) / (size - 1), size, count, found.permutations)


def permanova_of_texts(
    space: Space,
    texts: WholeTexts,
    groups: np.ndarray,
    test: PermutationTest,
    most: int = MOST_TEXTS,
) -> Permanova:
    """The test on whole texts, each with a group or -1. Copies count once.

    Of very many texts, it takes a random sample.
    """
    if texts.has_windows:
        space = Space(texts.pooled(space.counts), space.measure)
    rows = np.flatnonzero((groups >= 0) & space.defined & ~repeats(space.counts, groups))
    rows = rows[sampled(len(rows), most, test.seed)]
    return permanova(space.between(rows, rows), groups[rows], test)
