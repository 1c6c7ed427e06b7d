"""Training sets, and the mean distance from each target to each of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

import textcomp
from textcomp import Coded, Corpus
from textcomp.ragged import offsets_of

CONCATENATED = "concatenated"
BLOCK_CELLS = 4_000_000


@dataclass(frozen=True)
class SetOptions:
    """What a set is.

    Args:
        by: What makes a set (default: corpora or the paths given if there are several, else
            labels or subfolders, else each text alone).
    """

    by: Literal["corpus", "label", "document"] | None = None

    def of(self, source: Corpus) -> Coded:
        """The set of each text."""
        sets = Coded.of(self._names(source))
        places = np.argsort(np.argsort(np.array(sets.values, object)))
        return Coded(sorted(sets.values), places[sets.codes])

    def _names(self, source: Corpus) -> list[str]:
        if self.by == "corpus" or (self.by is None and len(set(source.corpora)) > 1):
            return source.corpora
        if self.by == "label" and not any(source.labels):
            raise textcomp.TextcompError("no text has a label. Use subfolders, or --by corpus.")
        labels = [None] * len(source) if self.by == "document" else source.labels
        return [label or name for label, name in zip(labels, source.names, strict=True)]


NATURAL_SETS = SetOptions()


def target_names(target: Corpus) -> list[str]:
    """Several targets are preceded by their concatenation."""
    if len(target) == 1:
        return target.names
    return [CONCATENATED + " targets" * (CONCATENATED in target.names), *target.names]


class Block(NamedTuple):
    """Targets × texts. Set i has the columns `offsets[i]:offsets[i + 1]`."""

    distances: np.ndarray
    offsets: np.ndarray

    def means(self) -> np.ndarray:
        """Targets × sets, over the distances that are defined."""
        filled = np.flatnonzero(np.diff(self.offsets))
        sums, defined = (
            np.add.reduceat(values, self.offsets[filled], axis=1, dtype=float)
            for values in (np.nan_to_num(self.distances), np.isfinite(self.distances))
        )
        means = np.full((len(self.distances), len(self.offsets) - 1), np.nan)
        means[:, filled] = sums / np.where(defined, defined, np.nan)
        return means


def distances_to_sets(
    counts: textcomp.Counts, measure: textcomp.Measure, targets: int, sets: Coded, rows: int
) -> Iterator[Block]:
    """Blocks of up to `rows` of `target_names`, without the texts that have no features.

    The first rows of `counts` are the targets.
    """
    filled = np.flatnonzero(counts.totals[targets:])
    texts = filled[np.argsort(sets.codes[filled], kind="stable")]
    offsets = offsets_of(np.bincount(sets.codes[texts], minlength=len(sets.values)))
    if targets > 1:
        groups = [np.arange(targets), *np.arange(targets, counts.shape[0])[:, None]]
        joined = textcomp.Space(counts.merged(groups), measure)
        yield Block(joined.between([0], texts + 1), offsets)
    space, step = textcomp.Space(counts, measure), max(1, min(rows, BLOCK_CELLS // len(sets)))
    for first in range(0, targets, step):
        block = np.arange(first, min(first + step, targets))
        yield Block(space.between(block, texts + targets), offsets)
