"""An index of the features that texts share: dense strips if frequent, posting lists if rare.

A feature found in only one text adds to that text's own sum alone, and is not indexed.
"""

from typing import NamedTuple

import numpy as np

from textcomp.kernels.counts import Counts
from textcomp.kernels.jit import compiled
from textcomp.ragged import offsets_of

MOST_DENSE_CELLS = 16_000_000
FEWEST_FOR_STRIPS = 200  # texts


class Index(NamedTuple):
    """The shared features, renumbered with strips first. `alone` is a value's term against zero."""

    row_starts: np.ndarray
    features: np.ndarray  # by row
    places: np.ndarray  # by row: where that entry stands in its posting list, or its strip
    list_starts: np.ndarray
    list_rows: np.ndarray
    values: np.ndarray  # the strips, then the posting lists
    alone: np.ndarray  # the same shape; for squares, which need none, `values` again
    strips: int
    own: np.ndarray  # each text's sum of `alone`
    private: np.ndarray  # the part of that from features that no other text has


def build_index(counts: Counts, values: np.ndarray, alone: np.ndarray, dense_from: float) -> Index:
    """Features in at least the share `dense_from` of texts become strips.

    An empty `alone` stands for the squares of the values.
    """
    texts, frequency = counts.shape[0], counts.texts_with
    shared = np.flatnonzero(frequency > 1)
    lengths = frequency[shared]
    dense = np.flatnonzero(lengths >= dense_from * texts)
    most = MOST_DENSE_CELLS // texts if texts >= FEWEST_FOR_STRIPS else 0
    dense = dense[np.argsort(-lengths[dense], kind="stable")[:most]]
    numbers = np.full(counts.shape[1], -1, np.int32)
    order = np.concatenate([shared[dense], np.delete(shared, dense)])
    numbers[order] = np.arange(len(order), dtype=np.int32)
    starts = offsets_of(np.concatenate([np.full(len(dense), texts), np.delete(lengths, dense)]))
    entries, cells = int(lengths.sum()), int(starts[-1])
    index = Index(
        np.zeros(texts + 1, np.int64),
        np.empty(entries, np.int32),
        np.empty(entries, np.int32),
        starts,
        np.empty(cells, np.int32),
        placed := np.zeros(cells),
        np.zeros(cells) if len(alone) else placed,
        len(dense),
        np.zeros(texts),
        np.zeros(texts),
    )
    entry_arrays = (counts.rows, counts.columns, values, alone)
    _fill(entry_arrays, numbers, tuple(index), starts.copy(), work=8 * len(values))
    return index


@compiled
def _fill(entries: tuple, numbers: np.ndarray, index: tuple, cursors: np.ndarray) -> None:
    rows, columns, given, given_alone = entries
    row_starts, features, places, list_starts, list_rows, values, alone, strips, own, private = (
        index
    )
    for entry in range(len(rows)):
        row = np.uint64(rows[entry])
        part = given_alone[entry] if len(given_alone) else given[entry] * given[entry]
        is_shared = numbers[np.uint64(columns[entry])] >= 0
        own[row] += part
        private[row] += 0.0 if is_shared else part
        row_starts[row] += is_shared
    for text in range(len(own)):
        row_starts[text + 1] += row_starts[text]
    # Filling each row from its end turns the ends into starts.
    for entry in range(len(rows)):
        feature = numbers[np.uint64(columns[entry])]
        if feature >= 0:
            row = np.uint64(rows[entry])
            row_starts[row] -= 1
            features[np.uint64(row_starts[row])] = feature
            places[np.uint64(row_starts[row])] = entry
    for text in range(len(own)):
        for at in range(row_starts[text], row_starts[text + 1]):
            feature, source = features[np.uint64(at)], np.uint64(places[np.uint64(at)])
            if feature < strips:
                place = list_starts[feature] + text
            else:
                place = cursors[np.uint64(feature)]
                cursors[np.uint64(feature)] += 1
                list_rows[np.uint64(place)] = text
            places[np.uint64(at)] = place
            values[np.uint64(place)] = given[source]
            if len(given_alone):
                alone[np.uint64(place)] = given_alone[source]
