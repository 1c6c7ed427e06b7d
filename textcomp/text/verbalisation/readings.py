"""A reading: the words in which a stretch of text is said."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

_CANTONESE = re.compile(r"zh(-han[st])?-(hk|mo|yue)\b.*")


class Reading(NamedTuple):
    """The ways to say a stretch of text in plain words, the usual one first."""

    ways: Sequence[str]
    guessed: bool = False


def spoken_language(code: str) -> str:
    """A language code with its region, in one spelling. Hong Kong and Macau speak Cantonese."""
    code = code.lower().replace("_", "-")
    return "yue" if _CANTONESE.fullmatch(code) else re.sub(r"^cmn\b", "zh", code)


def tidied(text: str) -> str:
    """A text as the rules expect it: NFKC, with single spaces and no invisible characters."""
    if text.isascii():
        return " ".join(text.split())
    spaced = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text).replace("’", "'").replace("º", "°")
    visible = (c for c in unicodedata.normalize("NFKC", spaced) if unicodedata.category(c) != "Cf")
    return " ".join("".join(visible).split())


def unaccented(word: str) -> str:
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def table_of(text: str) -> dict[str, list[str]]:
    """Entries such as `lb lbs=pound/pounds`, with `;` between them."""
    entries = (entry.split("=") for entry in re.split(r";\s*", text))
    return {key: names.split("/") for keys, names in entries for key in keys.split()}
