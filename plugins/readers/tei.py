"""TEI XML: the text without its header and notes. Other XML gives the text of every element."""

import re
from collections.abc import Iterator
from typing import Any

import textcomp
from textcomp import Document, Input
from textcomp.reading import MAX_NESTING

from .speech import Turn, conversation

_BLOCKS = "p ab head div lg item cell u s sp stage trailer byline dateline salute signed label"
_LEFT_OUT = "teiHeader note fw del rdg speaker figDesc desc facsimile standOff rt"
BLOCKS, LEFT_OUT = frozenset(_BLOCKS.split()), frozenset(_LEFT_OUT.split())
SPACED = frozenset(["l", "lb", "pb", "cb", "w", "gap", "pause", "space"])
UNCHOSEN = frozenset(["sic", "abbr", "orig"])
JOIN = "\0"  # marks a break inside a word; XML itself cannot hold this character


class Collector:
    """Gathers the turns and header fields of each TEI element from the parser's events."""

    def __init__(self) -> None:
        self.texts: list[tuple[list[Turn], dict[str, str]]] = []
        self._is_tei = False
        self._turns: list[Turn] = []
        self._header: dict[str, str] = {}
        self._pieces: list[str] = []
        self._open: list[tuple[str, bool, str | None]] = []  # tag, is left out, speaker

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self._open) >= MAX_NESTING:
            raise ValueError(f"it is over {MAX_NESTING} levels deep, the limit")
        tag = name.rpartition(":")[2]
        parent, is_left_out, speaker = self._open[-1] if self._open else ("", False, None)
        self._is_tei = self._is_tei or tag.lower().startswith("tei")
        is_aside = tag in LEFT_OUT or (parent == "choice" and tag in UNCHOSEN)
        is_left_out = is_left_out or (self._is_tei and is_aside)
        if not is_left_out:
            self._break(tag, JOIN if attributes.get("break") == "no" else " ")
        self._open.append((tag, is_left_out, attributes.get("who", "").lstrip("#") or speaker))

    def end(self, name: str) -> None:
        tag, is_left_out, _ = self._open[-1]
        is_whole = tag in ("TEI", "TEI.2") or len(self._open) == 1
        if not is_left_out:
            self._break("p" if is_whole else tag, "")
        self._open.pop()
        if is_whole and (self._turns or not self.texts):
            header = {key: " ".join(value.split()) for key, value in self._header.items()}
            self.texts.append((self._turns, header))
        if is_whole or (tag == "teiHeader" and self._open[-1][0] == "teiCorpus"):
            self._turns, self._header = [], {}

    def characters(self, text: str) -> None:
        if self._open and not self._open[-1][1]:
            self._pieces.append(text)
        elif len(tags := [tag for tag, *_ in self._open]) > 1 and "titleStmt" in tags:
            for field in {"title", "author"}.intersection(tags):
                self._header[field] = self._header.get(field, "") + text

    def _break(self, tag: str, space: str) -> None:
        if tag in BLOCKS or not self._is_tei:
            joined = " ".join("".join(self._pieces).split())
            if text := re.sub(f"-? ?{JOIN} ?", "", joined):
                self._turns.append((self._open[-1][2], text + "\n"))
            self._pieces = []
        elif tag in SPACED:
            self._pieces.append(space)


def read(source: Input) -> Iterator[Document]:
    texts = _parsed(source).texts
    for number, (turns, header) in enumerate(texts, 1):
        name = source.name if len(texts) == 1 else f"{source.name}/{number}"
        yield from conversation(source, name, turns, header, "prose")


def recognises(source: Input) -> bool:
    is_tei = source.head.lstrip().startswith("<") and re.search(r"<(\w+:)?(TEI|tei)", source.head)
    return bool(is_tei) or source.extension == ".tei"


def _parsed(source: Input) -> Collector:
    from html import unescape
    from xml.parsers import expat

    collector, parser = Collector(), expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = collector.start, collector.end
    parser.CharacterDataHandler = collector.characters
    parser.EntityDeclHandler = _refuse_entity
    # No DTD is fetched, but the names of characters, such as &eacute;, are known.
    parser.UseForeignDTD(True)
    parser.SkippedEntityHandler = lambda name, _: collector.characters(
        re.sub("^&.+;$", " ", unescape(f"&{name};"))
    )
    try:
        parser.Parse(source.text().lstrip(), True)
    except (expat.ExpatError, ValueError) as error:
        cause = str(error).partition(": line")[0]
        raise source.error(f"{cause}. Mend the XML.", parser.CurrentLineNumber) from error
    return collector


def _refuse_entity(name: str, *_: Any) -> None:
    raise ValueError(f"it declares the entity '{name}', and entities are never expanded")


@textcomp.hookimpl
def register_readers(register: textcomp.Register) -> None:
    register(
        textcomp.Reader(
            "tei",
            "TEI and other XML",
            read=read,
            extensions=[".xml", ".tei"],
            recognises=recognises,
        )
    )
