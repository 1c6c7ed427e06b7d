"""What a measure plugin registers."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from textcomp.kernels.counts import Counts


@dataclass(frozen=True)
class Vectors:
    """Texts as vectors: `values` has one number for each entry of the counts.

    For a measure without a `term`: `centre`, one number for each feature, is subtracted from
    every text; `unit` then scales each to length 1, so that the sum is 2 - 2 cos; `own`
    replaces each text's squared length; and `relative` divides the sum by own(i) + own(j).
    For any measure, the sum for texts i and j is then multiplied by `scales[i] * scales[j]`.

    With `loadings`, `centre` has several rows, and text i loses `loadings[k, i]` times row k.
    """

    values: np.ndarray
    centre: np.ndarray | None = None
    unit: bool = False
    own: np.ndarray | None = None
    relative: bool = False
    scales: np.ndarray | None = None
    loadings: np.ndarray | None = None


@dataclass(frozen=True)
class Measure:
    """A distance between texts' counts, in one of three forms.

    - `between(p, q)` takes shares aligned on their last axis. Anything goes, at dense speed.
    - `term(p, q)` is one feature's part of a sum over features, with `term(0, 0) == 0`.
    - With neither, the sum is the squared Euclidean distance.

    The last two take the sparse fast path. There, `vectors` says how counts become values
    (shares by default), and `finish` is a rising function from the sum to the distance.

    `separable` promises that `vectors` works on any part of the features, given the texts'
    `totals`. All pairs can then be summed part by part, in little memory.

    With `top`, only so many of the most frequent features count, unless `--top` says otherwise.
    """

    name: str
    summary: str
    _: KW_ONLY
    between: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None
    term: Callable[[Any, Any], Any] | None = None
    vectors: Callable[[Counts], Vectors] | None = None
    finish: Callable[[np.ndarray], np.ndarray] | None = None
    separable: bool = False
    top: int | None = None

    @property
    def sums_by_part(self) -> bool:
        """Whether all pairs can be summed over a part of the features at a time."""
        return not (self.between or self.top) and (self.separable or not self.vectors)

    def narrowed(self, counts: Counts) -> Counts:
        """The counts of the measure's `top` features, unless the features were chosen already."""
        return counts.top(self.top) if self.top and counts.full_totals is None else counts
