"""What a pronouncer plugin registers, and numbers in words in any language."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from decimal import Decimal
from functools import cache
from typing import Any, Literal, NamedTuple

from textcomp.phonetics.words import Form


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
