"""Rich Text Format: a file is one document."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from textcomp import Document, Input

from .markup import prose

_TOKEN = re.compile(
    r"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d+)? ?|\\(?P<symbol>[^'])|(?P<brace>[{}])"
    r"|(?P<text>(?:\\'[0-9a-fA-F]{2}|[^\\{}]+)+)|."
)
_ESCAPED_BYTE = re.compile(r"\\'(..)")
# Groups that hold no running text. Those that start with \* hold none either.
_ASIDES = """colortbl stylesheet info listtable listoverridetable revtbl filetbl pict objdata
    header headerl headerr headerf footer footerl footerr footerf footnote annotation pntext
    fldinst listtext pn xe tc nonesttables shprslt sp NeXTGraphic"""
ASIDES = frozenset(_ASIDES.split())
TEXT_HOLDERS = ("shpinst", "ud")  # despite their \*: text boxes, and the Unicode copy of a text
SIGNS = dict.fromkeys(["par", "sect", "page", "cell", "nestcell", "row", "shptxt", "\n"], "\n")
SIGNS |= dict.fromkeys(["line", "column", "tab", "emspace", "enspace", "qmspace", "chftn"], " ")
SIGNS |= {"emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘", "rquote": "’", "_": "-"}
SIGNS |= {"ldblquote": "“", "rdblquote": "”", "zwj": "\u200d", "zwnj": "\u200c", "~": "\xa0"}
SIGNS |= {sign: sign for sign in "\\{}"}
HIDING = ("v", "deleted", "mvfmf")
CODE_PAGES = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
CHARSETS = {77: "mac_roman", 128: "cp932", 129: "cp949", 130: "johab", 134: "gbk", 136: "cp950"}
CHARSETS |= {0: "cp1252", 2: "latin-1"}  # ANSI, and fonts of symbols
CHARSETS |= {161: "cp1253", 162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256"}
CHARSETS |= {186: "cp1257", 204: "cp1251", 222: "cp874", 238: "cp1250", 254: "cp437", 255: "cp850"}


@dataclass
class Group:
    """The state inside a pair of braces."""

    is_aside: bool = False
    is_font_table: bool = False
    hidden_by: frozenset[str] = frozenset()
    font: int | None = None
    fallback: int = 1  # the characters after each \u that stand in for it


class Parser:
    """A parser for the visible text of a file whose bytes are given as Latin-1."""

    def __init__(self, encoding: str) -> None:
        self._encoding, self._groups = encoding, [Group()]
        self._fonts: dict[int | None, str] = {}  # the encodings of those that have their own
        self._default_font: int | None = None
        self._pieces: list[str] = []
        self._bytes = ""  # not yet decoded, since a group may end inside a character
        self._bytes_encoding, self._skipped = encoding, 0

    def parse(self, content: str) -> str:
        at, is_starred = 0, False
        while token := _TOKEN.search(content, at):
            at, word = token.end(), token["word"] or token["symbol"]
            if token["text"]:
                self._add_bytes(token["text"].replace("\n", ""))
            elif word == "bin":
                at += max(int(token["number"] or 0), 0)
            elif word and word != "*":
                group = self._groups[-1]
                group.is_aside |= word in ASIDES or (is_starred and word not in TEXT_HOLDERS)
                self._control(word, int(token["number"]) if token["number"] else None)
            elif token["brace"] == "{":
                self._groups.append(replace(self._groups[-1]))
                self._groups[-1].is_aside |= content.endswith("\\upr", 0, token.start())
            elif token["brace"]:
                self._skipped = 0
                if self._groups.pop() and len(self._groups) <= 1:
                    break
            is_starred = word == "*" or (is_starred and not token[0].strip())
        self._add("")
        return "".join(self._pieces).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")

    def _control(self, word: str, number: int | None) -> None:
        group, skipped, self._skipped = self._groups[-1], self._skipped, 0
        if word in SIGNS:
            self._add("" if skipped and word != "par" else SIGNS[word])
        elif word == "u" and number is not None:
            self._add(chr(number % 0x10000))
            self._skipped = group.fallback
        elif word == "uc":
            group.fallback = number or 0
        elif word in HIDING:
            group.hidden_by = group.hidden_by - {word} if number == 0 else group.hidden_by | {word}
        elif word == "plain":
            group.hidden_by, group.font = frozenset(), None
        elif word == "f":
            group.font = number
        elif word == "deff":
            self._default_font = number
        elif word == "fonttbl":
            group.is_aside = group.is_font_table = True
        elif word == "fcharset" and group.is_font_table and number in CHARSETS:
            self._fonts[group.font] = CHARSETS[number]
        elif word in CODE_PAGES or (word == "ansicpg" and number):
            self._encoding = CODE_PAGES.get(word, "mac_roman" if number == 10000 else f"cp{number}")

    def _add_bytes(self, written: str) -> None:
        group, data = self._groups[-1], _ESCAPED_BYTE.sub(lambda x: chr(int(x[1], 16)), written)
        data, self._skipped = data[self._skipped :], max(self._skipped - len(data), 0)
        if data and not (group.is_aside or group.hidden_by):
            font = self._default_font if group.font is None else group.font
            if (encoding := self._fonts.get(font, self._encoding)) != self._bytes_encoding:
                self._add("")
            self._bytes, self._bytes_encoding = self._bytes + data, encoding

    def _add(self, text: str) -> None:
        self._pieces.append(self._bytes.encode("latin-1").decode(self._bytes_encoding))
        self._bytes = ""
        if not (self._groups[-1].is_aside or self._groups[-1].hidden_by):
            self._pieces.append(text)


def read(source: Input) -> Iterator[Document]:
    content = source.text("latin-1")
    if not content.lstrip().startswith("{\\rtf"):
        raise source.error("it does not start as an RTF file. For plain text, give --reader text.")
    with source.parsing("RTF file"):
        if source.encoding != "latin-1":  # the file was converted, or --encoding is given
            content = re.sub(r"[^\0-\x7f]", _escaped, content)
        text = Parser("cp1252").parse(content)
    yield prose(source, text.split("\n"))


def _escaped(character: re.Match[str]) -> str:
    units = memoryview(character[0].encode("utf-16")).cast("H")[1:]
    return "{\\uc0" + "".join(f"\\u{unit}" for unit in units) + "}"
