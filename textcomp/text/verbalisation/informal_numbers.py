"""The less usual ways to say an English figure, derived from the words of a usual one."""

import re
from collections.abc import Iterator
from itertools import pairwise

from textcomp.text.verbalisation.cache import remembered
from textcomp.text.verbalisation.english_numbers import cardinal

_DIGITS = "zero one two three four five six seven eight nine".split()  # noqa: SIM905
_DIGIT = f"(?:{'|'.join(_DIGITS)})"
_LEADING_DIGIT = f"(?:{'|'.join(_DIGITS[1:])})"
_SCALES = ("hundred", "thousand", "million", "billion", "trillion")
_BELOW_HUNDRED = re.compile(
    rf"{_DIGIT}|ten|eleven|twelve|\w+teen(th)?|\w+t(y|ieth)|first|second|third|\w+th"
)
_SAME = {
    "zero": ("oh", "o", "nought"),
    "oh": ("o",),
    "minus": ("negative",),
    "to": ("through",),
    "dollars": ("dollar",),  # a five-dollar bill
    "euros": ("euro",),
    "pounds": ("pound",),
    "cents": ("cent",),
    "kilogram": ("kilo",),
    "kilograms": ("kilos",),
}
_HOURS = [*_DIGITS[1:], "ten", "eleven", "twelve", "one"]
_CLOCK = {"fifteen": "quarter past {0}", "thirty": "half past {0}", "forty five": "quarter to {1}"}
_PARTS = {"five": "a half", "two five": "a quarter", "seven five": "three quarters"}


def informal_ways(way: str, is_time: bool = False) -> Iterator[str]:
    """Other ways to say a reading, such as `two and a half` for `two point five`."""
    if found := re.search(rf"\bpoint((?: {_DIGIT}\b)+)", way):
        before, digits, after = way[: found.start()], found[1].split(), way[found.end() :]
        if 1 < len(digits) < 4 and digits[0] != "zero":
            value = int("".join(str(_DIGITS.index(digit)) for digit in digits))
            for start in (before, "") if before == "zero " else (before,):
                yield f"{start}point {cardinal(value)}{after}"
        if before == "zero ":
            yield way.removeprefix(before)
        elif not before:
            yield f"zero {way}"
        if digits[-1] == "zero":
            short = re.sub("( zero)+$", "", found[0])
            yield f"{before}{short}{after}".replace(" point", "", short == "point")
        if (part := _PARTS.get(" ".join(digits))) and before not in ("", "zero "):
            yield f"{before}and {part}{after}"
    if found := re.match(rf"({_LEADING_DIGIT}) thousand ({_LEADING_DIGIT}) hundred\b", way):
        hundreds = 10 * _DIGITS.index(found[1]) + _DIGITS.index(found[2])
        yield f"{cardinal(hundreds)} hundred{way[found.end() :]}"
    pattern = rf"([\w ]+) (million|billion) ({_LEADING_DIGIT}) hundred (?:thousand|million)( \w+s)?"
    if (found := re.fullmatch(pattern, way)) and ("thousand" in way) == (found[2] == "million"):
        yield f"{found[1]} point {found[3]} {found[2]}{found[4] or ''}"
    if found := re.fullmatch(rf"two thousand ({_LEADING_DIGIT})", way):
        yield f"twenty oh {found[1]}"
    if found := re.fullmatch(r"(.+ (?:dollars?|euros?|pounds?)) and (.+ (?:cents?|pence))", way):
        yield f"{found[1]} {found[2]}"
    if way == "zero point five":
        yield from ("a half", "half")
    if way == "half":
        yield from ("half a", "half an")
    if is_time and (found := re.fullmatch(rf"(\w+) ({'|'.join(_CLOCK)})( [ap]\.m\.)?", way)):
        hour, minutes, half = found[1], found[2], found[3] or ""
        following = dict(pairwise(_HOURS)).get(hour, hour)
        yield _CLOCK[minutes].format(hour, following) + half
    if (doubled := re.sub(rf"\b({_DIGIT}) \1\b", r"double \1", way)) != way:
        yield doubled
    if found := re.fullmatch(r"(\w+) o'clock", way):
        yield found[1]
    elif found := re.fullmatch(r"(\w+) ([ap]\.m\.)", way):
        yield f"{found[1]} o'clock {found[2]}"


@remembered
def with_small_words(way: str) -> list[list[str]]:
    """The choices at each place, as in `one hundred / a hundred` and `five / and five`."""
    words = way.split()
    choices = [[word, *_SAME.get(word, ())] for word in words]
    for place, word in enumerate(words[1:], 1):
        is_last_part = words[place - 1] == "hundred" or "hundred" not in words[place:]
        if words[place - 1] in _SCALES and _BELOW_HUNDRED.fullmatch(word) and is_last_part:
            choices[place] = [word, f"and {word}"]
    if words[1:] and words[0] == "one":
        if words[1].removesuffix("th") in _SCALES:
            choices[:2] = [[f"one {words[1]}", f"a {words[1]}", words[1]]]
        elif words[1] in ("dollar", "euro", "pound", "percent"):
            choices[0] = ["one", "a"]
    return choices
