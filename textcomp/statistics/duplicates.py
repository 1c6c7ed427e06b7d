"""Finds texts that are copies of each other, give or take small edits, in linear time."""

import numpy as np

from textcomp.kernels.counts import Counts

LEAST_TYPES = 50  # shorter texts are the same by chance, or because people say the same things
MOST_CHI_SQUARE = 0.25  # for each feature; two samples of one source give 1 or more


def exact_originals(counts: Counts) -> np.ndarray:
    """For each text, the first one with the same counts, by a 64-bit hash. Empty texts differ."""
    size, width = counts.shape
    keys = np.random.default_rng(0).integers(1 << 63, size=width, dtype=np.int64)
    hashes = np.where(counts.totals > 0, 0, np.arange(size))
    np.add.at(hashes, counts.rows, keys[counts.columns] * counts.counts.astype(np.int64))
    _, first, kinds = np.unique(hashes, return_index=True, return_inverse=True)
    return first[kinds]


def repeats(counts: Counts, values: np.ndarray) -> np.ndarray:
    """Whether each text is a copy of an earlier one that has the same label, date or other value.

    Such a copy is no new observation, so tests leave it out.
    """
    kinds = np.unique(values, return_inverse=True)[1]
    first = np.unique(exact_originals(counts) * len(kinds) + kinds, return_index=True)[1]
    return np.bincount(first, minlength=len(kinds)) == 0


def originals(counts: Counts) -> np.ndarray:
    """For each text, the first of its copies: itself, unless an earlier text is nearly the same."""
    size, width = counts.shape
    types = np.bincount(counts.rows, minlength=size)
    found = np.arange(size)
    if types.max(initial=0) < LEAST_TYPES:
        return found
    rows, others = _candidates(counts, types)
    if not len(rows):
        return found
    partner = np.full(size, -1)
    partner[rows] = others
    ours = np.flatnonzero(partner[counts.rows] >= 0)
    theirs = np.flatnonzero(np.isin(counts.rows, others, kind="table"))
    keys = counts.rows[theirs].astype(np.int64) * width + counts.columns[theirs]
    order = np.argsort(keys)
    wanted = partner[counts.rows[ours]] * width + counts.columns[ours]
    places = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
    is_shared = keys[places] == wanted
    owners = counts.rows[ours[is_shared]]
    a, b = (counts.counts[side[is_shared]].astype(float) for side in (ours, theirs[places]))
    # Σ (a − b)² / (a + b) = Σ a + Σ b − 4 Σ ab / (a + b)
    overlap = np.bincount(owners, 4 * a * b / (a + b), size)[rows]
    union = types[rows] + types[others] - np.bincount(owners, minlength=size)[rows]
    is_copy = counts.totals[rows] + counts.totals[others] - overlap < MOST_CHI_SQUARE * union
    found[rows[is_copy]] = others[is_copy]
    while (found != found[found]).any():
        found = found[found]
    return found


def _candidates(counts: Counts, types: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The texts whose rarest shared features mostly come first in one other text; that text."""
    size, spread = counts.shape[0], counts.texts_with.copy()
    spread[spread < 2] = size + 1
    spreads, rarest = spread.take(counts.columns), np.full(size, size, np.int32)
    np.minimum.at(rarest, counts.rows, spreads)
    rarest[types < LEAST_TYPES] = 0
    is_rare = spreads == rarest.take(counts.rows)
    rows, columns = counts.rows[is_rare], counts.columns[is_rare]
    first = np.full(counts.shape[1], size, rows.dtype)
    np.minimum.at(first, columns, rows)
    pairs, votes = np.unique(rows.astype(np.int64) * size + first[columns], return_counts=True)
    texts, others = np.divmod(pairs, size)
    is_likely = (others < texts) & (2 * votes > np.bincount(rows, minlength=size)[texts])
    is_likely &= abs(types[texts] - types[others]) < MOST_CHI_SQUARE * types[texts]
    return texts[is_likely], others[is_likely]
