"""How money, units, dates, numbers and symbols are read aloud in English."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from textcomp.text.verbalisation.english_numbers import (
    amount,
    cardinal,
    fraction,
    number,
    ordinal,
    plural,
    two_digits,
)
from textcomp.text.verbalisation.readings import Reading, table_of

Rule = Callable[[re.Match[str]], list[str]]


MONTHS = (  # noqa: SIM905
    "january february march april may june july august september october november december"
).split()
CURRENCIES = table_of(  # one, many, and the same of the hundredth part
    "$=dollar/dollars/cent/cents; €=euro/euros/cent/cents; £=pound/pounds/penny/pence; "
    "¥=yen/yen/sen/sen; ₹=rupee/rupees/paisa/paise"
)
UNITS = table_of(  # the singular, then the plural if it does not just add an s
    "mg=milligram; mcg μg=microgram; g=gram; kg=kilogram; lb lbs=pound; oz=ounce; "
    "ml mL=milliliter; l L=liter; tsp=teaspoon; tbsp=tablespoon; gal=gallon; mm=millimeter; "
    "cm=centimeter; m=meter; km=kilometer; ft=foot/feet; yd=yard; mi=mile; ms=millisecond; "
    "s sec secs=second; min mins=minute; h hr hrs=hour; Hz=hertz/hertz; kHz=kilohertz/kilohertz; "
    "MHz=megahertz/megahertz; GHz=gigahertz/gigahertz; kB KB=kilobyte; MB=megabyte; GB=gigabyte; "
    "TB=terabyte; W=watt; kW=kilowatt; kWh=kilowatt hour; V=volt; dB=decibel; kcal=kilocalorie; "
    "mph=mile per hour/miles per hour; km/h kph=kilometer per hour/kilometers per hour; "
    "°=degree; °F=degree Fahrenheit/degrees Fahrenheit; °C=degree Celsius/degrees Celsius; "
    "¢=cent; %=percent/percent"
)
SYMBOLS = table_of(
    "&=and; +=plus; %=percent; @=at; °=degrees; #=hash/pound; *=star/asterisk; /=slash; "
    "\\=backslash; - − – —=minus/dash; _=underscore; ~=tilde; ^=caret; |=pipe/bar; ×=times; "
    "÷=divided by; ±=plus or minus; <=less than; >=greater than; ♯=sharp; ♭=flat; .=dot/period; "
    ",=comma; :=colon; ?=question mark; !=exclamation mark; (=open paren; )=close paren; "
    "[=open bracket; ]=close bracket; {=open brace; }=close brace; \"=quote; '=apostrophe; "
    "`=back tick; $=dollar; €=euro; £=pound; ¥=yen"
) | {"=": ["equals"], ";": ["semicolon"]}
CERTAIN_SYMBOLS = "&+%@=°"
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")

_AMOUNT = r"(?:\d+(?:,\d{3})*(?:\.\d+)?|(?<![\w.])\.\d+)"
_MONTH = "(?i:{})".format("|".join(MONTHS + [f"{m[:3]}\\.?" for m in MONTHS] + [r"sept\.?"]))
_DAY = r"(3[01]|[12]\d|0?[1-9])"
_DAY_HALF = r"(?i: ?([ap])\.?m\b\.?)"
_UNIT = "|".join(sorted(map(re.escape, UNITS), key=len, reverse=True)).replace("°", "° ?")
_CURRENCY = f"[{''.join(CURRENCIES)}]"
_SCALE = r"(?: ?((?i:thousand|[mb]illion|trillion|k|m|mm|mn|b|bn))\b)?"
_SCALES = {"k": "thousand", "m": "million", "b": "billion"}
# The words that are read together with a figure after them, and with one before them.
LEADING = re.compile(rf"{_MONTH}|{_CURRENCY}|#|to|No\.|\(\d{{3}}\)")
FOLLOWING = re.compile(
    rf"{_MONTH}|{_CURRENCY}|{_UNIT}|(?i:thousand|[mb]illion|trillion|bn|to|[ap]\.?m)|[CF]|"
    r"\d\d?[/⁄]\d+|\d{3}"
)
_PUNCTUATION = r""".,;:!?"'“”„«»()\[\]{}<>…¿¡。、"""


def _money(sign: str, written: str, scale: str | None) -> list[str]:
    one, many, one_part, parts = CURRENCIES[sign]
    if scale:
        return [f"{amount(written)} {scale if scale[2:] else _SCALES[scale[0].lower()]} {many}"]
    whole, _, decimals = written.partition(".")
    if len(decimals) > 2:
        return [f"{amount(written)} {many}"]
    main, rest = amount(whole or "0"), int(decimals.ljust(2, "0"))
    said = f"{main} {one if main == 'one' else many}"
    change = f"{cardinal(rest)} {one_part if rest == 1 else parts}"
    if not rest or main == "zero":
        return [change if rest else said]
    return [f"{said} {cardinal(rest)}", f"{main} {two_digits(rest)}", f"{said} and {change}"]


