"""What a pronouncer plugin registers, and numbers in words in any language."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from decimal import Decimal
from functools import cache
from typing import Any, Literal, NamedTuple

from textcomp.phonetics.words import Form

SILENT = "\"'.,;:!?¿¡()«»“”„…。、"
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,11})([.,]\d\d?)?")
_UNIT = re.compile(r"[b-df-hj-np-tv-xz]{1,3}", re.IGNORECASE)  # such as kg, after a number


class Reading(NamedTuple):
    """The ways to say a stretch of text in plain words, the usual one first."""

    ways: Sequence[str]
    guessed: bool = False


@dataclass(frozen=True)
class Pronouncer:
    """Gives the phones of the words of some `languages`, or of any other if it names none.

    `pronounce(word, language)` gives a word's forms in ARPAbet or IPA, or none if it is unknown;
    `guess` then gives one form. `read_aloud` turns a text's numbers and symbols into words.
    With a `script`, a regular expression, it takes only what matches, and leaves the rest to
    English. `source` is what tables show as the origin of its forms.
    """

    name: str
    summary: str
    _: KW_ONLY
    pronounce: Callable[[str, str], Sequence[Form]]
    languages: Sequence[str] = ()
    guess: Callable[[str, str], Form] | None = None
    read_aloud: Callable[[str], Iterable[Reading]] | None = None
    script: str | None = None
    source: str = "dictionary"


def read_numbers(text: str, language: str) -> Iterator[Reading]:
    """For a pronouncer without `read_aloud`. Symbols and units are left to it, as guesses."""
    tokens, follows_number = text.split(), False
    for place, token in enumerate(tokens, 1):
        word = token.strip(SILENT)
        if is_number := bool(_NUMBER.fullmatch(word)):
            may_be_ordinal = token.endswith(".") and place < len(tokens)  # as in "3. März"
            said = number_in_words(Decimal(word.replace(",", ".")), language)
            yield Reading([said], guessed=may_be_ordinal)
        elif word:
            is_symbol = re.search(r"[^\w'\u0300-\u0fff-]|\d", word)
            yield Reading([word], bool(is_symbol or (follows_number and _UNIT.fullmatch(word))))
        follows_number = is_number


@cache
def number_in_words(
    value: int | Decimal, language: str, kind: Literal["cardinal", "ordinal", "year"] = "cardinal"
) -> str:
    """A number by the rules of the Unicode CLDR, or in digits if the language has none."""
    from unicode_rbnf import FormatPurpose

    if (rules := _number_rules(language.partition("-")[0])) is None:
        return str(value)
    words = rules.format_number(value, FormatPurpose[kind.upper()]).text
    return " ".join(words.replace("-", " ").replace(",", " ").split())


@cache
def _number_rules(language: str) -> Any:
    from unicode_rbnf import RbnfEngine

    is_known = language in RbnfEngine.get_supported_languages()
    return RbnfEngine.for_language(language) if is_known else None
