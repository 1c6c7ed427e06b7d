"""Utterances as word networks: chains of words that branch at each `{ a / b }`."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from textcomp.ragged import Texts
from textcomp.scoring.nist import (
    CLOSE,
    NOTHING,
    OPEN,
    OPTIONAL,
    OR,
    alternation_tokens,
    has_alternations,
)
from textcomp.text.marks import without_marks
from textcomp.text.normal import normalised
from textcomp.text.scan import split_at

START, JOIN, EMPTY, FIRST_WORD = range(4)  # the symbols of nodes that are no words, then words
PUNCTUATION = '.,;:!?"¡¿…„“”«»‹›—–।؟،。、「」『』'
_JOIN_TOKEN, _EMPTY_TOKEN = "\ufdd0", "<sil>"  # no character, and a mark
_WHITE_SPACE = "\t\n\v\f\r \x85\xa0\u2002\u2003\u2009\u2028\u2029\u202f\u3000"


@dataclass(frozen=True)
class ScoringRules:
    """When two words are the same, and what an error costs. The fields are options of `wer`."""

    keep_case: bool = False
    keep_punctuation: bool = False
    language: str | None = None
    optional_words: bool = False
    sclite_costs: bool = False


@dataclass(frozen=True)
class Networks:
    """Each utterance's nodes, from its START. A node follows the one `back` places before it.

    A JOIN ends two branches, whose last nodes are `back` and `other` places before it.
    """

    symbols: np.ndarray
    back: np.ndarray
    other: np.ndarray
    is_optional: np.ndarray
    offsets: np.ndarray


@dataclass
class Alphabet:
    """Numbers the words of several transcripts alike."""

    rules: ScoringRules
    is_nist: bool  # a lone `@` is then no word
    words: dict[str, int] = field(
        default_factory=lambda: {"\n": START, _JOIN_TOKEN: JOIN, "": EMPTY}
    )
    has_punctuation: bool = False
    has_optional_words: bool = False

    def networks(self, texts: Sequence[str]) -> Networks:
        texts = [without_marks(text) if "[" in text or "(" in text else text for text in texts]
        links = {}
        for row in [row for row, text in enumerate(texts) if OPEN in text]:
            if has_alternations(texts[row]):
                texts[row], links[row] = _branched(texts[row])
        tokens = split_at(Texts.of(texts), _WHITE_SPACE)
        codes = np.insert(tokens.tokens.codes, tokens.offsets[:-1], -1)
        symbols, is_optional = (kinds.take(codes) for kinds in self._symbols(tokens.tokens.values))
        offsets = tokens.offsets + np.arange(len(texts) + 1)
        back, other = np.ones(len(codes), np.int32), np.zeros(len(codes), np.int32)
        for row, (backs, others) in links.items():
            nodes = slice(offsets[row] + 1, offsets[row + 1])
            back[nodes], other[nodes] = backs, others
        return Networks(symbols, back, other, is_optional, offsets)

    def _symbols(self, tokens: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Each token's symbol, and whether it is optional. START comes last."""
        symbols, optional = [], []
        written = [token if token.isalnum() else without_marks(token) for token in tokens]
        for word in normalised(written, self.rules.keep_case, self.rules.language):
            word, is_optional = (word, False) if word.isalnum() else self._bare(word)
            symbols.append(self.words.setdefault(word, len(self.words)))
            optional.append(is_optional)
        return np.array([*symbols, START], np.int32), np.array([*optional, False])

    def _bare(self, word: str) -> tuple[str, bool]:
        """A word without the punctuation around it, and whether it is optional."""
        if not self.rules.keep_punctuation and (bare := word.strip(PUNCTUATION)) != word:
            word, self.has_punctuation = bare, True
        if found := OPTIONAL.fullmatch(word):
            self.has_optional_words = True
            if self.rules.optional_words:
                return found[1], True
        return "" if word == NOTHING and self.is_nist else word, False


def _branched(text: str) -> tuple[str, tuple[list[int], list[int]]]:
    """The nodes of a text with alternations, as tokens, with their `back` and `other`."""
    tokens: list[str] = []
    back: list[int] = []
    other: list[int] = []
    opened: list[list[int]] = []  # where each open alternation starts, and its last branch ends
    last = -1

    def add(token: str, after: int, also: int | None = None) -> int:
        back.append(len(tokens) - after)
        other.append(0 if also is None else len(tokens) - also)
        tokens.append(token)
        return len(tokens) - 1

    for token in alternation_tokens(text):
        if token == OPEN:
            opened.append([last])
        elif token in (OR, CLOSE) and opened:
            start, *earlier = opened.pop()
            last = add(_JOIN_TOKEN, earlier[0], last) if earlier else last
            if token == OR:
                opened.append([start, last])
                last = start
        else:
            last = add(_EMPTY_TOKEN if token == NOTHING and opened else token, last)
    return " ".join(tokens), (back, other)