def _money_range(match: re.Match[str]) -> list[str]:
    """The currency, and a scale that both ends have, may be said once."""
    sign, low, low_scale, high, high_scale = match.groups()
    scaled = _money(sign, low, low_scale or high_scale)[0]
    starts = [scaled.rpartition(" ")[0], amount(low), scaled, _money(sign, low, low_scale)[0]]
    starts = starts[:1] + starts[2:] if low_scale not in (None, high_scale) else starts
    return [f"{start} to {end}" for start in starts for end in _money(sign, high, high_scale)]


def _month(written: str) -> str:
    return next(month for month in MONTHS if month.startswith(written.lower()[:3]))


def _day_last(month: str, day: int) -> list[str]:
    return [f"{month} {ordinal(day)}", f"{month} the {ordinal(day)}", f"{month} {cardinal(day)}"]


def _day_first(month: str, day: int) -> list[str]:
    spoken = f"{ordinal(day)} of {month}"
    return [spoken, f"the {spoken}", f"{cardinal(day)} {month}"]


def _date(year: str, month: int, day: int) -> list[str]:
    month, day = (day, month) if month > len(MONTHS) else (month, day)
    if month > len(MONTHS):
        return [f"{cardinal(day)} {cardinal(month)} {number(year)[0]}"]
    days = _day_last(MONTHS[month - 1], day)[0], _day_first(MONTHS[month - 1], day)[1]
    return [f"{said} {number(year)[0]}" for said in days]


def _time(match: re.Match[str]) -> list[str]:
    hour, minutes, half = cardinal(int(match[1])), int(match[3] or 0), match[4]
    ending = f" {half.lower()}.m." if half else "" if minutes else " o'clock"
    return [hour + f" {two_digits(minutes)}" * bool(minutes) + ending]


def _fraction(match: re.Match[str]) -> list[str]:
    whole, above, below = match[1], int(match[2]), int(match[3])
    after = match.string[match.end() :]
    if not 0 < above < below:
        start = f"{amount(whole)} " if whole else ""
        return [
            f"{start}{cardinal(above)}{by}{cardinal(below)}" for by in (" ", " over ", " slash ")
        ]
    said = fraction(above, below)
    ways = [said.replace("one", "a", 1), said] if above == 1 else [said]
    if below > 10 and not whole and not after:  # as in 9/11
        return [*ways, f"{cardinal(above)} {cardinal(below)}"]
    if whole:
        return [f"{amount(whole)} and {way}" for way in ways]
    if not after or after.startswith((" a ", " an ", " of ")):
        return ways + ["half"] * (below == 2)
    return ["half a", *ways] if below == 2 else [*ways, f"{ways[0]} of a"]


def _measure(match: re.Match[str]) -> list[str]:
    one, *many = UNITS[match[2].replace(" ", "")]
    name = one if match[1] == "1" else many[0] if many else f"{one}s"
    is_letter = len(match[2]) == 1 and match[2].isalpha()  # 5 g may be "five gee"
    return [f"{amount(match[1])} {said}" for said in [name] + [f"{match[2]}."] * is_letter]


def _multiple(match: re.Match[str]) -> list[str]:
    """10k may be ten thousand, and 2x two times."""
    name = "times" if match[2] == "x" else _SCALES[match[2][0].lower()]
    return [f"{amount(match[1])} {said}" for said in (" ".join(f"{c}." for c in match[2]), name)]


def _telephone(match: re.Match[str]) -> list[str]:
    said = " ".join(cardinal(int(digit)) for digit in match[0] if digit.isdecimal())
    return [said, said.replace("zero", "oh")]


def roman_value(numeral: str) -> int:
    rest = numeral.lstrip("X")
    return 10 * (len(numeral) - len(rest)) + _ROMAN_UNITS.index(rest)


def roman(numeral: str) -> list[str]:
    value = roman_value(numeral)
    return [cardinal(value), f"the {ordinal(value)}"] + [f"{numeral}."] * (len(numeral) == 1)


