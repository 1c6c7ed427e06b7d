"""The language of each utterance, which decides how its figures are read."""

import re

from textcomp.scoring.pairing import Paired
from textcomp.text.language import SAMPLE, FileLanguages
from textcomp.text.verbalisation.numbers import LONGEST_CARDINAL, every_form

# Those that a few words are tried in, if they spell out a number.
LIKELY = "en de fr es it pt nl pl ru uk sv tr ar hi zh ja ko".split()  # noqa: SIM905


def languages_of(paired: Paired, given: str | None) -> list[str]:
    """Each utterance's language: as given, or judged from the reference and perhaps the systems."""
    if given:
        return [given] * len(paired.ids)
    if sum(map(len, paired.reference[:SAMPLE])) >= SAMPLE:
        return FileLanguages().of(paired.reference)
    texts = list(map(" ".join, zip(paired.reference, *paired.hypotheses.values(), strict=True)))
    return list(map(_by_numbers, texts, FileLanguages().of(texts)))


def _by_numbers(text: str, judged: str) -> str:
    """The language in which the text's digits are also there in words."""
    values = {int(digits) for digits in re.findall(rf"\d{{1,{LONGEST_CARDINAL}}}", text[:SAMPLE])}
    words = " " + re.sub(r"\W+", " ", text.lower()) + " "

    def letters_found(language: str) -> int:
        forms = (said.lower() for value in values for said in every_form(value, language))
        return sum(len(said) for said in forms if f" {said} " in words and len(said.encode()) > 2)

    return (
        judged if not values or letters_found(judged) else max([judged, *LIKELY], key=letters_found)
    )
