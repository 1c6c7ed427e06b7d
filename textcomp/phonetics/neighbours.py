"""Finds the pairs of phone strings that are near, and aligns only those, where most are far."""

from collections.abc import Sequence

import numpy as np

from textcomp.kernels.threads import thread_count
from textcomp.phonetics.alignment import FIRST, LAST, MIDDLE
from textcomp.phonetics.words import Form
from textcomp.ragged import Ragged, offsets_of

ALWAYS_NEAR = 3  # edits
NEAREST, FARTHEST = 24, 9  # beyond those, so many neighbours are kept, within so many edits
FEW_FORMS = 3  # of a heard word, which are all tried
CELLS_AT_ONCE = 4_000_000
PAIRS_AT_ONCE = 4096


def as_strings(forms: Sequence[Form]) -> list[str]:
    """With a character for each phone, as rapidfuzz compares them."""
    letters = {phone: chr(at) for at, phone in enumerate(set().union(*forms), 1)}
    return ["".join(map(letters.__getitem__, form)) for form in forms]


def near_pairs(
    spoken: Sequence[str], heard: Sequence[str], nearest: int = NEAREST
) -> tuple[np.ndarray, np.ndarray]:
    """Places in both lists of the pairs that are near by Levenshtein distance.

    Each spoken string keeps its two nearest however far they are, since one may be itself.
    """
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    found, step = [np.empty((0, 2), np.int64)], CELLS_AT_ONCE // max(len(heard), 1) + 1
    for start in range(0, len(spoken) if heard else 0, step):
        some, threads = spoken[start : start + step], thread_count()
        edits = cdist(some, heard, scorer=Levenshtein.distance, dtype=np.int16, workers=threads)
        places = np.minimum([1, nearest], len(heard) - 1)
        second, last = np.sort(edits, axis=1)[:, places].T
        limits = np.maximum(second, (last - 1).clip(ALWAYS_NEAR, FARTHEST * nearest // NEAREST))
        found.append(np.argwhere(edits <= limits[:, None]) + np.array([start, 0]))
    first, other = np.concatenate(found).T
    return first, other


def nearest_forms(
    strings: np.ndarray, starts: np.ndarray, spoken: np.ndarray, heard: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pairs each form of a spoken word with those of the heard word that need the fewest edits.

    Word w has the `strings` from `starts[w]`. Gives the pair of words, and both forms.
    """
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cpdist

    pair, said = ranges(starts[spoken], starts[spoken + 1])
    row, got = ranges(starts[heard[pair]], starts[heard[pair] + 1])
    edits = cpdist(strings[said[row]], strings[got], scorer=Levenshtein.distance)
    least = np.minimum.reduceat(edits, np.flatnonzero(np.diff(row, prepend=-1)))
    kept = (edits == least[row]) | (np.diff(starts)[heard[pair[row]]] <= FEW_FORMS)
    return pair[row[kept]], said[row[kept]], got[kept]


def ranges(firsts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every number of some ranges, after the place of its range."""
    owner = np.repeat(np.arange(len(firsts)), ends - firsts)
    return owner, np.arange(len(owner)) + (firsts - offsets_of(ends - firsts)[:-1])[owner]


def pair_costs(
    forms: Ragged, spoken: np.ndarray, heard: np.ndarray, steps: np.ndarray
) -> np.ndarray:
    """The cost of the best alignment of each pair of forms, whose common ends are matched."""
    values, lengths = forms.values, forms.lengths
    shorter = np.minimum(lengths[spoken], lengths[heard])
    start = common_length(values, forms.offsets[spoken], forms.offsets[heard], shorter, 1)
    lasts = forms.offsets[1:] - 1
    end = common_length(values, lasts[spoken], lasts[heard], shorter - start, -1)
    start, end = (start - 1).clip(0), (end - 1).clip(0)  # an edit may be cheaper one phone on
    sizes = np.array([lengths[spoken], lengths[heard]]) - start - end
    firsts = np.array([forms.offsets[spoken], forms.offsets[heard]]) + start
    # The gap stands for padding too, which neither costs nor saves anything.
    gap, places = steps.shape[1] - 1, np.full(len(values), MIDDLE)
    places[lasts], places[forms.offsets[:-1]] = LAST, FIRST
    deletes, inserts = steps[:, :, -1].astype(np.float32), steps[MIDDLE, -1].astype(np.float32)
    deletes[:, gap] = inserts[gap] = 0
    gains = (deletes[:, :, None] + inserts - steps).astype(np.float32)
    gains[:, gap] = gains[:, :, gap] = 0
    rows, costs = places * (gap + 1) + values, np.empty(len(spoken))
    order = np.lexsort(sizes)
    for batch in np.split(order, range(PAIRS_AT_ONCE, len(order), PAIRS_AT_ONCE)):
        said, got = (
            _padded(table, firsts[side, batch], sizes[side, batch], gap)
            for side, table in enumerate((rows, values))
        )
        saved = np.zeros((len(got) + 1, len(batch)), np.float32)
        for row in said * (gap + 1):
            np.maximum(saved[:-1] + gains.take(row + got), saved[1:], out=saved[1:])
            for at in range(1, len(got)):
                np.maximum(saved[at], saved[at + 1], out=saved[at + 1])
        costs[batch] = deletes.take(said).sum(axis=0) + inserts[got].sum(axis=0) - saved[-1]
    return costs.clip(0)


def common_length(
    values: np.ndarray, a: np.ndarray, b: np.ndarray, most: np.ndarray, step: int
) -> np.ndarray:
    """For how many steps from the places `a` and `b` the values are equal, up to `most`."""
    length, rows, taken = np.zeros(len(a), np.int64), np.flatnonzero(most > 0), 0
    while len(rows):
        rows = rows[values[a[rows] + taken * step] == values[b[rows] + taken * step]]
        length[rows] = taken = taken + 1
        rows = rows[most[rows] > taken]
    return length


def _padded(values: np.ndarray, firsts: np.ndarray, sizes: np.ndarray, pad: int) -> np.ndarray:
    at = np.arange(sizes.max(initial=0))[:, None]
    return np.where(at < sizes, values.take(firsts + at, mode="clip"), pad)
