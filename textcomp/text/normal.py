"""Turns tokens as written into the words that are counted.

sql/macros/2_phrases.sql does the same for queries.
"""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from textcomp.ragged import Coded, Words
from textcomp.text.characters import APOSTROPHES, THIN_SPACES, UNSPELT
from textcomp.text.marks import is_mark

UNKNOWN_WORD = "<unk>"
DOTLESS_I = ("tr", "az", "crh")  # languages in which I is the capital of ı
_BOUNDARIES = ("<s>", "</s>")
_UNKNOWN = dict.fromkeys(("<UNK>", "[unk]", "[UNK]"), UNKNOWN_WORD)
_SPELLINGS = dict.fromkeys(APOSTROPHES[1:], "'") | dict.fromkeys(UNSPELT, "")
_THOUSANDS = re.compile(rf"(?<=\d)[{THIN_SPACES}](?=\d)")
_GERSHAYIM = re.compile('"(?<=[א-ת]")(?=[א-ת])')
_ALPHANUMERIC = re.compile(r"[^\W_]")

# The starts of a word that are words of their own. In Italian, any is.
ELIDED = {
    "fr": "[cçdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu",
    "it": r"[^\W\d_]+",
    "ca": "[dlmnst]",
    "oc": "[dlmnst]|qu",
}


def normalised(forms: Sequence[str], keep_case: bool, language: str | None = None) -> list[str]:
    """NFKC, with straight apostrophes, in the language's lower case unless `keep_case`."""
    text = "\0".join(forms)
    if text.count("\0") >= len(forms):
        text = "\0".join(form.replace("\0", " ") for form in forms)
    for written, normal in (_SPELLINGS | _UNKNOWN).items():
        text = text.replace(written, normal)
    if any(space in text for space in THIN_SPACES):
        text = _THOUSANDS.sub("", text)
    text = _GERSHAYIM.sub("״", unicodedata.normalize("NFKC", text))
    if not keep_case:
        text = (text.replace("I", "ı") if language in DOTLESS_I else text).replace("İ", "i").lower()
    return text.split("\0") if forms else []


def split_elisions(words: Words, language: str) -> Words:
    """`l'arbre` is `l'` and `arbre` in French, but `aujourd'hui` is one word."""
    if language not in ELIDED:
        return words
    elided = re.compile(rf"(?:{ELIDED[language]})[{APOSTROPHES}](?=.)", re.IGNORECASE)

    def parts(form: str) -> list[str]:
        found, at = [], 0
        while match := elided.match(form, at):
            found.append(match[0])
            at = match.end()
        return [*found, form[at:]]

    spread = Words.of(map(parts, words.tokens.values)).take(words.tokens.codes)
    return Words(spread.tokens, spread.offsets[words.offsets])


def are_words(tokens: Coded, keep_punctuation: bool, keep_marks: bool = False) -> np.ndarray:
    """Which tokens hold a letter or digit; with `keep_punctuation`, which are not blank.

    Of the marks, only the unknown word counts; with `keep_marks`, all but sentence boundaries.
    """

    def is_kept(form: str) -> bool:
        if is_mark(form):
            is_unknown = form == UNKNOWN_WORD or form in _UNKNOWN
            return form.lower() not in _BOUNDARIES if keep_marks else is_unknown
        return bool(form.strip() if keep_punctuation else _ALPHANUMERIC.search(form))

    forms = tokens.values
    is_word = np.fromiter(map(str.isalnum, forms), bool, len(forms))
    others = np.flatnonzero(~is_word)
    is_word[others] = [is_kept(forms[place]) for place in others.tolist()]
    return is_word.take(tokens.codes)


def kept(words: Words, keep: np.ndarray, keep_case: bool, language: str | None) -> Words:
    """The tokens that `keep` marks, normalised."""
    places = np.flatnonzero(keep)
    forms = normalised(words.tokens.values, keep_case, language)
    tokens = Coded(forms, words.tokens.codes.take(places))
    return Words(tokens, np.searchsorted(places, words.offsets))
