"""The one reader of metadata values: numbers, dates and truth values as people write them."""

import json
import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from datetime import UTC, datetime, time
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from textcomp.reading.columns import as_text

if TYPE_CHECKING:
    from dateutil.parser import parserinfo

Kind = Literal["number", "date", "truth", "list", "text"]
Readings = dict[str, Any]  # a value under each convention that it may follow

MISSING = {"", "-", "–", "—", "?", "n.d.", "na", "n/a", "#n/a", "nan", "null", "none", "unknown"}
MONTH_LANGUAGES = ("de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "pl", "cs", "tr", "ru")
YEAR = re.compile(r"1\d{3}|20\d\d")

_LOCALES = {".": ("en", "en_IN"), ",": ("de",)}  # for each decimal mark, ways to group digits
_NUMBER = re.compile(r"([-+]?)((?:\d+[., '’])*\d*|[.,]\d+)(e[-+]?\d+)?")
_ONES = str.maketrans("023456789", "111111111")
# Whole columns, with a value on each line.
_ISO_DATES = re.compile(r"(?:\d{4}-\d\d-\d\d.*\n)++")
_DECIMALS = re.compile(r"(?:-?\d+\.\d+\n)++")
_NUMERIC_DATE = re.compile(r"(\d\d?)([-/.])(\d\d?)\2([12]\d{3})(?: (\d\d?):(\d\d)(?::(\d\d))?)?")
_DAY_AND_MONTH = re.compile(r"\D*(\d\d?)([-/. ]) ?\d\d?[-/. ] ?\d{4}")
_DATE_WITH_WORD = re.compile(r"(?:\d\d?\S{0,2} (?:de )?)?[^\W\d]+\.? (?:de )?\d{4}(?: ?[гr]\.?)?")


class Typed(NamedTuple):
    """A column's values in the one kind that fits them all, with None for a missing one.

    A column that can be read in two ways stays text, and `doubt` says why. `odd` is a value
    that is neither a number nor a date.
    """

    kind: Kind
    values: list[Any]
    doubt: str | None = None
    odd: str | None = None


def read_values(written: Sequence[Any]) -> Typed:
    """Type the values of one column. Those that read in one way only tell how to read the rest."""
    if plain := _read_plain(written):
        return plain
    texts = list(map(as_written, written))
    filled = {
        text: value
        for text, value in zip(texts, written, strict=True)
        if text.lower() not in MISSING
    }
    as_text_column = Typed("text", [text or None for text in texts])
    kinds: dict[Kind, Callable[[Any, str], Readings]]
    kinds = {"number": _as_number, "date": _as_date, "truth": _as_truth, "list": _as_list}
    bare = _without_currency(filled)
    for kind, read in kinds.items() if filled else ():
        readings = {}
        for text, value in filled.items():
            if not (found := read(value, bare.get(text, text) if kind == "number" else text)):
                break
            readings[text] = found
        else:
            values, doubt = _settle(readings)
            if doubt := doubt or (_clashing_ids(values) if kind == "number" else None):
                return as_text_column._replace(doubt=doubt)
            return Typed(kind, list(map(values.get, texts)))
    odd = (t for t, value in filled.items() if not (_as_number(value, t) or _as_date(value, t)))
    return as_text_column._replace(odd=next(odd, None))


def category_names(written: Sequence[Any], typed: Typed) -> list[str | None]:
    """For each value of a column, the first spelling of the same value, or None if missing."""
    first: dict[Any, str] = {}
    names: list[str | None] = []
    for text, value in zip(map(as_written, written), typed.values, strict=True):
        # Sections and versions such as 1.1 and 1.10 are equal only as numbers.
        zeros = isinstance(value, float) and value % 1 and len(text) - len(text.rstrip("0"))
        names.append(None if value is None else first.setdefault((value, zeros), text))
    return names


def as_written(value: Any) -> str:
    """A value as text, spelt alike wherever it looks alike."""
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, list) else as_text(value)
    return " ".join(unicodedata.normalize("NFC", text).split())


