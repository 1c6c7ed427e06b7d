"""Japanese words: the short units of UniDic, found by MeCab."""

import re

import textcomp
from textcomp.text import analyse

WRAP = re.compile(r"(?<=[ぁ-ヿ一-鿿々])\r?\n(?=[ぁ-ヿ一-鿿々])")  # a line may break inside a word


def split(sentences: textcomp.Texts) -> textcomp.Words:
    lines = textcomp.Words.of(analyse(WRAP.sub("", sentence)) for sentence in sentences)
    surfaces = textcomp.Coded.of(line.rstrip("\t") for line in lines.tokens.values)
    return textcomp.Words(surfaces[lines.tokens.codes], lines.offsets)


@textcomp.hookimpl
def register_tokenizers(register: textcomp.Register) -> None:
    summary = "Japanese short units, by MeCab with UniDic"
    register(textcomp.Tokenizer("japanese", summary, split=split, languages=["ja"]))
