"""MeCab with UniDic, for Japanese words, tags and readings."""

import functools
import os
import re
import shlex
from typing import Any

from textcomp.errors import require

# MeCab slows down on long input and then refuses it, so it gets pieces that end at a pause.
PIECE = re.compile(r".{1,500}$|.{250,500}[。、！？ ]|.{500}")
BLANK = re.compile(r"[\s\0]+")


@functools.cache
def mecab(fields: str = "") -> Any:
    """A parser that writes a line for each word: its surface, a tab, then `fields`.

    `fields` is a MeCab node format, such as `%f[9]`. Unknown words have none.
    """
    fugashi = require("fugashi", extra="ja", purpose="Japanese text")
    unidic = require("unidic_lite", extra="ja", purpose="Japanese text")
    dictionary = ["-r", os.devnull, "-d", unidic.DICDIR]
    formats = ["-O", "", "-F", rf"%m\t{fields}\n", "-U", r"%m\t\n", "-E", ""]
    return fugashi.GenericTagger(shlex.join(dictionary + formats))


def analyse(text: str, fields: str = "") -> list[str]:
    """The lines of `mecab(fields)` for text of any length. They cover all but its `BLANK`s."""
    parse = mecab(fields).parse
    pieces = PIECE.findall(BLANK.sub(" ", text))
    return [line for piece in pieces for line in parse(piece).splitlines()]
