"""Keyword spotting in text: the stretches of words whose phones align cheaply with a command's."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from textcomp.kernels.hashing import fingerprints
from textcomp.kernels.jit import compiled, inlined
from textcomp.kernels.rows import spans_end_to_end
from textcomp.kernels.threads import in_threads
from textcomp.phonetics.alignment import MIDDLE, numbered
from textcomp.phonetics.channels import Channel
from textcomp.phonetics.overlap import step_costs
from textcomp.phonetics.symbols import find, number_phones
from textcomp.phonetics.words import Form, Word
from textcomp.ragged import Ragged, offsets_of, tally

MID_WORD = 1.0  # the cost of starting, or of ending, inside a word
MISSING_FACTOR = 2.0  # a detector waits for every phone, while a choice among words need not
BLOCK_WORDS = 250_000
# A cell is one integer, so that its minimum carries its length along: the cost in thousandths,
# then the number of words. Each extra phone costs enough to keep that number in its bits.
COST_UNIT, LENGTH_BITS, LEAST_EXTRA = 1000, 12, 0.003
NO_MATCH = 1 << 29
LANES, MOST_TABULATED = 8, 32  # cells: those that SIMD takes at once, and those of a table's row


class Stretches(NamedTuple):
    """Distinct stretches, cheapest first: where one of each starts, its words, count and cost."""

    start: np.ndarray
    length: np.ndarray
    occurrences: np.ndarray
    cost: np.ndarray


class Histogram(NamedTuple):
    """How many hits have each cost."""

    cost: np.ndarray
    hits: np.ndarray


class Spotter:
    """Searches `sentences`, whose values are places in `words`, each a list of forms.

    No stretch crosses a sentence's end, a word without forms, or a phone that the channel lacks.
    """

    def __init__(
        self, sentences: Ragged, words: Sequence[Sequence[Form]], channel: Channel
    ) -> None:
        self.sentences, self.channel, self.costs = sentences, channel, step_costs(channel)
        phones = set(chain.from_iterable(chain.from_iterable(words)))
        numbers = find(phones, channel.phones)
        if lacking := phones - numbers.keys():
            words = [list(filter(lacking.isdisjoint, forms)) for forms in words]
        forms = numbered(list(chain.from_iterable(words)), numbers)
        sizes = np.array(list(map(len, words)), np.int64)
        self.lexicon, self.is_searched = (offsets_of(sizes), forms.offsets, forms.values), sizes > 0
        self.counts = tally(sentences.values, len(words))

    def search(self, command: Word, dearest: float, most: int) -> tuple[Stretches, Histogram]:
        """The `most` cheapest stretches, and the costs of all hits up to the `dearest`.

        Of overlapping stretches, the best counts.
        """
        numbers = number_phones([command], self.channel)
        profiles = [self._profile(form, numbers) for form in command.forms]
        limit, tables = round(dearest * COST_UNIT), list(in_threads(self._tables, profiles))

        def search(block: Ragged) -> tuple[np.ndarray, np.ndarray]:
            text, size = (block.values, block.offsets), len(block.values)
            best, hits = np.full(size, NO_MATCH, np.int32), np.empty((size, 3), np.int32)
            for profile, known in zip(profiles, tables, strict=True):
                _match(text, self.lexicon, profile, known, best, work=8 * profile[1].size * size)
            hits = hits[: _best_of_overlaps(best, limit, hits, work=8 * size)].T.copy()
            return hits, tally(hits[2], limit + 1)

        blocks = list(self.sentences.blocks(BLOCK_WORDS))
        found, tallies = zip(*in_threads(search, blocks), strict=True)
        offsets = offsets_of(np.array([len(block.values) for block in blocks]))
        penalty = self.costs.penalty(np.arange(limit + 1) / COST_UNIT)
        histogram, wanted = Histogram(penalty, np.sum(tallies, axis=0)), 2 * most
        # Only the cheapest hits are told apart, and more of them if they repeat too much.
        while True:
            bar = histogram.hits.cumsum().searchsorted(wanted)
            cheap = [hits[:, hits[2] <= bar] for hits in found]
            start, length, cost = np.hstack(cheap)
            start = start + offsets[:-1].repeat([hits.shape[1] for hits in cheap])
            words = spans_end_to_end(self.sentences.values, start, start + length)
            keys = fingerprints(Ragged(words, offsets_of(length)))
            _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
            if len(firsts) >= most or len(cost) == histogram.hits.sum():
                break
            wanted = 2 * len(cost) * most // len(firsts)
        order = np.lexsort((firsts, -counts, cost[firsts]))[:most]
        rows = firsts[order]
        return Stretches(start[rows], length[rows], counts[order], penalty[cost[rows]]), histogram

    def _tables(self, profile: tuple) -> tuple[np.ndarray, np.ndarray]:
        """A frequent word is aligned once, not wherever it stands. Gives each word's row, or -1."""
        cells = len(profile[1]) + 1
        words = np.flatnonzero(self.counts >= (4 * cells if cells <= MOST_TABULATED else np.inf))
        rows = np.full(len(self.counts), -1, np.int32)
        rows[words] = np.arange(len(words))
        tables = np.empty((len(words), cells, cells + -cells % LANES), np.int32)
        _tabulate(words, self.lexicon, profile, tables, work=8 * tables.size)
        return rows, tables

    def _profile(self, form: Form, numbers: dict[str, int]) -> tuple[np.ndarray, ...]:
        """The costs of a text's phone for each of the command's, and of either's being alone."""
        steps, phones = self.costs.steps[MIDDLE], [numbers[phone] for phone in form]
        missing, extra = MISSING_FACTOR * steps[-1, phones], steps[:-1, -1].clip(LEAST_EXTRA)
        return tuple(map(_packed, (steps[:-1, phones], missing, extra, [MID_WORD])))


