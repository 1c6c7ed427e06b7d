"""TEI XML: the text without its header and notes. Other XML gives the text of every element."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import textcomp
from textcomp import Document, Input
from textcomp.reading import MAX_NESTING

from .markup import declared_in_xml
from .speech import conversation
from .tei_words import Piece, Token, is_tagged, sentences_of, token_of
from .tokenised import in_parts

_BLOCKS = """p ab head div lg item cell row u s sp stage trailer byline dateline salute signed label
    castItem titlePart docAuthor docImprint docDate opener closer argument epigraph caption"""
_LEFT_OUT = "teiHeader note fw del rdg speaker figDesc desc facsimile standOff rt fs linkGrp"
_SPACED = "l lb pb cb w tok gap pause space vocal kinesic incident figure quote bibl addrLine"
# These may hold a part of a word. Any two others that touch hold different words.
_LETTERS = """hi emph seg c m g pc add del corr sic reg orig abbr expan ex am choice subst supplied
    unclear damage restore surplus app lem rdg ruby rb rt anchor ptr milestone handShift shift"""
BLOCKS, LEFT_OUT, SPACED, LETTERS = (
    frozenset(tags.split()) for tags in (_BLOCKS, _LEFT_OUT, _SPACED, _LETTERS)
)
TOKENS = frozenset(["w", "pc", "tok"])
UNCHOSEN = frozenset(["sic", "abbr", "orig"])
_ROOT = r"<(\w+:)?(TEI|tei|bncDoc)"
JOIN = "\0"  # marks a break inside a word; XML itself cannot hold this character


class Block(NamedTuple):
    """A paragraph, a sentence or the like."""

    speaker: str | None
    pieces: list[Piece]


class Element(NamedTuple):
    tag: str = ""
    is_left_out: bool = False
    speaker: str | None = None
    token: Token | None = None


class Collector:
    """Gathers the blocks and header fields of each TEI element from the parser's events."""

    def __init__(self) -> None:
        self.texts: list[tuple[list[Block], dict[str, str]]] = []
        self._is_tei = False
        self._blocks: list[Block] = []
        self._header: dict[str, str] = {}
        self._pieces: list[Piece] = []
        self._open = [Element()]
        self._touches = False  # the last event was the end of an element that holds words

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self._open) > MAX_NESTING:
            raise ValueError(f"it is over {MAX_NESTING} levels deep, the limit")
        tag, parent = name.rpartition(":")[2], self._open[-1]
        self._is_tei = self._is_tei or tag.lower().startswith("tei") or tag == "bncDoc"
        is_aside = tag in LEFT_OUT or (parent.tag == "choice" and tag in UNCHOSEN)
        is_left_out = parent.is_left_out or (self._is_tei and is_aside)
        if not is_left_out:
            is_spaced = tag in SPACED or (self._touches and tag not in LETTERS)
            self._break(tag, JOIN if attributes.get("break") == "no" else " " * is_spaced)
        speaker = attributes.get("who", "").lstrip("#") or parent.speaker
        token = parent.token or (token_of(tag, attributes) if tag in TOKENS else None)
        self._open.append(Element(tag, is_left_out, speaker, token))

    def end(self, name: str) -> None:
        element = self._open[-1]
        is_whole = element.tag in ("TEI", "TEI.2") or len(self._open) == 2
        if not element.is_left_out:
            self._break("p" if is_whole else element.tag, "")
            self._touches = element.tag not in LETTERS
        self._open.pop()
        if is_whole and (self._blocks or not self.texts):
            header = {key: " ".join(value.split()) for key, value in self._header.items()}
            self.texts.append((self._blocks, header))
        if is_whole or (element.tag == "teiHeader" and self._open[-1].tag == "teiCorpus"):
            self._blocks, self._header = [], {}

    def characters(self, text: str) -> None:
        if not self._open[-1].is_left_out:
            self._pieces.append((self._open[-1].token, text))
            self._touches = False
        elif "titleStmt" in (tags := [element.tag for element in self._open]):
            for field in {"title", "author"}.intersection(tags):
                self._header[field] = self._header.get(field, "") + text

    def _break(self, tag: str, space: str) -> None:
        """In other XML than TEI, every element but a word is a block."""
        inside = self._open[-1]
        if tag in BLOCKS or not (self._is_tei or tag in TOKENS):
            if any(text.strip() for _, text in self._pieces):
                self._blocks.append(Block(inside.speaker, self._pieces))
            self._pieces = []
        elif space:
            self._pieces.append((inside.token, space))


def read(source: Input) -> Iterator[Document]:
    texts = _parsed(source).texts
    for number, (blocks, header) in enumerate(texts, 1):
        name = source.name if len(texts) == 1 else f"{source.name}/{number}"
        if is_tagged(piece for block in blocks for piece in block.pieces):
            yield from _tagged(source, name, blocks, header)
        else:
            turns = [(speaker, _text(pieces) + "\n") for speaker, pieces in blocks]
            yield from conversation(source, name, turns, header, "prose")


def _tagged(
    source: Input, name: str, blocks: list[Block], header: dict[str, str]
) -> Iterator[Document]:
    """With --group-by, each run of one speaker's blocks is a part."""
    for speaker, run in groupby(blocks, lambda block: source.options.group_by and block.speaker):
        tokens = [
            [(token, _text(list(own))) for token, own in groupby(block.pieces, itemgetter(0))]
            for block in run
        ]
        metadata = header | ({"speaker": speaker} if speaker else {})
        yield from in_parts(name, sentences_of(tokens), metadata=metadata or None)


def _text(pieces: list[Piece]) -> str:
    spaced = " ".join("".join(text for _, text in pieces).split())
    return re.sub(f"-? ?{JOIN} ?", "", spaced) if JOIN in spaced else spaced


def recognises(source: Input) -> bool:
    is_tei = source.head.lstrip().startswith("<") and re.search(_ROOT, source.head)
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
        parser.Parse(source.text(declared_in_xml(source)).lstrip(), True)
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
