"""Numbers in words, by the rules of the Unicode CLDR."""

import re
from decimal import Decimal
from functools import cache
from typing import Any, Literal

from textcomp.text.verbalisation.cache import remembered

Kind = Literal["cardinal", "ordinal", "year"]

LONGEST_CARDINAL = 12  # digits; a longer number is read digit by digit
YEARS = range(1100, 2100)
SOFT_HYPHEN = "\xad"  # CLDR has one between the parts of a word such as zweihundert
_RULE_FILES = {"nb": "no", "zh-tw": "zh_Hant", "zh-hant": "zh_Hant", "tl": "fil"}
# From these numbers on, unicode-rbnf gives the words of another number. So it does for some years.
_WRONG_FROM = {"sl": 3_000, "ga": 20_000, "lt": 100_000, "zu": 200_000}
_WRONG_YEARS = ("ak", "ja", "yue", "zh")
_NOMINATIVE = re.compile(
    r"spellout-(cardinal|ordinal)(-(masculine|feminine|neuter|common|reale|alternate2|native"
    r"|native-attributive|masculine-adjective|n|r))?"
)


@remembered
def number_in_words(value: int | Decimal, language: str, kind: Kind = "cardinal") -> str:
    """A number by the rules of the Unicode CLDR, or in digits if the language has none."""
    forms = _by_rules(value, rule_files(language)[:1], kind).values()
    return next(iter(forms), str(value)).replace(SOFT_HYPHEN, "")


@remembered
def inflected(value: int, language: str, kind: Kind = "cardinal") -> dict[str, str]:
    """The forms of a number before a noun, by the name of CLDR's rule set."""
    forms = _by_rules(value, rule_files(language)[:1], kind).items()
    return {
        name: said.replace(SOFT_HYPHEN, "") for name, said in forms if _NOMINATIVE.fullmatch(name)
    }


@remembered
def every_form(value: int | Decimal, language: str, kind: Kind = "cardinal") -> list[str]:
    """A number in each gender, case and region, with long words both whole and in parts."""
    files = ([file] for file in rule_files(language))
    forms = [said for file in files for said in _by_rules(value, file, kind).values()]
    return list(
        dict.fromkeys(said.replace(SOFT_HYPHEN, gap) for gap in ("", " ") for said in forms)
    )


@cache
def rule_files(language: str) -> list[str]:
    """CLDR's rules for a language: those of its own region first, then the others."""
    from unicode_rbnf import RbnfEngine

    main = language.partition("-")[0]
    own = _RULE_FILES.get(language, language).lower().replace("-", "_")
    files = RbnfEngine.get_supported_languages()
    related = [file for file in files if file.partition("_")[0] == _RULE_FILES.get(main, main)]
    return sorted(related, key=lambda file: file.lower() != own)


def _by_rules(value: int | Decimal, files: list[str], kind: Kind) -> dict[str, str]:
    """By rule set, the usual one first. Empty if there is no rule for this number."""
    from unicode_rbnf import FormatOptions, FormatPurpose
    from unicode_rbnf.engine import RbnfError

    main = "".join(files).partition("_")[0]
    is_wrong = main in _WRONG_FROM and value >= _WRONG_FROM[main]
    if not files or is_wrong or (kind == "year" and main in _WRONG_YEARS):
        return {}
    keep = FormatOptions.PRESERVE_SOFT_HYPENS
    try:
        found = _engine(files[0]).format_number(value, FormatPurpose[kind.upper()], options=keep)
    except (RbnfError, ValueError, RecursionError):
        return {}
    forms = {found.text_ruleset: found.text} | found.text_by_ruleset
    return {
        name: " ".join(re.sub("[-,\u200b]", " ", said).split())
        for name, said in forms.items()
        if said and "financial" not in name and not any(map(str.isdecimal, said))
    }


@cache
def _engine(file: str) -> Any:
    from unicode_rbnf import RbnfEngine

    return RbnfEngine.for_language(file)
