"""Japanese words: the short units of UniDic, found by MeCab."""

import re

import textcomp
from textcomp.text.marks import MARK
from textcomp.text.mecab import analyse

# MeCab would take these apart: marks, and numbers with separators.
WHOLE = re.compile(rf"({MARK.pattern}|(?<!\d)\d+(?:[.．,:/]\d+)+)")


def units(sentence: str) -> list[str]:
    pieces = enumerate(WHOLE.split(sentence))
    return [line for place, piece in pieces for line in ([piece] if place % 2 else analyse(piece))]


def split(sentences: textcomp.Texts) -> textcomp.Words:
    lines = textcomp.Words.of(map(units, sentences))
    surfaces = textcomp.Coded.of(line.rstrip("\t") for line in lines.tokens.values)
    return textcomp.Words(surfaces[lines.tokens.codes], lines.offsets)


@textcomp.hookimpl
def register_tokenizers(register: textcomp.Register) -> None:
    summary = "Japanese short units, by MeCab with UniDic"
    register(textcomp.Tokenizer("japanese", summary, split=split, languages=["ja"]))
