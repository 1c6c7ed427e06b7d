"""Finds the punctuation that ends sentences, for all of a batch at once."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from textcomp.text import abbreviations as words
from textcomp.text import characters as c
from textcomp.text.scan import Scan

OWN_STOPS = {"el": ";", "hy": ":"}
END_MARK = "</s>"
QUOTATIVES = ("と", "っ", "の", "を", "が", "は", "に")  # a Japanese sentence goes on after these
LOOK_AHEAD = 5  # tokens in which the next word is sought
LETTER_BYTES = 2
SHORT_WORD = 4  # letters: so short a word before a period and lower case is an abbreviation
CASED_SHARE = 0.3  # of sentence starts with a capital, from which lower case starts none
ORDINAL = re.compile(r"\d{1,3}|\d{1,2}\.\d{1,2}|[IVX]{2,5}")

# What a word says about a period after it.
PLAIN, SHORT, NUMBER, BEFORE_NUMBER, YEAR, CLOSING, ABBREVIATION, TITLE = range(8)


@dataclass(frozen=True)
class Stops:
    """Where sentences end: the last token of each, closing quotes included."""

    last: np.ndarray
    is_period: np.ndarray  # as against a question or exclamation mark
    following: np.ndarray  # the class of the next word


def is_word(classes: np.ndarray) -> np.ndarray:
    return (classes >= c.LOWER) & (classes <= c.UNSPACED)


def next_words(scan: Scan, tokens: np.ndarray) -> np.ndarray:
    """The first word from each of these tokens on, if one is near; or else some other token."""
    found, sought = tokens.copy(), np.arange(len(tokens))
    for _ in range(LOOK_AHEAD):
        classes = scan.classes[found[sought]]
        sought = sought[~is_word(classes) & (classes != c.EDGE)]
        found[sought] += 1
    return found


def mark_own_stops(scan: Scan, language: str) -> None:
    """Class as stops the tokens that are such only here. Call it before `scan.classes` is used."""
    forms = scan.words.tokens.values
    for code in np.flatnonzero(scan.form_classes >= c.SYMBOL).tolist():
        if forms[code].lower() in (END_MARK, OWN_STOPS.get(language)):
            scan.form_classes[code] = c.WIDE_STOP


def find_stops(scan: Scan, language: str) -> Stops:
    first, final, last = _runs(scan)
    stop, after = scan.classes[final], scan.classes[last + 1]
    word = next_words(scan, last + 1)
    following = scan.classes[word]
    touches = scan.touch_next(last) & (after > c.NEWLINE)
    is_lower, is_quoted = following == c.LOWER, last > final
    is_cased = _is_cased(scan, word)

    is_end = ~is_lower | (stop == c.WIDE_STOP) | (stop == c.WIDE_PERIOD)
    # Other languages go on after a question without quotes: Pourquoi ? dit-il.
    may_go_on = is_cased & ((language != "en") | np.isin(after, (c.HYPHEN, c.DASH)))
    is_end |= (stop == c.STOP) & ~may_go_on & ~is_quoted
    periods = np.flatnonzero((stop == c.PERIOD) & (first == final))
    is_end[periods] = _period_ends(scan, first[periods], word[periods], is_cased[periods], language)

    is_end &= ~(is_quoted & is_lower & is_cased)
    # Within an address or a file name, and before a comma, nothing ends.
    may_touch = np.isin(after, (c.HYPHEN, c.DASH, c.LEFT_SQUARE, c.LESS, c.UNSPACED))
    is_end &= ~touches | may_touch | (stop == c.WIDE_STOP) | (stop == c.WIDE_PERIOD)
    is_end &= ~(touches & ((stop == c.ELLIPSIS) | (after == c.PAUSE)))
    quoted = np.flatnonzero(is_quoted & touches & (after == c.UNSPACED))
    is_end[quoted] &= ~_ask(scan, last[quoted] + 1, QUOTATIVES.__contains__).astype(bool)
    return Stops(last[is_end], stop[is_end] != c.STOP, following[is_end])


def _runs(scan: Scan) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Runs of stops and closing signs: the first stop of each, its last stop and its last sign."""
    signs = np.flatnonzero(scan.classes >= c.APOSTROPHE)
    classes = scan.classes[signs]
    touches = scan.touch_next(signs)
    opens = (touches & is_word(scan.classes[signs + 1]))[1:]
    goes_on = np.where(classes[1:] < c.CLOSER, touches[:-1] & ~opens, touches[:-1] | ~opens)
    is_last = np.append(~goes_on | (np.diff(signs) > 1), True)[: len(signs)]
    stops = np.flatnonzero(classes >= c.PERIOD)
    run = (np.cumsum(is_last) - is_last)[stops]
    first, final = np.diff(run, prepend=-1) > 0, np.diff(run, append=len(signs)) > 0
    return signs[stops[first]], signs[stops[final]], signs[is_last][run[first]]