def _packed(costs: np.ndarray | list[float]) -> np.ndarray:
    return np.ascontiguousarray(np.round(np.multiply(costs, COST_UNIT)), np.int64) << LENGTH_BITS


@inlined
def _cross(word: int, lexicon: tuple, profile: tuple, cells: np.ndarray) -> None:
    """Take a cell for each of the command's n phones across a word, from row 0 to row 1.

    Cell n is for a start in this word before it, and for an end in this word after it.
    """
    starts, offsets, phones = lexicon
    swap, missing, extra, mid_word = profile
    n, cut = len(missing), mid_word[0]
    start = cells[0, n] + np.int64(1)
    for i in range(cells.shape[1]):
        cells[1, i] = NO_MATCH
    for form in range(starts[word], starts[word + 1]):
        entry = unsaid = start
        for i in range(n):
            unsaid += missing[i]
            cells[2, i] = min(cells[0, i] + 1, unsaid)
        for at in range(offsets[form], offsets[form + 1]):
            phone, corner, above = phones[at], entry, start + cut
            for i in range(n):
                across = min(corner + swap[phone, i], cells[2, i] + extra[phone], NO_MATCH)
                corner, above = cells[2, i], min(across, above + missing[i])
                cells[2, i] = above
            entry, cells[1, n] = start + cut, min(cells[1, n], above + cut)
        for i in range(n + 1):
            cells[1, i] = min(cells[1, i], cells[2, min(i, n - 1)])


@compiled
def _tabulate(words: np.ndarray, lexicon: tuple, profile: tuple, tables: np.ndarray) -> None:
    """`tables[row, i, j]` is the cost of crossing a word from cell i to cell j."""
    cells = np.full((3, tables.shape[2]), NO_MATCH, np.int32)
    for row, word in enumerate(words):
        for i in range(tables.shape[1]):
            cells[0, i] = 0
            _cross(word, lexicon, profile, cells)
            cells[0, i] = NO_MATCH
            for j in range(tables.shape[2]):
                tables[row, i, j] = cells[1, j]


@compiled
def _match(text: tuple, lexicon: tuple, profile: tuple, known: tuple, best: np.ndarray) -> None:
    """Lower `best[t]` to the cheapest alignment of the whole command that ends in word t."""
    (tokens, sentences), (rows, tables) = text, known
    n, lanes = tables.shape[1] - 1, tables.shape[2]
    cells = np.empty((3, lanes), np.int32)
    before, after = cells[0], cells[1]
    for sentence in range(len(sentences) - 1):
        after[:] = NO_MATCH
        for token in range(sentences[sentence], sentences[sentence + 1]):
            for j in range(lanes):
                before[j] = after[j]
            row = rows[tokens[token]]
            if row < 0:
                before[n] = 0
                _cross(tokens[token], lexicon, profile, cells)
            else:
                for j in range(lanes):
                    after[j] = tables[row, n, j]
                for i in range(n):
                    cell = before[i]
                    for j in range(lanes):
                        after[j] = min(after[j], np.int32(cell + tables[row, i, j]))
            best[token] = min(best[token], after[n])


@compiled
def _best_of_overlaps(best: np.ndarray, limit: int, hits: np.ndarray) -> int:
    """Fill rows of `hits` with the start of a stretch, its number of words and its cost."""
    count = 0
    for end in range(len(best)):
        cost, length = best[end] >> LENGTH_BITS, best[end] & ((1 << LENGTH_BITS) - 1)
        if cost > limit:
            continue
        start, kept = end + 1 - length, count
        while kept and hits[kept - 1, 0] + hits[kept - 1, 1] > start and hits[kept - 1, 2] > cost:
            kept -= 1
        if not kept or hits[kept - 1, 0] + hits[kept - 1, 1] <= start:
            hits[kept, 0], hits[kept, 1], hits[kept, 2] = start, length, cost
            count = kept + 1
    return count
