"""Scans UTF-8 bytes into tokens, with no Python loop per token."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from textcomp.kernels.jit import compiled
from textcomp.ragged import Coded, Texts, Words
from textcomp.text.automaton import GAP, START, automaton, field_automaton
from textcomp.text.characters import classes_for

EXACT_BYTES = 6  # a token this short is its own hash
HASH_MASK = (1 << 54) - 1
FEWEST_SLOTS = 17  # in bits, for the hash table of any but a small batch


@dataclass(frozen=True)
class Scan:
    """The tokens of some texts, line breaks included, and where each starts in the bytes."""

    words: Words
    starts: np.ndarray
    form_lengths: np.ndarray  # of each distinct token, in bytes
    form_classes: np.ndarray  # of each distinct token's first character

    @cached_property
    def classes(self) -> np.ndarray:
        return self.form_classes.take(self.words.tokens.codes)

    def lengths(self, tokens: np.ndarray) -> np.ndarray:
        return self.form_lengths.take(self.words.tokens.codes.take(tokens))

    def ends(self, tokens: np.ndarray) -> np.ndarray:
        return self.starts.take(tokens) + self.lengths(tokens)

    def touch_next(self, tokens: np.ndarray) -> np.ndarray:
        """Whether no space follows each of these tokens."""
        return self.ends(tokens) == self.starts.take(tokens + 1)


def split_words(sentences: Texts) -> Words:
    """Words, numbers and marks such as `[noise]`; every other visible character stands alone."""
    return scan(sentences, with_edges=False).words


def split_at(texts: Texts, separators: str) -> Words:
    """Whatever stands between these characters, or NUL."""
    return scan(texts, with_edges=False, separators=separators).words


def scan(texts: Texts, *, with_edges: bool, separators: str = "") -> Scan:
    """`with_edges` ends each text with an empty token of the class EDGE."""
    data, size = texts.values.view(), len(texts.values)
    data.flags.writeable = False  # so that numba compiles for one type of array only
    tables = field_automaton(separators) if separators else (classes_for(data), *automaton())
    rules = (*tables, int(with_edges))
    codes, starts = np.empty((2, size + len(texts) + 1), np.int32)
    offsets = np.zeros(len(texts) + 1, np.int64)
    slots, count = 4 << min(size.bit_length(), max(FEWEST_SLOTS, size.bit_length() - 5) - 2), 0
    while not count:
        # The first distinct token is the empty one.
        table, forms = np.zeros(slots, np.int32), np.zeros((slots // 2, 3), np.int64)
        spelt = np.empty(2 * size + 1, np.uint8)
        found = (table, forms, spelt, codes, starts, offsets)
        count = _scan((data, texts.offsets), rules, found, work=4 * size)
        slots *= 8
    lengths, places = forms[:count, 1].astype(np.int32), forms[:count, 2]
    spelt[places + lengths] = 0
    spellings = spelt[: places[-1] + lengths[-1]].tobytes().decode()
    firsts = np.frombuffer(spellings.encode("utf-32-le") + bytes(4), np.uint32)
    firsts = firsts[np.append(0, np.flatnonzero(firsts[:-1] == 0) + 1)]
    classes = np.where(lengths > 0, rules[0][firsts], 0).astype(np.uint8)
    words = Words(Coded(spellings.split("\0"), codes[: offsets[-1]]), offsets)
    return Scan(words, starts[: offsets[-1]], lengths, classes)


@partial(compiled, allocates=False)
def _scan(texts: tuple, rules: tuple, found: tuple) -> int:
    """Number the tokens and return how many are distinct, or 0 if `table` is too small.

    A row of `forms` is a token's hash, its length and its place in `spelt`. Unsigned indices
    spare numba a test for negative ones.
    """
    data, bounds = texts
    classes, moves, first_final, edges = rules
    table, forms, spelt, codes, starts, offsets = found
    count, distinct, used = np.int64(0), np.int64(1), np.int64(1)
    small, is_spaced = classes[97], moves[GAP + classes[32]] == GAP
    for text in range(len(bounds) - 1):
        at, end, state = bounds[text], bounds[text + 1], np.int64(GAP)
        while at < end:
            start = stop = at
            key = running = np.int64(0)
            while at < end:
                code = np.int64(data[np.uint64(at)])
                at += 1
                running = (running * 257 + code) & HASH_MASK
                if code >= 0x80:
                    lead, code = code << 1, code & (0x1F if code < 0xE0 else 0x0F)
                    while lead & 0x80:
                        byte = np.int64(data[np.uint64(at)])
                        running = (running * 257 + byte) & HASH_MASK
                        lead, code, at = lead << 1, code << 6 | byte & 0x3F, at + 1
                state = np.int64(moves[np.uint64(state + classes[np.uint64(code)])])
                if state >= first_final:
                    # The common case, kept tight: small ASCII letters that change no state.
                    is_plain = moves[np.uint64(state + small)] == state
                    while is_plain and at < end and 97 <= data[np.uint64(at)] <= 122:
                        running = (running * 257 + np.int64(data[np.uint64(at)])) & HASH_MASK
                        at += 1
                    stop, key = at, running
                    if at < end and data[np.uint64(at)] == 32 and is_spaced:
                        break
                elif state <= GAP:
                    break
            if stop == start:
                continue
            length = stop - start
            at, state = stop, np.int64(START)
            if at < end and data[np.uint64(at)] == 32 and is_spaced:
                at, state = at + 1, np.int64(GAP)
            slot = ((key ^ key >> 25) & 0x7FFFFFFF) * 0x9E3779B1 >> 24
            while True:
                slot = (slot + 1) & (len(table) - 1)
                form = np.uint64(table[np.uint64(slot)])
                if not form:
                    if distinct == len(forms):
                        return 0
                    form, table[slot] = np.uint64(distinct), distinct
                    forms[form, 0], forms[form, 1], forms[form, 2] = key, length, used
                    for place in range(length):
                        spelt[used + place] = data[start + place]
                    distinct, used = distinct + 1, used + length + 1
                if forms[form, 0] == key and forms[form, 1] == length:
                    same = length if length <= EXACT_BYTES else 0
                    while same < length and spelt[forms[form, 2] + same] == data[start + same]:
                        same += 1
                    if same == length:
                        break
            codes[np.uint64(count)], starts[np.uint64(count)] = form, start
            count += 1
        codes[count], starts[count] = 0, end
        count += edges
        offsets[text + 1] = count
    return int(distinct)
