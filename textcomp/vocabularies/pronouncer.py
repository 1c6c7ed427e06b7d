"""Finds the surface forms of any word or phrase, and says where they came from."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from textcomp.errors import TextcompError
from textcomp.phonetics.words import BOUNDARY, Forms, Word, in_sequence, likeliest
from textcomp.vocabularies import english, japanese, numerals
from textcomp.vocabularies.lexicons import Lexicon, folded
from textcomp.vocabularies.rules import Rule, apply_rules
from textcomp.vocabularies.spelling import speller

LONGEST = 300  # characters in a word or phrase
SOURCES = ("lexicon", "dictionary", "japanese", "generated")  # a phrase has its least sure one
SYMBOLS = {"&": "and", "+": "plus", "%": "percent", "@": "at", "=": "equals", "°": "degrees"}
_JAPANESE = re.compile(r"(?=\d*[々-〇ぁ-ヺ㐀-鿿])[\d々-〇ぁ-ヴー㐀-鿿]+")
_PIECE = re.compile(
    rf"{_JAPANESE.pattern}|{numerals.NUMBER}|[^\W\d_々-鿿]+(?:'[a-zA-Z]+)*|[々-ヺ]|[&+%@=°]"
)
_INITIALS = re.compile(r"[A-Z]{2,3}|(?=.*[^AEIOUY]{3})[A-Z]{4,5}")

Part = tuple[Forms, str]


@dataclass
class Pronouncer:
    """The user's lexicon comes first, then the built-in English and Japanese, then a guess."""

    lexicon: Lexicon = field(default_factory=dict)
    rules: Sequence[Rule] = ()

    def word(self, text: str, alone: bool = True) -> Word:
        """A word or phrase. Said `alone`, "a" is the letter and never the article."""
        if len(text) > LONGEST:
            raise TextcompError(
                f"'{text[:40]}...' is over {LONGEST} characters long. Give one command a line."
            )
        parts = self._phrase(text, alone)
        if self.rules and parts:
            edge: Forms = {(): 1.0}
            marked = in_sequence([edge, *(forms for forms, _ in parts), edge], (BOUNDARY,))
            surface = apply_rules(self.rules, marked).items()
            forms = likeliest((tuple(p for p in form if p != BOUNDARY), q) for form, q in surface)
        else:
            forms = in_sequence([forms for forms, _ in parts] or [{}])
        if not any(forms):
            raise TextcompError(
                f"'{text}' has nothing to pronounce. Spell it out, or add it to a --lexicon."
            )
        if () in forms:
            forms = likeliest((form, share) for form, share in forms.items() if form)
        return Word(text, forms, max((source for _, source in parts), key=SOURCES.index))

    def _phrase(self, text: str, alone: bool = False) -> list[Part]:
        if (key := folded(text)) in self.lexicon:
            return [(self.lexicon[key], "lexicon")]
        if alone and re.fullmatch(r"[a-z]", key):
            return self._token(f"{key}.")
        plain = unicodedata.normalize("NFKC", text).replace("’", "'")
        plain = re.sub(r"(?<!\S)[-−](?=\d)", "minus ", plain)
        plain = re.sub(r"\$(\d(?:[\d,.]*\d)?)", r"\1 dollars", plain)
        return [part for token in plain.split() for part in self._token(token)]

    def _token(self, token: str) -> list[Part]:
        if known := self._known(token):
            return [known]
        return [part for piece in _PIECE.findall(token) for part in self._piece(piece)]

    def _known(self, word: str) -> Part | None:
        key = word.casefold()
        for name in (key, key.removesuffix(".")):
            if name in self.lexicon:
                return self.lexicon[name], "lexicon"
        if forms := english.look_up(key) or english.look_up(_unaccented(key)):
            return dict.fromkeys(forms, 1 / len(forms)), "dictionary"
        return None

    def _piece(self, piece: str) -> list[Part]:
        if known := self._known(SYMBOLS.get(piece, piece)):
            return [known]
        if _JAPANESE.fullmatch(piece):
            return [({japanese.pronounce(piece): 1.0}, "japanese")]
        if piece[0].isdecimal():
            ways = [self._phrase(" ".join(words)) for words in numerals.readings(piece)]
            said = [in_sequence(forms for forms, _ in parts) for parts in ways]
            return [(likeliest(pair for forms in said for pair in forms.items()), ways[0][0][1])]
        return [(self._guess(piece), "generated")]

    def _guess(self, word: str) -> Forms:
        letters = _unaccented(word.casefold())
        if not re.fullmatch(r"[a-z']+", letters):
            raise TextcompError(
                f"'{word}' is neither English nor Japanese. Give its phones in a --lexicon."
            )
        if len(pieces := re.split(r"(?<=[a-z])(?=[A-Z])", word)) > 1:
            return in_sequence(forms for piece in pieces for forms, _ in self._piece(piece))
        is_initials = not re.search("[aeiouy]", letters) or _INITIALS.fullmatch(word)
        if not is_initials and (form := speller().guess(letters)):
            return {form: 1.0}
        return in_sequence(self._token(f"{letter}.")[0][0] for letter in letters if letter != "'")


def _unaccented(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
