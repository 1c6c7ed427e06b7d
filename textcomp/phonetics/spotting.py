"""Keyword spotting in text: the stretches of words whose phones align cheaply with a command's."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from textcomp.kernels.jit import compiled
from textcomp.kernels.threads import in_threads
from textcomp.phonetics.alignment import MIDDLE, numbered
from textcomp.phonetics.channels import Channel
from textcomp.phonetics.overlap import step_costs
from textcomp.phonetics.symbols import find, number_phones
from textcomp.phonetics.words import Form, Word
from textcomp.ragged import Ragged, offsets_of

MID_WORD = 1.0  # the cost of starting, or of ending, inside a word
MISSING_FACTOR = 2.0  # a detector waits for every phone, while a choice among words need not
BLOCK_WORDS = 1_000_000
# A cell is one integer, so that its minimum carries its start along: the cost in thousandths,
# then the number of words from the start to the block's end.
COST_UNIT, START_BITS = 1000, 32
NO_MATCH = 1 << 61


class Stretches(NamedTuple):
    """Distinct stretches: where one of each starts in the text, its words, count and cost."""

    start: np.ndarray
    length: np.ndarray
    occurrences: np.ndarray
    cost: np.ndarray


class Spotter:
    """Searches `sentences`, whose values are places in `words`, each a list of forms.

    No stretch crosses a sentence's end, a word without forms, or a phone that the channel lacks.
    """

    def __init__(
        self, sentences: Ragged, words: Sequence[Sequence[Form]], channel: Channel
    ) -> None:
        self.sentences, self.channel, self.costs = sentences, channel, step_costs(channel)
        phones = set(chain.from_iterable(chain.from_iterable(words)))
        numbers, listed = find(phones, channel.phones), words
        if lacking := phones - numbers.keys():
            listed = [list(filter(lacking.isdisjoint, forms)) for forms in words]
        self.forms = numbered([form for forms in listed for form in forms], numbers)
        self.starts = offsets_of(np.array(list(map(len, listed)), np.int64))

    @property
    def is_searched(self) -> np.ndarray:
        """For each word, whether it has a pronunciation to search."""
        return np.diff(self.starts) > 0

    def stretches(self, command: Word, most: float) -> Stretches:
        """Those that cost at most `most`, cheapest first. Of overlapping ones, the best counts."""
        examples = {phone: command.text for form in command.forms for phone in form}
        numbers = number_phones(examples, self.channel)
        profiles = [self._profile(form, numbers) for form in command.forms]
        lexicon, limit = (self.starts, self.forms.offsets, self.forms.values), _packed(most)

        def search(block: Ragged) -> tuple[int, np.ndarray]:
            text, best = (block.values, block.offsets), np.full(len(block.values), NO_MATCH)
            for profile in profiles:
                _match(text, lexicon, profile, best, work=8 * profile[1].size * len(best))
            hits = np.empty((4, len(best)), np.int64)
            hits = hits[:, : _best_of_overlaps(block.values, best, limit, hits, work=8 * len(best))]
            return len(best), _merged(np.vstack([hits, np.ones_like(hits[0])]))

        found, done = [np.empty((5, 0), np.int64)], 0
        for size, hits in in_threads(search, self.sentences.blocks(BLOCK_WORDS)):
            hits[1] += done
            found.append(hits)
            done += size
        _, start, length, cost, count = _merged(np.hstack(found))
        order = np.argsort((cost << START_BITS) - count, kind="stable")
        penalty = self.costs.penalty(cost[order] / COST_UNIT)
        return Stretches(start[order], length[order], count[order], penalty)

    def _profile(self, form: Form, numbers: dict[str, int]) -> tuple[np.ndarray, ...]:
        """The costs of a text's phone for each of the command's, and of either's being alone."""
        steps, phones = self.costs.steps[MIDDLE], [numbers[phone] for phone in form]
        tables = (steps[:-1, phones], MISSING_FACTOR * steps[-1, phones], steps[:-1, -1])
        return tuple(np.ascontiguousarray(_packed(table)) for table in (*tables, [MID_WORD]))


