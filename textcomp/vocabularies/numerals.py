"""How English speakers read numbers."""

import re

NUMBER = r"\d+:\d\d|\d+(?:,\d{3})*(?:\.\d+|st\b|nd\b|rd\b|th\b)?"
_SMALL = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SCALES = {10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth"} | {
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}


def readings(number: str) -> list[list[str]]:
    """The ways to say a cardinal, an ordinal, a decimal, a year or a time of day."""
    if ":" in number:
        hour, minute = number.split(":")
        return [[*readings(hour.lstrip("0") or "0")[0], *_pair(int(minute), "o'clock")]]
    digits, _, decimals = re.sub(r"[a-z,]", "", number).partition(".")
    long = len(digits) > 12 or (len(digits) > 1 and int(digits[0]) == 0)
    words = _digits(digits) if long else _cardinal(int(digits))
    if decimals:
        return [[*words, "point", *_digits(decimals)]]
    if number[-1].isalpha():
        return [[*words[:-1], _ORDINALS.get(words[-1], re.sub("y$", "ie", words[-1]) + "th")]]
    if len(number) == 4 and 1100 <= int(digits) < 2100 and not 2000 <= int(digits) < 2010:
        return [[*_cardinal(int(digits[:2])), *_pair(int(digits[2:]), "hundred")], words]
    return [words]


def _digits(digits: str) -> list[str]:
    return [_SMALL[int(digit)] for digit in digits]


def _pair(value: int, for_zero: str) -> list[str]:
    return ["oh"] * (value < 10) + _cardinal(value) if value else [for_zero]


def _cardinal(value: int) -> list[str]:
    if value < 20:
        return [_SMALL[value]]
    scale = next((scale for scale in _SCALES if value >= scale), 10)
    count, rest = divmod(value, scale)
    head = [_TENS[count - 2]] if scale == 10 else [*_cardinal(count), _SCALES[scale]]
    return head + (_cardinal(rest) if rest else [])
