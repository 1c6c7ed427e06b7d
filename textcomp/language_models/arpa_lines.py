"""Parses the lines of an ARPA file's sections, with no Python loop per line."""

from functools import partial

import numpy as np

from textcomp.kernels.hashing import SEED, stirred
from textcomp.kernels.jit import compiled, inlined
from textcomp.reading.inputs import Input

NEWLINE, PLUS, MINUS, POINT, ZERO, E, LETTER_I = b"\n+-.0ei"
SPACE, TAB, RETURN = b" \t\r"
LOWER_CASE = 32  # the bit

Stretch = tuple[int, int, bytes]  # whole lines of a section: its order, and the first line's number


class LineParser:
    """Numbers the words as the unigrams list them, and knows them later by a 64-bit hash."""

    def __init__(self, source: Input, most_words: int) -> None:
        self._source = source
        self._table = np.zeros((4 << most_words.bit_length(), 2), np.uint64)  # hash and number
        self._room = np.array([0, most_words])  # words so far, and at most
        self.words: list[str] = []

    def parse(self, stretch: Stretch) -> tuple[np.ndarray, np.ndarray]:
        """N-grams as columns of word numbers, and their log probabilities over back-off weights.

        Above the first order, threads may call this at once.
        """
        order, first, text = stretch
        lines = int(np.count_nonzero((data := np.frombuffer(text, np.uint8)) == NEWLINE))
        words, numbers = np.empty((order, lines), np.int32), np.zeros((2, lines), np.float32)
        rows, line = _parse(data, self._table, self._room, words, numbers, work=2 * len(text))
        if line < lines:
            cause = (
                f"expected a log probability, {order} of the model's words and perhaps a back-off"
            )
            raise self._source.error(f"{cause} weight. Mend the line.", first + line)
        if order == 1:
            self.words += [row[1].decode() for row in map(bytes.split, text.split(b"\n")) if row]
        return words[:, :rows], numbers[:, :rows]


@inlined
def _is_blank(byte: int) -> bool:
    return (byte == SPACE) | (byte == TAB) | (byte == RETURN)


@inlined
def _next_field(data: np.ndarray, at: int) -> int:
    while _is_blank(data[np.uint64(at)]):
        at += 1
    return at


@inlined
def _digits(data: np.ndarray, at: int, value: float) -> tuple[float, int]:
    while ZERO <= data[np.uint64(at)] < ZERO + 10:
        value, at = value * 10 + (np.int64(data[np.uint64(at)]) - ZERO), at + 1
    return value, at


@inlined
def _number(data: np.ndarray, at: int) -> tuple[float, int]:
    """A decimal, -inf or else NaN, and where it ends."""
    sign = -1.0 if data[at] == MINUS else 1.0
    start = at + (data[at] == MINUS or data[at] == PLUS)
    value, at = _digits(data, start, 0.0)
    exponent = 0
    if data[at] == POINT:
        value, end = _digits(data, at + 1, value)
        exponent, at = at + 1 - end, end
    if at > start and data[at] | LOWER_CASE == E:
        is_negative = data[at + 1] == MINUS
        power, at = _digits(data, at + 1 + (is_negative or data[at + 1] == PLUS), 0.0)
        exponent += int(min(power, 99)) * (-1 if is_negative else 1)
    if at == start and sign < 0 and data[at] | LOWER_CASE == LETTER_I:
        while data[at] > SPACE:
            at += 1
        return -np.inf, at
    return (sign * value / 10.0**-exponent if at > start and data[at] <= SPACE else np.nan), at


@partial(compiled, allocates=False)
def _parse(
    data: np.ndarray, table: np.ndarray, room: np.ndarray, words: np.ndarray, numbers: np.ndarray
) -> tuple[int, int]:
    """Return how many n-grams were read, and how many lines, which stop at a bad one."""
    at = row = line = 0
    mask = np.uint64(len(table) - 1)
    while at < len(data):
        at = _next_field(data, at)
        if data[at] != NEWLINE:
            numbers[0, row], at = _number(data, at)
            for position in range(len(words)):
                at = start = _next_field(data, at)
                key = np.uint64(SEED)
                while data[np.uint64(at)] != NEWLINE and not _is_blank(data[np.uint64(at)]):
                    key, at = stirred(key, np.uint64(data[np.uint64(at)])), at + 1
                slot = key & mask
                while table[slot, 0] and table[slot, 0] != key:
                    slot = (slot + np.uint64(1)) & mask
                if len(words) == 1 and room[0] < room[1]:
                    if not table[slot, 0]:
                        table[slot, 0], table[slot, 1] = key, room[0]
                    room[0] += 1
                if at == start or (len(words) > 1 and not table[slot, 0]):
                    return row, line
                words[position, row] = table[slot, 1]
            at = _next_field(data, at)
            if data[at] != NEWLINE:
                numbers[1, row], at = _number(data, at)
                at = _next_field(data, at)
            if data[at] != NEWLINE or not numbers[0, row] + numbers[1, row] < np.inf:
                return row, line
            row += 1
        at, line = at + 1, line + 1
    return row, line
