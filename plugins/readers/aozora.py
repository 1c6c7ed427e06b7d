"""Aozora Bunko texts, without their heading, legend, ruby, notes and colophon."""

import re
from collections.abc import Iterator

from textcomp import Document, Input

_SIGNS = r"テキスト中に現れる記号について|［＃|[^ぁ-ヿ\s、。「]《[ぁ-ん]+》|\n底本："
_LEGEND = re.compile(r"^-{20,}[ \t]*\n(?:.*\n){0,80}?-{20,}[ \t]*$", re.MULTILINE)
_COLOPHON = re.compile(r"^(?:底本[：:]|［＃本文終わり］)", re.MULTILINE)
_CHARACTER = r"※［＃[^［］\n]*］"
_NOTE = r"［＃[^［］\n]*］"
_RUBY = r"《[^《》\n]*》|｜"


def read(source: Input) -> Iterator[Document]:
    text, *colophon = _COLOPHON.split(source.text(), 1)
    metadata = None
    heading, *body = _LEGEND.split(text[:5000], 1)
    if not body and colophon:
        heading, *body = re.split(r"\n\s*\n", text[:5000], maxsplit=1)
    if body and 0 < len(lines := _plain(heading).strip().splitlines()) <= 6:
        metadata = {"title": lines[0].strip(), "author": lines[-1].strip()}
        text = body[0] + text[5000:]
    # A line is a paragraph.
    paragraphs = "\n\n".join(filter(None, map(str.strip, _plain(text).split("\n"))))
    yield Document(source.name, paragraphs, language="ja", layout="prose", metadata=metadata)


def recognises(source: Input) -> bool:
    return not source.head.isascii() and bool(re.search(_SIGNS, source.head))


def _plain(text: str) -> str:
    text = re.sub(_CHARACTER, _character, text)
    return re.sub(_RUBY, "", re.sub(_NOTE, "", re.sub(_NOTE, "", text)))  # a note can quote another


def _character(note: re.Match[str]) -> str:
    """A character that Shift_JIS lacks, from its place in Unicode or in JIS X 0213."""
    if code := re.search(r"U\+((?!D[89A-F])[0-9A-F]{4}|2[0-9A-F]{4})\b", note[0]):
        return chr(int(code[1], 16))
    if code := re.search(r"(?<![\d-])([12])-(9[0-4]|[1-8]?[0-9])-(9[0-4]|[1-8]?[0-9])\b", note[0]):
        plane = b"\x8f" if code[1] == "2" else b""
        place = bytes([0xA0 + int(code[2]), 0xA0 + int(code[3])])
        return (plane + place).decode("euc_jis_2004", "ignore")
    return "〓"
