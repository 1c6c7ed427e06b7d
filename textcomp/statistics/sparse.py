"""Steps on the rows of sparse matrices."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def group_sums(matrix: "csr_array", groups: np.ndarray) -> "csr_array":
    """The sum of the rows in each group, for groups numbered from 0."""
    from scipy.sparse import csr_array

    places = (groups.astype(np.int32), np.arange(len(groups), dtype=np.int32))
    return csr_array((np.ones(len(groups), matrix.dtype), places)) @ matrix


def largest_in_rows(
    rows: np.ndarray,
    values: np.ndarray,
    most: int,
    spell: Callable[[np.ndarray], list[str]] | None = None,
) -> np.ndarray:
    """The entries with each row's largest values above 0: by row, and the largest first.

    With `spell`, which names entries, ties go by spelling.
    """
    entries = np.flatnonzero(values > 0)
    sizes = values[entries].astype(np.float32)  # so that ties are ties
    keys = (rows[entries].astype(np.int64) << 32) - sizes.view(np.int32)
    order = np.argsort(keys)
    entries, keys = entries[order], keys[order]
    starts = np.searchsorted(rows[entries], rows[entries])
    if spell:
        is_kept = np.searchsorted(keys, keys) - starts < most
        entries, keys = entries[is_kept], keys[is_kept]
        entries = entries[np.lexsort((np.array(spell(entries), object), keys))]
        starts = np.searchsorted(rows[entries], rows[entries])
    return entries[np.arange(len(entries)) - starts < most]


def joined_by_row(rows: np.ndarray, words: Sequence[str], size: int) -> list[str]:
    """For each of `size` rows, a list of its words. `rows` is in order."""
    bounds = np.searchsorted(rows, np.arange(size + 1)).tolist()
    return [", ".join(words[start:end]) for start, end in pairwise(bounds)]