def _is_cased(scan: Scan, word: np.ndarray) -> np.ndarray:
    """For the word after each stop, whether its text starts sentences with capitals."""
    offsets = scan.words.offsets
    text = np.searchsorted(offsets, word, "right") - 1
    opening = scan.classes[next_words(scan, offsets[text])]
    capitals, lowers = (
        np.bincount(text, scan.classes[word] == case)[text] + (opening == case)
        for case in (c.CAPITAL, c.LOWER)
    )
    return capitals > CASED_SHARE * (capitals + lowers)


def _period_ends(
    scan: Scan, periods: np.ndarray, word: np.ndarray, is_cased: np.ndarray, language: str
) -> np.ndarray:
    """Whether each lone period ends a sentence, given the next word."""
    kind, following = _kinds_before(scan, periods, language), scan.classes[word]
    is_capital, is_lower = following == c.CAPITAL, following == c.LOWER
    before = scan.classes[np.maximum(periods - 2, -1)]
    is_suffix = np.isin(before, (c.HYPHEN, c.SYMBOL)) & scan.touch_next(np.maximum(periods - 2, 0))
    kind[(kind == ABBREVIATION) & is_suffix] = CLOSING  # 2 °C. or 1970-х.
    kind[(kind == YEAR) & (before == c.DIGIT)] = CLOSING
    kind[(kind == NUMBER) & (before <= c.NEWLINE)] = ABBREVIATION  # an item of a list
    if language in words.CAPITAL_ORDINALS:
        kind[kind == NUMBER] = ABBREVIATION
    is_end = np.select(
        [kind == PLAIN, kind <= NUMBER, kind == BEFORE_NUMBER, kind == CLOSING],
        [True, ~(is_lower & is_cased), following != c.DIGIT, is_capital],
        False,
    )
    doubtful = np.flatnonzero(((kind == ABBREVIATION) | (kind == YEAR)) & is_capital)
    starters = words.starters(language)
    starts = _ask(scan, word[doubtful], lambda form: form.lower().replace("’", "'") in starters)
    is_initial = scan.classes[word[doubtful] + 1] == c.PERIOD
    is_end[doubtful] = (starts > 0) & ~is_initial & (before[doubtful] > c.NEWLINE)
    return is_end | (following == c.EDGE)


def _kinds_before(scan: Scan, periods: np.ndarray, language: str) -> np.ndarray:
    """What the word before each period is. One with inner periods, as `e.g`, is whole."""
    kind = _ask(scan, periods - 1, lambda form: _kind_of(form, language))
    kind[~scan.touch_next(periods - 1)] = PLAIN
    dotted = np.flatnonzero((np.diff(periods, prepend=-3) == 2) & (periods > 2))
    inner = periods[dotted] - 2
    is_spaced_out = (scan.lengths(inner - 1) <= LETTER_BYTES) & (scan.classes[inner + 1] == c.LOWER)
    is_spaced_out &= scan.lengths(inner + 1) <= LETTER_BYTES * (language != "en")
    dotted = dotted[(scan.touch_next(inner) | is_spaced_out) & is_word(scan.classes[inner + 1])]
    forms, codes = scan.words.tokens.values, scan.words.tokens.codes
    pairs = zip(*(codes[periods[dotted] - back].tolist() for back in (3, 1)), strict=True)
    kind[dotted] = [_kind_of(f"{forms[head]}.{forms[tail]}", language) for head, tail in pairs]
    return kind


@functools.lru_cache(100_000)
def _kind_of(form: str, language: str) -> int:
    word = form.lower()
    if not word[:1].isalpha():
        return NUMBER if ORDINAL.fullmatch(form) else PLAIN
    if word in words.TITLES and not (len(word) == 2 and form.isupper() and word != "mr"):
        return TITLE
    if word in words.CLOSING or (language == "en" and word in words.ENGLISH_CLOSING):
        return CLOSING
    if "." in word:
        return ABBREVIATION if len(word.partition(".")[2]) <= 2 and len(word) <= 6 else PLAIN
    if language == "en":
        if word in words.BEFORE_NUMBERS and form != "P":
            return BEFORE_NUMBER
        is_initial = len(form) == 1 and form != "I" and (form.isupper() or form == "v")
        return ABBREVIATION if is_initial or words.is_abbreviation(form, language) else PLAIN
    if form in words.YEARS:
        return YEAR
    is_letter = len(form) == 1 and word != form.upper() and form not in words.LETTER_WORDS
    if is_letter or words.is_abbreviation(form, language):
        return ABBREVIATION
    if word in words.FOREIGN_BEFORE_NUMBERS:
        return BEFORE_NUMBER
    return NUMBER if ORDINAL.fullmatch(form) else SHORT if len(form) <= SHORT_WORD else PLAIN


def _ask(scan: Scan, tokens: np.ndarray, question: Callable[[str], int]) -> np.ndarray:
    """The answer for each of these tokens. Each distinct one is asked about once."""
    forms, codes = scan.words.tokens.values, scan.words.tokens.codes[tokens]
    answers = np.zeros(len(forms), np.uint8)
    answers[codes] = 1
    asked = np.flatnonzero(answers)
    answers[asked] = [question(forms[code]) for code in asked.tolist()]
    return answers[codes]
