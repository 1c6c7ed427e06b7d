"""Steps on the rows of sparse matrices."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array

DENSE_FROM = 0.0016  # the share of pairs with a feature from which a dense product is cheaper
DENSE_CELLS = 1 << 22


def products(a: "csr_array", b: "csr_array") -> np.ndarray:
    """The dense matrix a bᵀ, with the common features in dense strips."""
    left = a.tocsc()
    right = left if b is a else b.tocsc()
    pairs = np.diff(left.indptr).astype(float) * np.diff(right.indptr)
    is_common = pairs > DENSE_FROM * a.shape[0] * b.shape[0]
    common, rare = np.flatnonzero(is_common), np.flatnonzero(~is_common & (pairs > 0))
    found = (left[:, rare].tocsr() @ right[:, rare].T).toarray()
    for start in range(0, len(common), step := DENSE_CELLS // max(found.shape) + 1):
        strip = left[:, common[start : start + step]].toarray()
        found += strip @ (strip if b is a else right[:, common[start : start + step]].toarray()).T
    return found


def group_sums(matrix: Any, groups: np.ndarray) -> Any:
    """The sum of the rows in each group, for groups numbered from 0. A dense matrix stays dense."""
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
