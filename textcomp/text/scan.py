"""Scans UTF-8 bytes into sentences and tokens, with no Python loop per token."""

from collections.abc import Sequence

import numpy as np

from textcomp.kernels.jit import compiled, inlined
from textcomp.ragged import Coded, Texts, Words
from textcomp.records import Layout
from textcomp.text.characters import (
    APOSTROPHE,
    CAPITAL,
    CLOSER,
    DASH,
    DIGIT,
    JOINER,
    LETTER,
    MARK,
    NEWLINE,
    PERIOD,
    SPACE,
    STOP,
    UNSPACED,
    classes_for,
)

UNDECIDED, PROSE, LINES, DOUBLE_SPACED = range(4)
LAYOUTS: list[Layout | None] = [None, "prose", "lines", "double-spaced"]
LAYOUT_SAMPLE = 32_000  # bytes from which a text's layout is judged
EXACT_BYTES = 6  # a token this short is its own hash
HASH_MASK = (1 << 54) - 1

# A period after one of these ends nothing. After the second kind it ends a sentence only
# before a capital.
TITLES = "mr mrs ms messrs dr prof st mt rev hon gen col capt lt sgt gov sen mme mlle vs cf viz"
SHORT_FORMS = "etc no nos vol vols pp fig figs ch art sec inc ltd co corp jr sr esq approx dept"
MONTHS = "jan feb apr aug sept oct nov dec"


def _keys(words: str) -> np.ndarray:
    return np.array([int.from_bytes(word.encode()) for word in words.split()], np.int64)


_TITLES, _SHORT_FORMS = _keys(TITLES), _keys(f"{SHORT_FORMS} {MONTHS}")
_NUMBER_SIGN = int.from_bytes(b"no")


def split_sentences(
    texts: Texts, layouts: Sequence[Layout | None]
) -> tuple[Texts, np.ndarray, np.ndarray]:
    """The sentences as written, on one line each; how many each text has; and each layout."""
    size = len(texts.values)
    modes = np.array([LAYOUTS.index(layout) for layout in layouts], np.int64)
    data, ends = np.empty(size, np.uint8), np.empty(size + 1, np.int64)
    counts = np.zeros(len(texts), np.int64)
    tables = (classes_for(texts.values), _TITLES, _SHORT_FORMS)
    _sentences(
        _frozen(texts.values), texts.offsets, modes, tables, data, ends, counts, work=3 * size
    )
    offsets = ends[: counts.sum() + 1].copy()
    return Texts(data[: offsets[-1]], offsets), counts, modes


