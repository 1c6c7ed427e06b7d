"""Finds a lexicon's phones among a channel's symbols, across case, stress and notation."""

from collections.abc import Iterable, Sequence
from itertools import chain

from textcomp.errors import TextcompError, some
from textcomp.phonetics.channels import Channel
from textcomp.phonetics.phones import english_name, is_arpabet, unstressed
from textcomp.phonetics.words import Word

MOST_PHONES = 1000  # in a channel


def class_symbol(name: str, phones: Sequence[str]) -> str:
    """A working class names its phones, as in `low=B|D|G`, so that a saved channel stands alone."""
    return f"{name}=" * bool(name) + "|".join(phones)


def members(symbol: str) -> list[str]:
    """The phones of a working class, or the one phone of any other symbol."""
    phones = (symbol.partition("=")[2] or symbol).split("|")
    return phones if all(phones) else [symbol]


def find(phones: Iterable[str], symbols: Sequence[str]) -> dict[str, int]:
    """The place among `symbols` of each phone that is there."""
    exact = {phone: place for place, symbol in enumerate(symbols) for phone in members(symbol)}
    letters = "".join(exact)
    one_case = letters in (letters.upper(), letters.lower())
    arpabet = sum(map(is_arpabet, exact)) > 0.8 * len(exact)
    loose: dict[str, int] = {}
    for phone in sorted(exact, key=lambda phone: not phone.endswith("1")):  # stressed ones first
        loose.setdefault(english_name(phone.upper() if arpabet else phone), exact[phone])
    found = {}
    for phone in phones:
        plain = unstressed(phone)
        places = [exact.get(phone), exact.get(plain), loose.get(english_name(phone))]
        if one_case and plain.isascii():
            places += [exact.get(plain.upper()), exact.get(plain.lower())]
        if (place := next((place for place in places if place is not None), None)) is not None:
            found[phone] = place
    return found


def phones_of(words: Iterable[Word]) -> set[str]:
    return set(chain.from_iterable(chain.from_iterable(word.forms for word in words)))


def number_phones(words: Sequence[Word], channel: Channel) -> dict[str, int]:
    """The place in `channel.phones` of each phone of some words."""
    found = find(phones := sorted(phones_of(words)), channel.phones)
    if len(found) < len(phones):
        examples = {p: word.text for word in words for form in word.forms for p in form}
        lacking = (f"'{p}' (in '{word}')" for p, word in examples.items() if p not in found)
        raise TextcompError(
            f"the channel '{channel.name}' lacks the phone {some(lacking, 5)}. "
            "Use a channel with the lexicon's phones, or correct the pronunciation."
        )
    return found