def _packed(costs: np.ndarray | list[float] | float) -> np.ndarray:
    return np.round(np.clip(costs, -1, 1000) * COST_UNIT).astype(np.int64) << START_BITS


def _merged(hits: np.ndarray) -> np.ndarray:
    """The first of the columns with each key, which is row 0, and the sum of their last row."""
    places = np.full(1 << (2 * hits.shape[1]).bit_length(), -1, np.int32)
    return hits[:, : _merge(hits, places, work=8 * hits.shape[1])]


@compiled
def _merge(hits: np.ndarray, places: np.ndarray) -> int:
    """Move the distinct columns to the front, with `places` as a hash table, and count them."""
    count, mask = 0, len(places) - 1
    for column in range(hits.shape[1]):
        key = hits[0, column]
        slot = (key * np.int64(0x2545F4914F6CDD1D) >> 32) & mask
        while places[slot] >= 0 and hits[0, places[slot]] != key:
            slot = (slot + 1) & mask
        if places[slot] >= 0:
            hits[4, places[slot]] += hits[4, column]
        else:
            for row in range(5):
                hits[row, count] = hits[row, column]
            places[slot], count = count, count + 1
    return count


@compiled
def _match(text: tuple, lexicon: tuple, profile: tuple, best: np.ndarray) -> None:
    """Lower `best[t]` to the cheapest alignment of the whole command that ends in word t."""
    tokens, sentences = text
    starts, offsets, phones = lexicon
    swap, missing, extra, mid_word = profile
    n, cut, unsaid = len(missing), mid_word[0], np.cumsum(missing)
    before, column, after = np.empty(n, np.int64), np.empty(n, np.int64), np.empty(n, np.int64)
    for sentence in range(len(sentences) - 1):
        for i in range(n):
            after[i] = NO_MATCH
        for token in range(sentences[sentence], sentences[sentence + 1]):
            start, least = len(tokens) - token, best[token]
            for i in range(n):
                before[i], after[i] = min(after[i], start + unsaid[i]), NO_MATCH
            for form in range(starts[tokens[token]], starts[tokens[token] + 1]):
                for i in range(n):
                    column[i] = before[i]
                entry = start
                for at in range(offsets[form], offsets[form + 1]):
                    phone, corner, above = phones[at], entry, start + cut
                    for i in range(n):
                        across = min(corner + swap[phone, i], column[i] + extra[phone])
                        corner, above = column[i], min(across, above + missing[i])
                        column[i] = above
                    entry, least = start + cut, min(least, above + cut)
                least = min(least, column[n - 1])
                for i in range(n):
                    after[i] = min(after[i], column[i])
            best[token] = least


@compiled
def _best_of_overlaps(tokens: np.ndarray, best: np.ndarray, limit: int, hits: np.ndarray) -> int:
    """Fill columns of `hits` with a hash of the words, their start, number and cost."""
    count = 0
    for end in range(len(best)):
        cost = best[end] >> START_BITS
        if cost > limit >> START_BITS:
            continue
        start, kept = len(tokens) - (best[end] & ((1 << START_BITS) - 1)), count
        while kept and hits[1, kept - 1] + hits[2, kept - 1] > start and hits[3, kept - 1] > cost:
            kept -= 1
        if kept and hits[1, kept - 1] + hits[2, kept - 1] > start:
            continue
        key = np.int64(0)
        for token in range(start, end + 1):
            key = (key ^ (key >> 31)) * np.int64(0x2545F4914F6CDD1D) + tokens[token] + 1
        hits[0, kept], hits[1, kept] = key, start
        hits[2, kept], hits[3, kept] = end + 1 - start, cost
        count = kept + 1
    return count
