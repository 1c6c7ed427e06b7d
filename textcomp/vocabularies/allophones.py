"""Turns a narrow IPA transcription of English, such as MFA's, into the dictionary's phonemes."""

import re
import unicodedata

from textcomp.phonetics.phones import describe, english_name, is_arpabet, names_in
from textcomp.phonetics.words import Form, likeliest
from textcomp.vocabularies.lexicons import Lexicon

_PHONEMES = names_in(
    "c=K ɟ=G ç=HH ɦ=HH ɲ=N ɱ=M ʎ=L r=R ɻ=R ɾ=T ʔ=T ʍ=W ʉ=UW ɐ=AH ɨ=IH ᵻ=IH ɒ=AA a=AA e=EY o=OW "
    "ɜ=ER əw=OW əʉ=OW"
)
_SYLLABIC, _NASAL_TAP = "\u0329", "ɾ̃"


def is_ipa(lexicon: Lexicon) -> bool:
    """Whether a lexicon's phones are IPA symbols."""
    phones = {phone for forms in lexicon.values() for form in forms for phone in form}
    return not all(map(is_arpabet, phones)) and all(map(describe, phones))


def as_phonemes(lexicon: Lexicon) -> Lexicon:
    """An English lexicon in IPA, in ARPAbet: `tʰ ʉː` becomes `T UW`."""
    return {
        word: likeliest((sum(map(_phonemes, form), ()), share) for form, share in forms.items())
        for word, forms in lexicon.items()
    }


def _phonemes(phone: str) -> Form:
    plain = re.sub(r"[ʰʲʷˈˌːˑ\u0300-\u0326\u0328-\u036f]", "", unicodedata.normalize("NFD", phone))
    plain = unicodedata.normalize("NFC", plain)  # ç keeps its cedilla
    name = "N" if phone == _NASAL_TAP else _PHONEMES.get(plain) or english_name(plain)
    return ("AH", name) if _SYLLABIC in phone else (name,)
