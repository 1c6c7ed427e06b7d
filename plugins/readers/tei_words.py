"""The words of a TEI file that has its own lemmas and parts of speech."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from textcomp import Sentence
from textcomp.text.penn import universal_tag

from .tagged_text import UNIVERSAL, is_punctuation

_UNTAGGED = re.compile(r"\w+(?:['’]\w+)*|\S")
_ENDINGS = (".", "!", "?", "…", "。", "！", "？")


@dataclass(frozen=True, eq=False)
class Token:
    """The attributes of one `w` or `pc` element. No two are equal."""

    lemma: str | None
    pos: str | None


Piece = tuple[Token | None, str]  # some text, and the token that it is in


def token_of(tag: str, attributes: dict[str, str]) -> Token:
    in_features = re.search(r"UPosTag=(\w+)", attributes.get("msd", ""))
    pos = attributes.get("upos") or (in_features and in_features[1]) or attributes.get("pos")
    return Token(attributes.get("lemma") or attributes.get("hw"), "PUNCT" if tag == "pc" else pos)


def is_tagged(pieces: Iterable[Piece]) -> bool:
    """Whether at least half the words have a lemma or a tag."""
    lead = tagged = 0
    for token, text in pieces:
        is_given = token and (token.lemma or token.pos not in (None, "PUNCT"))
        words = len(re.findall(r"\w+", text))
        lead, tagged = lead + (words if is_given else -words), tagged + bool(is_given)
    return tagged > 0 and lead >= 0


def sentences_of(blocks: list[list[Piece]]) -> Iterator[Sentence]:
    """A block is a sentence, or several if it has full stops. What no word has is left out."""
    tokens = [token for block in blocks for token, _ in block if token]
    has_lemmas = any(token.lemma for token in tokens)
    has_tags = any(token.pos not in (None, "PUNCT") for token in tokens)
    for block in blocks:
        words: list[Piece] = []
        for token, text in block:
            for word in filter(None, [text]) if token else _UNTAGGED.findall(text):
                is_capital = word[0].isalpha() and not word[0].islower()
                if words and words[-1][1] in _ENDINGS and is_capital:
                    yield _sentence(words, has_lemmas, has_tags)
                    words = []
                words.append((token, word))
        if words:
            yield _sentence(words, has_lemmas, has_tags)


def _sentence(pieces: list[Piece], has_lemmas: bool, has_tags: bool) -> Sentence:
    """A word with no lemma is its own, and one with no tag is X."""
    sentence = Sentence([word for _, word in pieces])
    if has_lemmas:
        sentence.lemmas = [(token and token.lemma) or word for token, word in pieces]
    if has_tags:
        sentence.pos = [(token and token.pos) or "X" for token, _ in pieces]
        sentence.upos = list(map(_universal, sentence.pos, sentence.words))
    return sentence


def _universal(tag: str, word: str) -> str:
    if is_punctuation(word):
        return "PUNCT"
    return UNIVERSAL.get(tag.upper()) or UNIVERSAL.get(universal_tag(tag, word, "", []), "X")
