"""The usual English readings of numbers, the commonest first. CLDR's rules give the words."""

import re

from textcomp.text.verbalisation.numbers import LONGEST_CARDINAL, YEARS, number_in_words

LONGEST_UNGROUPED = 6  # digits; without commas, a longer one is likelier a code than an amount
_FRACTIONS = {2: ("half", "halves"), 4: ("quarter", "quarters")}


def cardinal(value: int) -> str:
    """A number in words: three digits at a time, since those recur and the rules are slow."""
    for scale in (10**9, 10**6, 10**3):
        if scale < value < 1000 * scale:
            times, rest = divmod(value, scale)
            name = number_in_words(scale, "en").removeprefix("one ")
            return f"{cardinal(times)} {name}" + (f" {cardinal(rest)}" if rest else "")
    return number_in_words(value, "en")


def ordinal(value: int) -> str:
    return number_in_words(value, "en", "ordinal")


def digits(written: str) -> str:
    return " ".join(cardinal(int(digit)) for digit in written)


def amount(written: str) -> str:
    """A quantity such as 1,250.5, which has one reading."""
    whole, _, decimals = written.replace(",", "").partition(".")
    is_code = len(whole) > LONGEST_CARDINAL or (len(whole) > 1 and int(whole[0]) == 0)
    said = digits(whole) if is_code or not whole else cardinal(int(whole))
    return f"{said} point {digits(decimals)}".strip() if decimals else said


def number(written: str) -> list[str]:
    """A number that stands alone may be a quantity, a year, a room or a code."""
    plain = amount(written)
    if not re.fullmatch(r"[1-9]\d{2,}", written) or len(written) > LONGEST_CARDINAL:
        return [plain]
    value = int(written)
    hundreds, rest = divmod(value, 100)
    if value in YEARS or (not rest and hundreds < 100):
        return [number_in_words(value, "en", "year"), plain]
    one_by_one = [digits(written), digits(written).replace("zero", "oh")]
    if len(written) > LONGEST_UNGROUPED:
        return [*one_by_one, plain] if rest else [plain, *one_by_one]
    if hundreds >= 100:
        return [plain, *one_by_one] if rest else [plain]
    with_and = f"{cardinal(value - rest)} and {cardinal(rest)}"
    return [plain, f"{cardinal(hundreds)} {two_digits(rest)}", *one_by_one, with_and]


def two_digits(value: int) -> str:
    """The minutes of a time, or the end of a room number."""
    return "oh " * (value < 10) + cardinal(value)


def plural(words: str) -> str:
    return re.sub("y$", "ie", words).replace("six", "sixe", words.endswith("six")) + "s"


def fraction(above: int, below: int) -> str:
    names = _FRACTIONS.get(below) or (ordinal(below), plural(ordinal(below)))
    return f"{cardinal(above)} {names[above != 1]}"
