"""Normalisers: what the words of a transcript are under `--normalise none` and `whisper`."""

import re
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from textcomp.extend.registry import Registry
from textcomp.ragged import Coded, Texts, Words
from textcomp.scoring.equivalences import Equivalences
from textcomp.scoring.networks import NEXT_SEGMENT
from textcomp.scoring.nist import OPTIONAL, plain_words
from textcomp.scoring.rules import ScoringRules
from textcomp.text.characters import UNSPACED_SCRIPTS
from textcomp.text.language import language_code
from textcomp.text.marks import without_marks
from textcomp.text.normal import normalised
from textcomp.text.scan import split_at

WHITE_SPACE = "\t\n\v\f\r \x85\xa0\u2002\u2003\u2009\u2028\u2029\u202f\u3000"
PUNCTUATION = '.,;:!?"¡¿…„“”«»‹›—–।؟،。、「」『』'
_INVISIBLE = re.compile("[\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


class Verbatim:
    """The normaliser whose words stand between spaces, as in sclite. The others extend it.

    A text is `prepared` and cut at spaces into chunks. Chunks that are read together are `joined`
    into a piece. A piece's `readings` are alternations over stretches of text, which have `words`.
    """

    def __init__(self, rules: ScoringRules, registry: Registry, language: str) -> None:
        self.rules, self.language = rules, language_code(language)
        self._equivalences = Equivalences(map(self._phrases, rules.equivalences))

    def marked(self, texts: Sequence[str], is_hypothesis: bool) -> list[str]:
        """Prepared texts, with alternations for the user's equivalences."""
        texts = self.prepared(texts, is_hypothesis)
        return list(map(self._equivalences.marked, texts)) if self.rules.equivalences else texts

    def _phrases(self, group: Sequence[str]) -> Sequence[str]:
        return group

    def prepared(self, texts: Sequence[str], is_hypothesis: bool) -> list[str]:
        return [without_marks(text) if "[" in text or "(" in text else text for text in texts]

    def joined(self, chunks: Coded) -> np.ndarray:
        """Whether each chunk is read together with the one before it."""
        return np.zeros(len(chunks), bool)

    def readings(self, piece: str) -> str:
        return piece

    def words(self, stretches: Sequence[str]) -> Words:
        """An optional word keeps its brackets."""
        written = split_at(Texts.of(stretches), WHITE_SPACE)
        tokens = written.tokens.values
        forms = [each if each.isalnum() else _unmarked(each) for each in tokens]
        forms = normalised(forms, self.rules.text.keep_case, self.language)
        if not self.rules.text.keep_punctuation:
            forms = [each.strip(PUNCTUATION) for each in forms]
        return Words(Coded(forms, written.tokens.codes), written.offsets)


def _unmarked(token: str) -> str:
    return without_marks(token if token.isascii() else _INVISIBLE.sub("", token))


class Whisper(Verbatim):
    """Whisper's normaliser, as the leaderboards use it. Unspaced scripts go by character."""

    def prepared(self, texts: Sequence[str], is_hypothesis: bool) -> list[str]:
        return list(map(self._normalised, texts))

    def words(self, stretches: Sequence[str]) -> Words:
        return split_at(Texts.of(stretches), WHITE_SPACE)

    def _phrases(self, group: Sequence[str]) -> Sequence[str]:
        return [self._normalised(phrase).strip() for phrase in group]

    def _normalised(self, text: str) -> str:
        text = plain_words(text) if "{" in text else text
        if self.rules.optional_words:
            text = OPTIONAL.sub("", text)
        whole = _whisper(self.language == "en")(re.sub(f"{NEXT_SEGMENT} ?", "", text))
        whole = UNSPACED_SCRIPTS.sub(r" \g<0> ", whole) if not whole.isascii() else whole
        return _with_segments(whole.split(), text) if NEXT_SEGMENT in text else whole


@cache
def _whisper(is_english: bool) -> Callable[[str], str]:
    from whisper_normalizer.basic import BasicTextNormalizer
    from whisper_normalizer.english import EnglishTextNormalizer

    return EnglishTextNormalizer() if is_english else BasicTextNormalizer()


def _with_segments(words: list[str], text: str) -> str:
    """Normalised words, with the starts of segments where they best fit the written text."""
    from rapidfuzz.distance import Levenshtein

    spaced = UNSPACED_SCRIPTS.sub(r" \g<0> ", text.lower())
    segments = [re.findall(r"\w+", each) for each in spaced.split(NEXT_SEGMENT)[1:]]
    written = [word for each in segments for word in each]
    places = [len(words)] * (len(written) + 1)
    for _, start, end, first, last in Levenshtein.opcodes(written, words).as_list():
        places[start:end] = [min(first + step, last) for step in range(end - start)]
    starts = np.array(places)[np.cumsum([0, *map(len, segments[:-1])])]
    starts[0] = 0
    return " ".join(np.insert(np.array(words, object), starts, NEXT_SEGMENT).tolist())