def written_date(moment: datetime) -> str:
    """ISO 8601, without the time if it is midnight."""
    return moment.date().isoformat() if moment.time() == time() else moment.isoformat(" ")


def tidy_cell(cell: str) -> str:
    """A cell in lower case, with plain digits, spaces and minus signs."""
    return unicodedata.normalize("NFKC", cell).strip().lower().replace("−", "-")


def number_readings(text: str) -> dict[str, float]:
    """The value of a number under each decimal mark that it can have."""
    if len(text) > 400 or not (found := _NUMBER.fullmatch(text)):
        return {}
    sign, digits, exponent = found.groups("")
    shape = digits[:1] + digits[1:].translate(_ONES)
    return {
        mark: float(sign + digits.translate(plain) + exponent)
        for mark, plain in _decimal_marks(shape)
    }


@lru_cache(maxsize=4096)
def _decimal_marks(shape: str) -> list[tuple[str, dict[int, Any]]]:
    """The marks with which Babel reads digits of this shape, and how each makes them plain."""
    from babel.numbers import parse_decimal

    marks = []
    for mark, other in (".,", ",."):
        grouped = re.sub("[ '’]", other, shape)
        for locale in _LOCALES[mark]:
            with suppress(ValueError, ArithmeticError):
                parse_decimal(grouped, locale, strict=True)
                marks.append((mark, str.maketrans(mark, ".", f"{other} '’")))
                break
    return marks


def _without_currency(texts: Collection[str]) -> dict[str, str]:
    """Amounts without their sign, such as $, if it is the same for all."""
    first = next(iter(texts), "")
    sign = next((each for each in first if unicodedata.category(each) == "Sc"), None)
    if sign and all(text.count(sign) == 1 and len(text) > 1 for text in texts):
        return {text: text.replace(sign, "").strip() for text in texts}
    return {}


def _read_plain(written: Sequence[Any]) -> Typed | None:
    """The quick way for columns as programs write them, which may have millions of values."""
    kinds = set(map(type, written)) - {type(None)}
    if kinds and kinds <= {int, float}:
        return Typed("number", [value if value == value else None for value in written])
    if kinds != {str} or not (filled := list(filter(None, written))):
        return None
    lines = "\n".join(filled) + "\n"
    with suppress(ValueError, OverflowError):
        if _ISO_DATES.fullmatch(lines):
            moments = [_in_utc(datetime.fromisoformat(v)) if v else None for v in written]
            return Typed("date", moments)
        if _DECIMALS.fullmatch(lines):
            return Typed("number", [float(value) if value else None for value in written])
        if all(map(_NUMERIC_DATE.fullmatch, filled)):
            a, _, b, years, *times = zip(*_NUMERIC_DATE.findall(lines), strict=True)
            if max(map(int, {*a, *b})) > 12:  # which shows the order, or fails below
                order = (b, a) if max(map(int, set(a))) > 12 else (a, b)
                parts = ([int(n or 0) for n in column] for column in (years, *order, *times))
                dates = map(datetime, *parts)
                return Typed("date", [next(dates) if value else None for value in written])
    return None


def _settle(readings: dict[str, Readings]) -> tuple[dict[str, Any], str | None]:
    """Each value under the column's convention, or else the doubt about one of them."""
    shown = {next(iter(found)) for found in readings.values() if len(found) == 1} - {"", "whole"}
    # 1.234 is a decimal, unless whole numbers beside it suggest thousands.
    if not shown and not any("whole" in found or "," in text for text, found in readings.items()):
        shown = {"."}
    if not any("/" in text or "-" in text for text in readings) and not shown - {"."}:
        shown |= {"day first"}  # as everyone who writes 3.4.2001 means it
    values = {}
    for text, found in readings.items():
        if len(found) > 1 and len(set(found.values())) > 1:
            if len(fitting := shown & set(found)) != 1:
                return {}, _doubt(text, list(found.values()))
            found = {"": found[fitting.pop()]}
        values[text] = next(iter(found.values()))
    return values, None


