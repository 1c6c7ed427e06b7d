"""American English: the CMU Pronouncing Dictionary, and a guess for the words that it lacks."""

import re

import textcomp
from textcomp.phonetics import Form
from textcomp.text.verbalisation.english import read_aloud
from textcomp.text.verbalisation.readings import unaccented
from textcomp.vocabularies import Pronouncer

from .dictionary import look_up
from .spelling import speller

_INITIALS = re.compile(r"[A-Z]{2,3}|(?=.*[^AEIOUY]{3})[A-Z]{4,5}")


@textcomp.hookimpl
def register_pronouncers(register: textcomp.Register) -> None:
    register(
        Pronouncer(
            "english",
            "American English, from the CMU Pronouncing Dictionary",
            languages=["en"],
            pronounce=lambda word, language: look_up(word),
            guess=lambda word, language: guess(word),
            read_aloud=lambda text: read_aloud(text, look_up),
        )
    )


def guess(word: str) -> Form:
    letters = unaccented(word.casefold())
    if not re.fullmatch(r"[a-z']+", letters):
        return ()
    if len(pieces := re.split(r"(?<=[a-z])(?=[A-Z])", word)) > 1:
        return sum(((look_up(piece) or [guess(piece)])[0] for piece in pieces), ())
    is_initials = not re.search("[aeiouy]", letters) or _INITIALS.fullmatch(word)
    if not is_initials and (form := speller().guess(letters)):
        return form
    return sum((look_up(f"{letter}.")[0] for letter in letters if letter != "'"), ())