# At each place the first pattern that matches is read. All but the last few are numeric.
_RULES: list[tuple[str, Rule]] = [
    (
        rf"({_CURRENCY})({_AMOUNT}){_SCALE}(?:[-–]| to )\1?({_AMOUNT}){_SCALE}(?![\w%])",
        _money_range,
    ),
    (rf"({_CURRENCY}) ?({_AMOUNT}){_SCALE}", lambda m: _money(m[1], m[2], m[3])),
    (rf"({_AMOUNT}){_SCALE} ?({_CURRENCY})(?!\d)", lambda m: _money(m[3], m[1], m[2])),
    (rf"(\d{{4}})-{_DAY}-{_DAY}\b", lambda m: _date(m[1], int(m[2]), int(m[3]))),
    (rf"{_DAY}/{_DAY}/(\d{{4}}|\d\d)\b", lambda m: _date(m[3], int(m[1]), int(m[2]))),
    (r"(?!\d+-\d\d00\b)(?:1-)?(?:\d{3}-|\(\d{3}\) ?)?\d{3}-\d{4}\b", _telephone),
    (rf"({_MONTH}) {_DAY}\b(?![.:,/]\d)", lambda m: _day_last(_month(m[1]), int(m[2]))),
    (rf"{_DAY} ({_MONTH})(?!\w)", lambda m: _day_first(_month(m[2]), int(m[1]))),
    (rf"(\d\d?)(?=:\d\d(?!\d)|{_DAY_HALF})(?::(\d\d))?{_DAY_HALF}?", _time),
    (r"(?:(\d{1,3}) )?(\d\d?)[/⁄](\d{1,3})\b", _fraction),
    (
        r"(\d{1,3}(?:,?\d{3}){0,3})(?i:st|nd|rd|th)\b",
        lambda m: [ordinal(int(m[1].replace(",", "")))],
    ),
    (r"'?([1-9]0|[12]\d\d0)'?s\b", lambda m: [plural(number(m[1])[0])]),
    (rf"({_AMOUNT}) ?({_UNIT})(?![\w'])", _measure),
    (rf"({_AMOUNT})([kKMBx]|bn)\b", _multiple),
    (_AMOUNT, lambda m: number(m[0])),
    (r"(?<=\d)[-–](?=\d)", lambda m: ["to", ""]),
    (r"(?<!\w)[-−](?=\.?\d)", lambda m: ["minus"]),
    (r"(?:#|\bNo\.)(?= ?\d)", lambda m: ["number"]),
    (r"(?<=[A-Za-z])#", lambda m: ["sharp"]),
    (r"(?<=[^\W\d]{2} )(?=[IVX]{2})X{0,3}(?:IX|IV|V?I{0,3})(?<=[IVX])\b", lambda m: roman(m[0])),
    (r"(?i:(?<=war )|(?<=part )|(?<=chapter )|(?<=episode ))[IVX]\b", lambda m: roman(m[0])),
    (r"(?<=\w)\.(?=[^\W_]{2}|\d)", lambda m: ["dot"]),
    (rf"(?<=\w)[-_‐–—]+(?=\w)|(?<=\S)[{_PUNCTUATION}]|[{_PUNCTUATION}](?=\S)", lambda m: []),
]
_WORD = re.compile(r"[^\W\d_]+(?:'[a-zA-Z]+)*")
_CERTAIN = re.compile(rf"[-−{CERTAIN_SYMBOLS}]|[\d,.:]+(?i:st|nd|rd|th| ?%)?")


def read_aloud(text: str, is_word: Callable[[str], object] | None = None) -> Iterator[Reading]:
    """The readings of a text. Every character is read, or is punctuation that clings to a word.

    `is_word` says which tokens, such as mp3, a dictionary has as they are.
    """
    at = 0
    while at < len(text):
        if text[at] == " ":
            at += 1
            continue
        end, ways = _read_from(text, at, is_word)
        written, ways, at = text[at:end], list(dict.fromkeys(ways)), end
        if ways:
            is_certain = ways == [written] or (len(ways) == 1 and _CERTAIN.fullmatch(written))
            yield Reading(ways, guessed=not is_certain)


@cache
def _compiled_rules() -> list[tuple[re.Pattern[str], Rule]]:
    return [(re.compile(pattern), rule) for pattern, rule in _RULES]


def _read_from(
    text: str, at: int, is_word: Callable[[str], object] | None
) -> tuple[int, list[str]]:
    token = text[at : at + 100].partition(" ")[0]
    if is_word and not token.isalpha() and token[1:] and token[0].isalpha() and is_word(token):
        return at + len(token), [token]
    for pattern, rule in _compiled_rules():
        if match := pattern.match(text, at):
            return match.end(), rule(match)
    if word := _WORD.match(text, at):
        return word.end(), [word[0]]
    return at + 1, SYMBOLS.get(text[at], [text[at]])
