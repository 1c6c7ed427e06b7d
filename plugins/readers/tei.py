"""TEI XML: the text without its header and notes. Other XML gives the text of every element."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from textcomp import Document, Input
from textcomp.reading.limits import MAX_NESTING

from .markup import declared_in_xml
from .speech import conversation
from .tagged_text import in_parts
from .tei_words import Piece, Token, is_tagged, sentences_of, token_of

_BLOCKS = """p ab head div lg item cell row u s sp stage trailer byline dateline salute signed label
    castItem titlePart docAuthor docImprint docDate opener closer argument epigraph caption"""
_LEFT_OUT = """teiHeader note fw del rdg speaker figDesc desc facsimile standOff rt fs linkGrp index
    metamark"""
_SPACED = "l lb pb cb w tok gap pause space vocal kinesic incident figure quote bibl addrLine"
# These may hold a part of a word. Any two others that touch hold different words.
_LETTERS = """hi emph seg c m g pc add del corr sic reg orig abbr expan ex am choice subst supplied
    unclear damage restore surplus app lem rdg ruby rb rt anchor ptr milestone handShift shift"""
BLOCKS, LEFT_OUT, SPACED, LETTERS = (
    frozenset(tags.split()) for tags in (_BLOCKS, _LEFT_OUT, _SPACED, _LETTERS)
)
TOKENS = frozenset(["w", "pc", "tok"])
PEOPLE = ("person", "personGrp")
TRAITS = ("sex", "gender", "age", "role")
HEADER_FIELDS = frozenset(["title", "author"])
UNCHOSEN = frozenset(["sic", "abbr", "orig"])
START = r"(?s)\s*(?=<).*?<(\w+:)?(TEI|tei|bncDoc)"
JOIN = "\0"  # marks a break inside a word; XML itself cannot hold this character
_BROKEN_WORD = re.compile(rf"[-¬]? ?{JOIN} ?|(?<=\w)¬ (?=\w)")  # ¬ is the hyphen of old prints


class Block(NamedTuple):
    """A paragraph, a sentence or the like."""

    speaker: str | None
    pieces: list[Piece]


class Text(NamedTuple):
    """A TEI element, with its title and author, and the attributes of its people by their ids."""

    blocks: list[Block]
    header: dict[str, str]
    people: dict[str, dict[str, str]]


class Element(NamedTuple):
    tag: str = ""
    is_left_out: bool = False
    speaker: str | None = None
    token: Token | None = None


class Collector:
    """The blocks and header fields of each TEI element, gathered from the parser's events."""

    def __init__(self, group_by: str | None) -> None:
        self.texts: list[Text] = []
        self._group_by = (group_by or "").lower()
        self._people: dict[str, dict[str, str]] = {}
        self._person: dict[str, str] = {}  # the latest one's
        self._label = ""  # of the speech that is being read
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
        is_aside = is_aside or (tag == "stage" and self._is_by_person())
        self._describe(tag, attributes)
        is_left_out = parent.is_left_out or (self._is_tei and is_aside)
        if not is_left_out:
            is_spaced = tag in SPACED or (self._touches and tag not in LETTERS)
            self._break(tag, JOIN if attributes.get("break") == "no" else " " * is_spaced)
        who = " ".join(sorted(attributes.get("who", "").replace("#", "").split()))
        speaker = None if tag == "stage" else who or parent.speaker
        token = parent.token or (token_of(tag, attributes) if tag in TOKENS else None)
        self._open.append(Element(tag, is_left_out, speaker, token))

    def end(self, name: str) -> None:
        element = self._open[-1]
        is_whole = element.tag in ("TEI", "TEI.2") or len(self._open) == 2
        if not element.is_left_out:
            self._break("p" if is_whole else element.tag, "")
            self._touches = element.tag not in LETTERS
        self._open.pop()
        if element.tag == "speaker" and not self._open[-1].speaker:
            self._open[-1] = self._open[-1]._replace(speaker=self._label.strip(" \t\n.:,") or None)
        if is_whole and (self._blocks or not self.texts):
            header = {key: " ".join(value.split()) for key, value in self._header.items()}
            self.texts.append(Text(self._blocks, header, self._people))
        if is_whole or (element.tag == "teiHeader" and self._open[-1].tag == "teiCorpus"):
            self._blocks, self._header = [], {}

    def characters(self, text: str) -> None:
        if not self._open[-1].is_left_out:
            self._pieces.append((self._open[-1].token, text))
            self._touches = False
        elif "speaker" in (tags := [element.tag for element in self._open]):
            self._label = re.sub(r"\s+", " ", self._label + text)
        elif "titleStmt" in tags and not {"sourceDesc", "idno", "note"}.intersection(tags):
            for field in HEADER_FIELDS.intersection(tags):
                self._header[field] = self._header.get(field, "") + text

    def _describe(self, tag: str, attributes: dict[str, str]) -> None:
        """Note what an element says of the text or its people."""
        parent = self._open[-1].tag
        if tag in PEOPLE:
            self._person = {key: attributes[key] for key in TRAITS if attributes.get(key)}
            self._people[attributes.get("xml:id") or attributes.get("id", "")] = self._person
        elif tag in TRAITS and parent in PEOPLE and attributes.get("value"):
            self._person[tag] = attributes["value"]
        elif tag == "speaker":
            self._label = ""
        elif tag in ("forename", "surname") and "author" in self._header:
            self._header["author"] += " "
        elif tag in self._header and parent == "titleStmt" and self._open[-2].tag != "biblFull":
            self._header[tag] = self._header[tag].rstrip() + "; "

    def _is_by_person(self) -> bool:
        return self._group_by in ("speaker", *TRAITS)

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
    for number, text in enumerate(texts, 1):
        name = source.name if len(texts) == 1 else f"{source.name}/{number}"
        if is_tagged(piece for block in text.blocks for piece in block.pieces):
            parts = _tagged(source, name, text.blocks, text.header)
        else:
            turns = [(speaker, _text(pieces) + "\n") for speaker, pieces in text.blocks]
            parts = conversation(source, name, turns, text.header, "prose")
        for part in parts:
            if part.metadata and "speaker" in part.metadata:
                part.metadata = _shared_traits(part.metadata["speaker"], text) | part.metadata
            yield part


def _shared_traits(speakers: str, text: Text) -> dict[str, str]:
    """What all who speak together have in common."""
    first, *others = (text.people.get(speaker, {}) for speaker in speakers.split())
    return {key: v for key, v in first.items() if all(each.get(key) == v for each in others)}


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
    return _BROKEN_WORD.sub("", spaced) if JOIN in spaced or "¬" in spaced else spaced


def _parsed(source: Input) -> Collector:
    from html import unescape
    from xml.parsers import expat

    collector, parser = Collector(source.options.group_by), expat.ParserCreate()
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