def _doubt(text: str, meanings: list[Any]) -> str:
    if isinstance(meanings[0], datetime):
        ways = " or ".join(map(written_date, meanings))
        return f"'{text}' can be {ways}. Write dates as {written_date(meanings[0])}."
    return (
        f"'{text}' can be {' or '.join(f'{each:g}' for each in meanings)}. "
        "Write thousands without the mark, or add a 0 to a decimal."
    )


def _clashing_ids(numbers: dict[str, Any]) -> str | None:
    first: dict[Any, str] = {}
    for text, number in numbers.items():
        if text.isdigit() and (other := first.setdefault(number, text)) != text:
            return f"'{other}' and '{text}' can be two ids or one number. Write numbers alike."
    return None


def _as_number(value: Any, text: str) -> Readings:
    if type(value) in (int, float):
        return {"": value}
    text = text if text.isascii() and "E" not in text else tidy_cell(text)
    if text.isdecimal() or (text[0] in "+-" and text[1:].isdecimal()):
        return {"whole": int(text)} if len(text) < 19 else {}  # a longer one is an id
    if len(readings := number_readings(text)) > 1 and re.fullmatch(r"\d+e\d+", text):
        return {}  # an id, such as 12e45
    return readings


def _as_date(value: Any, text: str) -> Readings:
    """A year or month stands for its first day. A year of two digits can be of any century."""
    if YEAR.fullmatch(text):
        return {"": datetime(int(text), 1, 1)}
    text = re.sub(r"(\d{4})[年년] ?(\d+)[月월] ?(?:(\d+)[日일])?", r"\1/\2/\3", tidy_cell(text))
    if len(text) > 60 or text.isdecimal() or not re.search(r"(?<![\d+])\d{4}", text):
        return {}
    if numeric := _DAY_AND_MONTH.match(text):
        readings = {}
        for order, part in ("day first", "day"), ("month first", "month"):
            moment = _moment(text.upper(), dayfirst=part == "day")
            if moment and getattr(moment, part) == int(numeric[1]):
                readings[order] = _in_utc(moment)
        return readings
    with suppress(ValueError, OverflowError):
        return {"": _in_utc(datetime.fromisoformat(text.upper()))}
    moment = _moment(text.upper().rstrip("/"))
    if not moment and _DATE_WITH_WORD.fullmatch(text):
        moment = _moment(text, _foreign_months())
    return {"": _in_utc(moment)} if moment else {}


def _moment(
    text: str, words: "parserinfo | None" = None, *, dayfirst: bool = False
) -> datetime | None:
    """The date in a text that has both a year and a month. Zones must be in capitals."""
    from dateutil.parser import parse

    with suppress(ValueError, ArithmeticError):
        first, second = (
            parse(text, words, default=default, dayfirst=dayfirst, tzinfos=lambda _, utc: utc)
            for default in (datetime(4, 1, 1), datetime(8, 3, 1))
        )
        if first == second and f"{first.year:04}" in text:
            _in_utc(first)  # which fails on a zone that cannot be
            return first
    return None


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


@cache
def _foreign_months() -> "parserinfo":
    from babel.dates import get_month_names
    from dateutil.parser import parserinfo

    named = [
        get_month_names(width, "format", language)
        for language in MONTH_LANGUAGES
        for width in ("wide", "abbreviated")
    ]
    months = [tuple(each[month].rstrip(".") for each in named) for month in range(1, 13)]
    words = {
        "MONTHS": months,
        "JUMP": [*parserinfo.JUMP, "de", "er", "º", "o", "г", "r"],
        "WEEKDAYS": [],
    }
    return type("ForeignMonths", (parserinfo,), words)()


def _as_truth(value: Any, text: str) -> Readings:
    return {"": text.lower() == "true"} if text.lower() in ("true", "false") else {}


def _as_list(value: Any, text: str) -> Readings:
    with suppress(ValueError, RecursionError):
        if isinstance(json.loads(text), list):
            return {"": text}
    return {}
