"""The tagged conversations of ATR: English `.SHP` and Japanese `.DEC`, a word on each line."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from textcomp import Document, Input, Sentence

from .tagged_text import in_parts, is_punctuation

ENGLISH_CONTENT = {"10": "NOUN", "20": "VERB", "30": "ADJ", "40": "ADV"}
JAPANESE_CONTENT = dict.fromkeys(["1", "3", "4", "5", "32"], "CONTENT")


class Word(NamedTuple):
    conversation: str
    sentence: object
    surface: str
    standard: str
    code: str


def read_shp(source: Input) -> Iterator[Document]:
    words = (Word(f[0], f[1:3], f[5], f[6] or f[5], f[7]) for f in _fields(source, "_") if f[5])
    return _documents(source, words, ENGLISH_CONTENT, "en")


def read_dec(source: Input) -> Iterator[Document]:
    return _documents(source, _japanese_words(source), JAPANESE_CONTENT, "ja")


def _japanese_words(source: Input) -> Iterator[Word]:
    """The place of the surface form is not documented, so the standard form stands for it."""
    sentence = 0
    for fields in _fields(source, ","):
        if fields[7]:
            yield Word(fields[0], sentence, fields[7], fields[7], "".join(fields[8:9]))
        else:
            sentence += 1


def _fields(source: Input, separator: str) -> Iterator[list[str]]:
    """The fields of each line that has a sentence id."""
    for number, line in enumerate(source.lines(), 1):
        fields = [field.strip() for field in line.split(separator)]
        if not line.strip() or fields[2:3] == [""]:
            continue
        if len(fields) < 8:
            cause = f"expected 9 fields joined by '{separator}', found {len(fields)}"
            raise source.error(f"{cause}. Mend the line.", number)
        yield fields


def _documents(
    source: Input, words: Iterator[Word], content: dict[str, str], language: str
) -> Iterator[Document]:
    for name, conversation in groupby(words, lambda word: word.conversation):
        runs = groupby(conversation, lambda word: word.sentence)
        sentences = (_sentence(list(run), content) for _, run in runs)
        yield from in_parts(name or source.name, sentences, language=language)


def _sentence(words: list[Word], content: dict[str, str]) -> Sentence:
    return Sentence(
        [word.surface for word in words],
        lemmas=[word.standard for word in words],
        pos=[word.code for word in words],
        upos=[
            "PUNCT" if is_punctuation(word.surface) else content.get(word.code.lstrip("0"), "X")
            for word in words
        ],
    )
