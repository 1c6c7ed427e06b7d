"""Numbers, ordinals, times, money and units in any language that CLDR has rules for."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from textcomp.text.characters import UNSPACED_SCRIPTS
from textcomp.text.verbalisation.numbers import (
    LONGEST_CARDINAL,
    YEARS,
    Kind,
    every_form,
    inflected,
    number_in_words,
    rule_files,
)
from textcomp.text.verbalisation.readings import Reading, table_of, unaccented
from textcomp.text.verbalisation.units import CURRENCIES, UNITS, decimal_sign, unit_patterns

SILENT = "\"'.,;:!?¿¡()«»“”„…。、"
MINUS = "−"
UNSPACED = ("zh", "yue", "ja", "th", "lo", "km", "my")
# Languages that write an ordinal with a point, as in "3. März".
_POINTED = frozenset("bs cs da de et fi fo hr hu is lb lv nb nn no pl sk sl sr tr".split())  # noqa: SIM905
_FEMININE = {"de": "e", "fr": "e", "es": "a", "it": "a", "pt": "a", "ca": "a", "ru": "а"}  # endings
_CLOCKS = table_of(  # on the hour, then with minutes
    "de=H Uhr/H Uhr M; fr=H heures/H heures M; nl=H uur/H uur M; es=H/H y M; it=H/H e M; "
    "pt=H horas/H e M; zh=H 点/H 点 M 分; yue=H 點/H 點 M 分; ja=H 時/H 時 M 分; ko=H 시/H 시 M 분"
)
_QUARTERS = table_of(  # 15 and 30 minutes past. N is the next hour
    "fr=H heures et quart/H heures et demie; es=H y cuarto/H y media; it=H e un quarto/H e mezza; "
    "pt=H e um quarto/H e meia; zh=H 点 一刻/H 点 半; yue=H 點 三/H 點 半; "
    "ja=H 時 十五 分/H 時 半; de=Viertel nach H/halb N; nl=kwart over H/half N; "
    "sv=kvart över H/halv N"
)
_FRACTIONS = table_of(  # 1/2, 1/4 and 3/4
    "de=ein halb/ein Viertel/drei Viertel; fr=un demi/un quart/trois quarts; "
    "es=medio/un cuarto/tres cuartos; it=mezzo/un quarto/tre quarti; "
    "pt=meio/um quarto/três quartos; nl=een half/een kwart/driekwart; zh=二分之一/四分之一/四分之三"
)
_OF = table_of("es pt ca fr=de; it=di")  # as in "dos millones de euros"
_POINTS = table_of("ja zh=点; yue=點; ru=и/запятая/точка; kk=бүтін; ky=бүтүн")
_OTHERWISE = {  # how else a number is said or spaced: a pattern, and what stands for it
    "de": ("^ein ?(?=hundert|tausend)", ""),
    "ru": (r"^од[ин]\w+ (?=тысяч|миллион|миллиард)", ""),
    "ko": ("(?<=[억만천백])(?=[일이삼사오육칠팔구십백천])", " "),
}
_RUSSIAN_PARTS = ("десятых", "сотых", "тысячных")
_DATED = (  # in Russian, a number before these is an ordinal
    "год(?:[ауе]|ом)?|г|век(?:[аеу]|ом)?|января|февраля|марта|апреля|мая|июня|июля|августа|"
    "сентября|октября|ноября|декабря"
)
_RANGES = table_of("de=bis; fr=à; es it pt=a; nl=tot; sv=till; pl=do; ru=до; zh yue=到; ja=から")
_SCALE = r"(?i:mil+[ijoó]\w*|mil|bil+[ihõ]\w*|milh\w+|миллион\w*|миллиард\w*|тысяч\w*)\b|[万萬亿億]"
_AMOUNT = r"(?:[1-9]\d{0,2}(?P<group>[ .,'])\d{3}(?:(?P=group)\d{3})*(?!\d)|\d+)(?:[.,٫]\d+)?"


def _any_of(signs: Iterable[str]) -> str:
    longest_first = sorted(signs, key=len, reverse=True)
    return "|".join(re.escape(sign).replace("°", "° ?", len(sign) - 1) for sign in longest_first)


_SIGN = rf"(?:{_any_of([*UNITS, *CURRENCIES])})"
_LETTER = r"a-zA-ZÀ-ɏͰ-ԯ"  # of the alphabets that ordinals are written in
_FIGURE = re.compile(
    r"(?<!\d)(?P<hour>[01]?\d|2[0-4])(?::| ?h ?|\.(?=\d\d (?:Uhr|uur)))(?P<minutes>[0-5]\d)"
    r"(?![\d:])(?: (?:Uhr|uur|heures?|horas?|h)\b)?"
    r"|(?<![\d/])(?P<fraction>1[/⁄][24]|3[/⁄]4)(?![\d/])"
    rf"|(?P<minus>(?<![\d{_LETTER}%-])[-−])?"
    rf"(?:(?<![{_LETTER}])(?P<before>%|{_any_of(CURRENCIES)}) ?)?"
    rf"(?P<amount>{_AMOUNT})(?(before)(?: ?(?P<scale>{_SCALE}))?|"
    rf"(?:(?: |\.(?=°))?(?P<after>{_SIGN})(?![\d{_LETTER}'])|(?P<point>\.)(?= \w|$)"
    rf"|[-:'.]?(?P<ending>[{_LETTER}]{{1,5}}|[가-힣]+)(?![\d{_LETTER}]))?)"
)
# The words that are read together with a figure after them, and with one before them.
LEADING = re.compile(_any_of(CURRENCIES))
FOLLOWING = re.compile(
    rf"{_SIGN}|{_SCALE}|{_DATED}|[CF]|Uhr|uur|heures?|horas?|\d{{3}}(?:[.,]\d+)?{_SIGN}?"
)


def read_figures(text: str, language: str, every: bool = False) -> Iterator[Reading]:
    """Read the figures in a text. Other symbols stay as they are, marked as guesses.

    With `every`, a reading has each form that a figure can take, and not only the likely ones.
    """
    at = 0
    for found in _FIGURE.finditer(text):
        between = text[at : found.start()]
        if at and between in ("-", "–", "~"):
            yield Reading(["", *_RANGES.get(language.partition("-")[0], ())], guessed=True)
        elif not (at and between in ("/", "⁄")):
            yield from _plain(between)
        at = found.end()
        reader = _Reader(language, every, "".join(text[at : at + 40].split()[:1]))
        ways = list(dict.fromkeys(" ".join(way.split()) for way in reader.ways(found)))
        yield Reading(ways, len(ways) > 1 or found[0].lstrip("-") != found["amount"])
    yield from _plain(text[at:])


def _plain(text: str) -> Iterator[Reading]:
    for token in text.split():
        if (word := token.strip(SILENT)) and (word != "-" or token != text):
            yield Reading([word], bool(re.search(r"[^\w'\u0300-\u0fff-]", word)))


@dataclass(frozen=True)
class _Reader:
    """Reads one figure, before the word `following`."""

    language: str
    every: bool
    following: str

    @property
    def main(self) -> str:
        return self.language.partition("-")[0]

    def ways(self, found: re.Match[str]) -> list[str]:
        if found["hour"]:
            return self._time(int(found["hour"]), int(found["minutes"]))
        if found["fraction"]:
            above, below = re.split("[/⁄]", found["fraction"])
            named = _FRACTIONS.get(self.main, [])[("12", "14", "34").index(above + below) :][:1]
            return [*named, self._one_by_one(above + below)]
        whole, decimals = self._digits(found["amount"], found["group"])
        value = Decimal(f"{whole[-LONGEST_CARDINAL:]}.{decimals}".rstrip("."))
        sign = (found["before"] or found["after"] or "").replace(" ", "")
        ordinals = [] if decimals or found["minus"] else self._ordinals(int(value), found)
        ways = []
        for pattern in unit_patterns(sign, value, self.language, self.every) if sign else ["#"]:
            noun = pattern.partition("#")[2].strip() or found["ending"] or self.following
            amounts = self._amounts(whole, decimals, noun, bool(sign or found["group"]))
            scale = found["scale"] or ""
            for said in (f"{amount} {scale}".strip() for amount in amounts):
                if (
                    sign in CURRENCIES
                    and self.main in _OF
                    and re.search(r"\b[mb]il[lhi]\w\w+$", said)
                ):
                    linked = pattern.replace("#", f"{said} {_OF[self.main][0]}")
                    ways.append(linked.replace(" de e", " d'e", self.main == "fr"))
                ways.append(pattern.replace("#", said))
            if sign in CURRENCIES and len(decimals) == 2 and not scale:
                cents = number_in_words(int(decimals), self.language) if int(decimals) else ""
                amounts = self._amounts(whole, "", noun, True)
                ways[:0] = [f"{pattern.replace('#', amount)} {cents}" for amount in amounts]
        if ending := found["ending"]:
            gaps = (" ", "") if self.every else (" ",)
            ways = [way.strip() + gap + ending for gap in gaps for way in ways]
        if found["minus"]:
            ways = [f"{minus} {way}" for minus in self._minus() for way in ways]
        if self.main == "ru" and self.every and re.fullmatch(_DATED, self.following.strip(SILENT)):
            ways += every_form(int(value), "ru", "ordinal") * found[0].isdecimal()
        if self.main in _OTHERWISE and self.every:
            ways += [re.sub(*_OTHERWISE[self.main], way) for way in ways]
        if ending and ordinals and not self.every:
            return ordinals
        # In Spanish, Italian and Portuguese, 1° may be "first".
        is_degrees = sign and "." not in found[0] and (value > 10 or not self.following.isalpha())
        is_counted = is_degrees or not (ending or sign or self.following)
        return [*ways, *ordinals] if is_counted else [*ordinals, *ways]

    def _digits(self, amount: str, group: str | None) -> tuple[str, str]:
        """Those before and after the decimal sign."""
        if group and (group != decimal_sign(self.language) or amount.count(group) > 1):
            amount = amount.replace(group, "")
        whole, *decimals = re.split("[.,٫]", amount)
        return whole, "".join(decimals)

    def _forms(self, value: int | Decimal, kind: Kind = "cardinal") -> list[str]:
        usual = number_in_words(value, self.language, kind)
        return [usual, *(every_form(value, self.language, kind) if self.every else ())]

    def _amounts(self, whole: str, decimals: str, noun: str, is_quantity: bool) -> list[str]:
        one_by_one = self._one_by_one(whole)
        if not rule_files(self.language):
            return [f"{whole}.{decimals}".rstrip(".")]
        if len(whole) > LONGEST_CARDINAL or (len(whole) > 1 and not int(whole[0])):
            return [f"{one_by_one} {self._one_by_one(decimals)}"]
        if decimals:
            return self._decimal(int(whole), decimals)
        value = int(whole)
        ways = self._counting(value, noun)
        if value in YEARS and not is_quantity:
            is_by_digit = self.main in ("zh", "yue")
            years = [one_by_one] if is_by_digit else self._forms(value, "year")
            ways = years + ways if noun.startswith("年") else ways + years
        if self.every and len(whole) > 2 and not is_quantity:
            ways += [one_by_one, one_by_one.replace("一", "幺")]
        if self.main == "zh":
            written = [way.replace("零", "〇") for way in ways] * self.every
            ways = [way.replace("〇", "零") for way in ways] + written
        return [way for way in ways if not way.isdecimal()] or [whole]

    def _counting(self, value: int, noun: str) -> list[str]:
        """A whole number, which agrees with a noun after it."""
        plain = self._forms(value)
        if not noun[:1].isalpha():
            return plain
        forms = inflected(value, self.language)
        is_feminine = noun.rstrip(SILENT + "s").endswith(_FEMININE.get(self.main, " "))
        gender = "feminine" if is_feminine else "masculine"
        agreeing = [said for name, said in forms.items() if name.endswith(gender)]
        others = [said for name, said in forms.items() if not name.endswith(("-n", "-r"))]
        is_noun = self.main in _FEMININE and (self.main != "de" or noun[0].isupper())
        return [*agreeing * is_noun, *plain, *others]

    def _decimal(self, whole: int, decimals: str) -> list[str]:
        """With the decimals digit by digit, or as one number."""
        half = number_in_words(Decimal("0.5"), self.language).split()
        zero, five = (number_in_words(digit, self.language) for digit in (0, 5))
        point = half[1] if len(half) == 3 else " ".join(half).removeprefix(zero).removesuffix(five)
        endings = [self._one_by_one(decimals)]
        if len(decimals) <= 3 and int(decimals[0]):
            endings.append(number_in_words(int(decimals), self.language))
        starts = self._amounts(str(whole), "", "", True)
        ways = [
            f"{start} {own} {ending}"
            for own in _POINTS.get(self.main, [point])
            for start in starts
            for ending in endings
        ]
        if self.main == "ru" and len(decimals) <= len(_RUSSIAN_PARTS):
            above, below = (
                inflected(part, "ru")["spellout-cardinal-feminine"]
                for part in (whole, int(decimals))
            )
            said = f"{above} целых {below} {_RUSSIAN_PARTS[len(decimals) - 1]}"
            ways.insert(0, re.sub(r"(?<=одна )(\w+)ых", r"\1ая", said))
        return ways

    def _one_by_one(self, digits: str) -> str:
        said = " ".join(number_in_words(int(digit), self.language) for digit in digits)
        return said.replace("〇", "零") if self.main == "zh" else said

    def _ordinals(self, value: int, found: re.Match[str]) -> list[str]:
        """Those that the ending allows: 3e is troisième, and 1re is première."""
        ending = (
            "o" if found["after"] == "°" and self.main in ("es", "it", "pt") else found["ending"]
        )
        if self.main == "fr" and value == 2 and ending in ("nd", "nde"):
            return [f"seco{ending}"]
        if ending:
            forms = every_form(value, self.language, "ordinal")
            ending = unaccented(ending.lower())
            fitting = [said for said in forms if unaccented(said).endswith(ending)]
            return fitting if self.every else fitting[:1]
        if not (found["point"] and self.main in _POINTED and (self.following or self.every)):
            return []
        usual = list(inflected(value, self.language, "ordinal").values())
        return usual + every_form(value, self.language, "ordinal") * self.every

    def _minus(self) -> list[str]:
        one = number_in_words(1, self.language)
        signs = [said.removesuffix(one).strip() for said in self._forms(-1) if said.endswith(one)]
        return [sign for sign in signs if sign.isalpha()] or [MINUS]

    def _time(self, hour: int, minutes: int) -> list[str]:
        patterns = _CLOCKS.get(self.main, ["H", "H M"])
        pattern = patterns[bool(minutes)]
        noun = pattern.split()[1] if pattern[2:3] not in ("", "M") else ""
        hours = self._counting(hour, noun)[
            : None if self.every or UNSPACED_SCRIPTS.match(noun) else 1
        ]
        said = number_in_words(minutes, self.language)
        short = [pattern, "H M" if minutes else "H", pattern.removesuffix(" 分")]
        if minutes in (15, 30) and self.main in _QUARTERS:
            following = number_in_words(hour % 12 + 1, self.language)
            short.append(_QUARTERS[self.main][minutes == 30].replace("N", following))
        shapes = short if self.every else short[:1]
        return [each.replace("M", said).replace("H", own) for each in shapes for own in hours]
