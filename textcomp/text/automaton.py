"""What a token is, as a finite automaton over character classes. The longest match wins.

sql/macros/2_phrases.sql finds a typed phrase among these words.
"""

import functools
from collections.abc import Iterable

import numpy as np

from textcomp.text import characters as c

START, GAP = c.CLASSES, 2 * c.CLASSES  # the states from which a token starts
LETTERS = (c.LOWER, c.CAPITAL, c.CASELESS, c.HEBREW)
NAME_PARTS = (*LETTERS, c.COMBINING, c.DIGIT, c.UNDERSCORE, c.HYPHEN)
Moves = dict[int, str]


def _to(state: str, classes: Iterable[int]) -> Moves:
    return dict.fromkeys(classes, state)


def _rules() -> tuple[dict[str, Moves], dict[str, Moves]]:
    """The moves from each state within a token, and from each state at which one may end."""
    word = _to("word", (*LETTERS, c.COMBINING)) | {c.HEBREW: "hebrew", c.DIGIT: "number"}
    onward = word | _to("inner", (c.APOSTROPHE, c.CONNECTOR)) | {c.JOINER: "word"}
    separators = _to("separator", (c.PERIOD, c.WIDE_PERIOD, c.SEPARATOR, c.SLASH))
    sign = {c.JOINER: "sign"}
    first = (
        _to("sign", range(c.CLASSES))
        | _to("gap", (c.SPACE, c.THIN_SPACE, c.JOINER))
        | word
        | {c.NEWLINE: "end", c.UNSPACED: "character"}
        | {c.LESS: "<", c.LEFT_SQUARE: "[", c.LEFT_CURLY: "{", c.PLUS: "+"}
    )
    within = {
        "stuck": {},
        "start": first,
        "gap": first | {c.PERIOD: "point"},
        "inner": word,
        "separator": {c.DIGIT: "number"},
        "gershayim": {c.HEBREW: "hebrew"},
        "thousands": {c.DIGIT: "hundreds"},
        "hundreds": {c.DIGIT: "separator"},
        # Marks, such as <s>, </s>, [noise], {breath} and ++um++.
        "</": _to("<name", LETTERS),
        "<name": _to("<name", NAME_PARTS) | {c.GREATER: "end"},
        "[n": _to("[name", NAME_PARTS),
        "[name": _to("[name", NAME_PARTS) | {c.RIGHT_SQUARE: "end"},
        "{n": _to("{name", NAME_PARTS),
        "{name": _to("{name", NAME_PARTS) | {c.RIGHT_CURLY: "end"},
        "++": _to("++name", LETTERS),
        "++name": _to("++name", NAME_PARTS) | {c.PLUS: "++name+"},
        "++name+": {c.PLUS: "end"},
    }
    final = {
        "word": onward,
        "hebrew": onward | {c.DOUBLE_QUOTE: "gershayim"},
        "number": onward | separators | {c.THIN_SPACE: "thousands"},
        "character": _to("character", (c.COMBINING, c.JOINER)),
        "point": sign | {c.DIGIT: "number"},
        "sign": sign,
        "<": sign | _to("<name", LETTERS) | {c.SLASH: "</"},
        "[": sign | _to("[n", LETTERS),
        "{": sign | _to("{n", LETTERS),
        "+": sign | {c.PLUS: "++"},
        "end": {},
    }
    return within, final


@functools.cache
def automaton() -> tuple[np.ndarray, int]:
    """The table of moves, and the first state at which a token may end.

    A state is the place of its row, so the next is `table[state + character class]`. The first
    rows are for being stuck, for the start of a token, and for its start after a gap.
    """
    within, final = _rules()
    places = {name: row * c.CLASSES for row, name in enumerate(within | final)}
    table = np.zeros(len(places) * c.CLASSES, np.uint16)
    for name, moves in (within | final).items():
        for kind, target in moves.items():
            table[places[name] + kind] = places[target]
    return table, len(within) * c.CLASSES


@functools.cache
def field_automaton(separators: str) -> tuple[np.ndarray, np.ndarray, int]:
    """Character classes and an automaton for the runs between separators, which have class 1."""
    classes, table = np.zeros(0x110000, np.uint8), np.zeros(4 * c.CLASSES, np.uint16)
    classes[[0, *map(ord, separators)]] = 1
    within = 3 * c.CLASSES
    table[[START, GAP, within]] = within
    table[[START + 1, GAP + 1]] = GAP
    return classes, table, within
