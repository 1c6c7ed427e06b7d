"""Turns tokens as written into the words that are counted."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from textcomp.ragged import Coded, Words

UNKNOWN_WORD = "<unk>"

_SPELLINGS = {"’": "'", "ʼ": "'", "\u00ad": "", "\u2060": "", "\ufe0f": "", "\ufe0e": ""}
_ALPHANUMERIC = re.compile(r"[^\W_]")


def normalised(forms: Sequence[str], keep_case: bool) -> list[str]:
    """NFKC, with straight apostrophes, in lower case unless `keep_case`."""
    text = "\n".join(forms)
    if text.count("\n") >= len(forms):
        text = "\n".join(form.replace("\n", " ") for form in forms)
    for written, normal in _SPELLINGS.items():
        text = text.replace(written, normal)
    text = unicodedata.normalize("NFKC", text)
    return (text if keep_case else text.lower()).split("\n") if forms else []


def are_words(tokens: Coded, keep_punctuation: bool = False) -> np.ndarray:
    """Which tokens hold a letter or digit; with `keep_punctuation`, which are not blank."""
    forms = tokens.values
    is_word = np.fromiter(map(str.isalnum, forms), bool, len(forms))
    for place in np.flatnonzero(~is_word).tolist():
        form = forms[place]
        is_word[place] = bool(form.strip() if keep_punctuation else _ALPHANUMERIC.search(form))
    return is_word.take(tokens.codes)


def kept(words: Words, keep: np.ndarray, keep_case: bool) -> Words:
    """The tokens that `keep` marks, normalised."""
    dropped = np.flatnonzero(~keep)
    tokens = Coded(normalised(words.tokens.values, keep_case), words.tokens.codes[keep])
    return Words(tokens, words.offsets - np.searchsorted(dropped, words.offsets))
