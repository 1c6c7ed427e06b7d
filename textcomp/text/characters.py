"""Sorts characters into the few classes that splitting needs."""

import re
import unicodedata

import numpy as np

# Code compares classes by order: breaks, what words are made of, other signs, sentence ends.
EDGE, NEWLINE, SPACE, THIN_SPACE, JOINER = range(5)
LOWER, CAPITAL, CASELESS, HEBREW, DIGIT, COMBINING, UNSPACED = range(5, 12)
SYMBOL, CONNECTOR, PAUSE, SEPARATOR, SLASH, HYPHEN, DASH, PLUS = range(12, 20)
LESS, GREATER, LEFT_SQUARE, LEFT_CURLY = range(20, 24)
APOSTROPHE, DOUBLE_QUOTE, UNDERSCORE, QUOTE = range(24, 28)  # these open as well as close
CLOSER, RIGHT_SQUARE, RIGHT_CURLY = range(28, 31)
PERIOD, WIDE_PERIOD, ELLIPSIS, STOP, WIDE_STOP = range(31, 36)
CLASSES = 36

APOSTROPHES = "'’ʼ´`‘′＇"
THIN_SPACES = "\u00a0\u2009\u202f"  # between the thousands of a number
# These stand inside a word but are no part of its spelling: the soft hyphen, the word joiner,
# variation selectors, and the Armenian marks of emphasis, exclamation, question and abbreviation.
UNSPELT = "\u00ad\u2060\ufe0e\ufe0f\u055b\u055c\u055e\u055f"
# Thai, Lao, Myanmar, Khmer, kana and Han are written without spaces.
UNSPACED_SCRIPTS = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u31f0-\u31ff"
    "\u3400-\u9fff\uf900-\ufaff\uff66-\uff9d\U00020000-\U0003ffff]"
)
_MEMBERS = {
    NEWLINE: "\n\x85\u2028\u2029",
    THIN_SPACE: THIN_SPACES,
    JOINER: "\u200c\u200d" + UNSPELT,
    HEBREW: "".join(map(chr, range(0x5D0, 0x5EB))),
    COMBINING: "\uff9e\uff9f",
    CONNECTOR: "·׳״",
    PAUSE: ";、，",
    SEPARATOR: ",:٫٬",
    SLASH: "/",
    HYPHEN: "-",
    PLUS: "+",
    LESS: "<",
    GREATER: ">",
    LEFT_SQUARE: "[",
    LEFT_CURLY: "{",
    RIGHT_SQUARE: "]",
    RIGHT_CURLY: "}",
    APOSTROPHE: APOSTROPHES,
    DOUBLE_QUOTE: '"',
    UNDERSCORE: "_",
    QUOTE: "*",
    PERIOD: ".",
    WIDE_PERIOD: "．",
    ELLIPSIS: "…",
    STOP: "!?‼⁇⁈⁉\u037e",
    WIDE_STOP: "。！？｡।॥؟۔։።፧။។།",
}
_SPECIAL = {character: kind for kind, members in _MEMBERS.items() for character in members}
_BY_CATEGORY = {"Lu": CAPITAL, "Lt": CAPITAL, "Ll": LOWER, "Cn": SYMBOL, "Co": SYMBOL}
_BY_CATEGORY |= {"Pi": QUOTE, "Pe": CLOSER, "Pf": CLOSER, "Pd": DASH}
_BY_MAJOR = {"L": CASELESS, "N": DIGIT, "M": COMBINING, "Z": SPACE, "C": SPACE}
_GEORGIAN = range(0x10D0, 0x1100)  # lower case to Unicode, but no sentence starts with a capital

_classes = np.zeros(0x110000, np.uint8)


def classes_for(data: np.ndarray) -> np.ndarray:
    """The class of each code point, filled in for the blocks that some UTF-8 bytes use."""
    _fill(0, 128)
    leads = np.flatnonzero(data >= 0xC0)
    prefixes = np.bincount(data[leads].astype(np.intp) << 8 | data[leads + 1])
    for prefix in np.flatnonzero(prefixes).tolist():
        more = (prefix >= 0xE000) + (prefix >= 0xF000)
        _fill(ord((prefix.to_bytes(2) + b"\x80" * more).decode()), 64**more)
    return _classes


def _fill(first: int, count: int) -> None:
    if not _classes[first + count - 1]:
        _classes[first : first + count] = [_classify(chr(first + n)) for n in range(count)]


def _classify(character: str) -> int:
    if character in _SPECIAL:
        return _SPECIAL[character]
    category = unicodedata.category(character)
    if category[0] == "L" and UNSPACED_SCRIPTS.match(character):
        return UNSPACED
    if category == "Ll" and ord(character) in _GEORGIAN:
        return CASELESS
    return _BY_CATEGORY.get(category) or _BY_MAJOR.get(category[0], SYMBOL)