def split_words(sentences: Texts) -> Words:
    """Runs of letters, marks and digits with inner apostrophes; other characters stand alone."""
    data, size = _frozen(sentences.values), len(sentences.values)
    classes = classes_for(data)
    codes, offsets = np.empty(size, np.int32), np.zeros(len(sentences) + 1, np.int64)
    slots, used = 1 << min(size.bit_length() + 1, max(17, size.bit_length() - 4)), -1
    while used < 0:
        table, forms = np.full(slots, -1, np.int32), np.empty((slots // 2, 3), np.int64)
        spelt = np.empty(2 * size, np.uint8)
        used = _tokens(
            data, sentences.offsets, classes, table, forms, spelt, codes, offsets, work=4 * size
        )
        slots *= 8
    values = spelt[:used].tobytes().decode().split("\n")[:-1]
    return Words(Coded(values, codes[: offsets[-1]]), offsets)


def _frozen(data: np.ndarray) -> np.ndarray:
    """A read-only view, so that numba compiles each kernel for one array type only."""
    view = data.view()
    view.flags.writeable = False
    return view


@inlined
def _character(data: np.ndarray, at: int, end: int, classes: np.ndarray) -> tuple[int, int]:
    """The class of the character at a byte, and where the next one starts."""
    if at >= end:
        return NEWLINE, at
    code = int(data[np.uint64(at)]) + 0
    if code < 0x80:
        return int(classes[np.uint64(code)]) + 0, at + 1
    width = 2 if code < 0xE0 else 3 if code < 0xF0 else 4
    code &= 0xFF >> (width + 1)
    for following in range(at + 1, at + width):
        code = code << 6 | int(data[following]) & 0x3F
    return int(classes[code]) + 0, at + width


@inlined
def _next_letter(data: np.ndarray, at: int, end: int, classes: np.ndarray) -> int:
    """The class of the first letter or digit nearby."""
    for _ in range(6):
        kind, at = _character(data, at, end, classes)
        if LETTER <= kind <= UNSPACED:
            break
    return kind


@inlined
def _is_abbreviation(data: np.ndarray, start: int, at: int, following: int, tables: tuple) -> bool:
    """Whether the period at `at` belongs to the word before it."""
    classes, titles, short_forms = tables
    first, key = at, 0
    while first > start and at - first < 7 and 97 <= data[first - 1] | 32 <= 122:
        first -= 1
        key |= (int(data[first]) | 32) << 8 * (at - first - 1)
    before = int(data[first - 1]) + 0 if first > start else 32
    if first == at or before > 127 or before == 39 or classes[before] == DIGIT:
        return False
    if at - first == 1:
        if before == 46:  # only a.m. and p.m. often end a sentence
            return key != 109 or following != CAPITAL
        return data[first] < 91 and data[first] != 73 and following == CAPITAL
    if key == _NUMBER_SIGN:
        return following == DIGIT
    for title in titles:
        if key == title:
            return True
    for short_form in short_forms:
        if key == short_form:
            return following != CAPITAL
    return False


@inlined
def _sentence_end(data: np.ndarray, start: int, at: int, end: int, tables: tuple) -> int:
    """Where the marks from `at` end, closing quotes included; negative if the sentence goes on."""
    classes = tables[0]
    kind, after = _character(data, at, end, classes)
    is_stop, is_wide, place = False, after > at + 1 and data[at] == 0xEF, at
    while kind == PERIOD or kind == STOP or kind == CLOSER or kind == APOSTROPHE:
        is_stop = is_stop or kind == STOP
        place = after
        kind, after = _character(data, place, end, classes)
    if is_stop:
        is_ascii = data[at] < 128 and data[place - 1] < 128
        return -place if is_ascii and LETTER <= kind <= DIGIT else place
    if is_wide:
        return -place if kind == DIGIT else place
    if kind != SPACE and kind != NEWLINE and kind != DASH:
        return -place
    following = _next_letter(data, place, end, classes)
    if data[at] != 46 or (place > at + 1 and data[at + 1] == 46):  # an ellipsis
        return -place if following == LETTER else place
    return -place if _is_abbreviation(data, start, at, following, tables) else place


@inlined
def _judge_layout(data: np.ndarray, start: int, end: int, tables: tuple) -> int:
    """Prose if sentences end in mid-line, or run over line ends, or lines fill a fixed width."""
    classes = tables[0]
    lines = inner = closed = stacked = runs_on = lower_on = capital_starts = leaps_on = 0
    width = widths = squares = 0
    at, is_closed = start, False
    stop = min(end, start + LAYOUT_SAMPLE)
    while at <= stop:
        kind, after = _character(data, at, end, classes)
        if kind == NEWLINE or at == stop:
            if width:
                lines += 1
                closed += is_closed
                if _character(data, after, end, classes)[0] != NEWLINE:
                    stacked += is_closed
                    if not is_closed:
                        runs_on += 1
                        lower_on += _next_letter(data, after, end, classes) == LETTER
                        widths, squares = widths + width, squares + width * width
                elif not is_closed and width > 45:
                    leaps_on += _next_letter(data, after, end, classes) == LETTER
            width, is_closed, after = 0, False, max(after, at + 1)
        elif kind == PERIOD or kind == STOP:
            after = _sentence_end(data, start, at, end, tables)
            is_closed, after, width = after > 0, abs(after), width + 1
        elif kind != SPACE or width:
            if LETTER <= kind <= UNSPACED and (is_closed or not width):
                inner += is_closed
                capital_starts += kind == CAPITAL
                is_closed = False
            width += 1
        at = after
    if runs_on + stacked <= 1 and leaps_on >= max(8, 0.5 * lines) and inner >= 0.05 * lines:
        return DOUBLE_SPACED  # wrapped prose with a blank line after every line
    ends = inner + closed
    is_even = runs_on * squares < 1.03 * widths * widths and widths > 45 * runs_on
    if lines <= 1 or inner >= 0.15 * lines + 0.5 or (ends > 0 and runs_on >= 8 and is_even):
        return PROSE
    if 2 * lower_on > runs_on and capital_starts >= 0.7 * ends and ends >= 0.15 * lines:
        return PROSE
    return PROSE if stacked == 0 and ends >= 0.25 * lines and ends > 0 else LINES


@compiled
def _sentences(
    data: np.ndarray,
    offsets: np.ndarray,
    modes: np.ndarray,
    tables: tuple,
    out: np.ndarray,
    ends: np.ndarray,
    counts: np.ndarray,
) -> None:
    classes = tables[0]
    ends[0] = used = found = 0
    for text in range(len(modes)):
        start, end = int(offsets[text]), int(offsets[text + 1])
        if modes[text] == UNDECIDED:
            modes[text] = _judge_layout(data, start, end, tables)
        is_prose = modes[text] != LINES
        at, found_before = start, found
        while at < end:
            byte = data[np.uint64(at)]
            # The common case, kept tight: letters, and single spaces between words.
            if 64 < byte < 123 or (byte == 32 and used > ends[found]):
                out[np.uint64(used)] = byte
                used, at = used + 1, at + 1
                continue
            kind, after = _character(data, at, end, classes)
            is_end = False
            if kind == NEWLINE:
                breaks, following = 0, after
                while kind <= NEWLINE and after < end:
                    breaks, after = breaks + (kind == NEWLINE), following
                    kind, following = _character(data, after, end, classes)
                is_end = not is_prose or breaks > 1 + (modes[text] == DOUBLE_SPACED)
                while used > ends[found] and out[used - 1] <= 32:
                    used -= 1
                if used > ends[found] and not is_end:
                    out[used] = 32
                    used += 1
            elif kind != SPACE or used > ends[found]:
                if is_prose and (kind == PERIOD or kind == STOP):
                    after = _sentence_end(data, start, at, end, tables)
                    is_end, after = after > 0, abs(after)
                for place in range(at, after):
                    out[used] = data[place]
                    used += 1
            at = after
            if is_end and used > ends[found]:
                found += 1
                ends[found] = used
        while used > ends[found] and out[used - 1] <= 32:
            used -= 1
        if used > ends[found]:
            found += 1
            ends[found] = used
        counts[text] = found - found_before


@inlined
def _token_end(data: np.ndarray, kind: int, at: int, end: int, classes: np.ndarray) -> int:
    """Where a token ends, given the class of its first character and where its second starts."""
    is_word = LETTER <= kind <= MARK
    while is_word or kind == UNSPACED:
        following, after = _character(data, at, end, classes)
        if is_word and (following == APOSTROPHE or following == JOINER):
            following, after = _character(data, after, end, classes)
        if following != MARK and not (is_word and LETTER <= following <= DIGIT):
            break
        at = after
    return at


@compiled
def _tokens(
    data: np.ndarray,
    sentences: np.ndarray,
    classes: np.ndarray,
    table: np.ndarray,
    forms: np.ndarray,
    spelt: np.ndarray,
    codes: np.ndarray,
    offsets: np.ndarray,
) -> int:
    """Number the tokens, and spell each new one on a line of `spelt`; -1 if `table` is too small.

    A row of `forms` is a token's hash, its length and its place in `spelt`.
    """
    count = distinct = used = 0
    mask = len(table) - 1
    for sentence in range(len(sentences) - 1):
        at, end = int(sentences[sentence]), int(sentences[sentence + 1])
        while at < end:
            start = at
            kind, at = _character(data, at, end, classes)
            if kind <= JOINER:
                continue
            key = int(data[np.uint64(start)]) + 0
            hashed = start + 1
            while hashed < end and hashed == at and kind <= DIGIT:
                byte = int(data[np.uint64(at)]) + 0
                if not 97 <= byte <= 122:
                    break
                key = (key * 257 + byte) & HASH_MASK
                hashed = at = at + 1
            if at < end and data[np.uint64(at)] != 32:
                at = _token_end(data, kind, at, end, classes)
            for place in range(hashed, at):
                key = (key * 257 + int(data[place])) & HASH_MASK
            length = at - start
            slot = ((key ^ key >> 25) & 0x7FFFFFFF) * 0x9E3779B1 >> 24 & mask
            code = int(table[np.uint64(slot)])
            while code >= 0:
                if forms[code, 0] == key and forms[code, 1] == length:
                    same = length if length <= EXACT_BYTES else 0
                    while same < length and spelt[forms[code, 2] + same] == data[start + same]:
                        same += 1
                    if same == length:
                        break
                slot = (slot + 1) & mask
                code = int(table[slot])
            if code < 0:
                if distinct == len(forms):
                    return -1
                table[slot] = code = distinct
                forms[code, 0], forms[code, 1], forms[code, 2] = key, length, used
                for place in range(length):
                    spelt[used + place] = data[start + place]
                spelt[used + length] = 10
                distinct, used = distinct + 1, used + length + 1
            codes[np.uint64(count)] = code
            count += 1
        offsets[sentence + 1] = count
    return used
