"""TTML and SAMI subtitles: each language of a file is a document."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from textcomp import Document, Input

from .markup import declared_in_xml
from .subtitles import captions

Tracks = dict[str, list[list[str]]]  # the lines of each cue, by language
XML = "{http://www.w3.org/XML/1998/namespace}"
TTML = r"(?s)\s*(?=<).*?<(?:\w+:)?tt\s[^>]*w3\.org/(?:ns/ttml|2006/\d+/ttaf1)"
_SECONDS = {"h": 3600, "m": 60, "ms": 0.001}


def read_ttml(source: Input) -> Iterator[Document]:
    from xml.etree.ElementTree import fromstring

    markup, tracks = source.text(declared_in_xml(source)).lstrip(), defaultdict(list)
    if "<!ENTITY" in markup:
        raise source.error("it declares an entity, and entities are never expanded. Mend the XML.")
    with source.parsing("TTML file"):
        for language, cue in _ttml_cues(fromstring(markup), ""):
            tracks[language].append(cue)
    yield from _documents(source, tracks)


def _ttml_cues(element: Any, language: str) -> Iterator[tuple[str, list[str]]]:
    language, children = element.get(XML + "lang", language), list(element)
    if _local(element.tag) == "p":
        speaker = _attribute(element, "agent")
        text = (f"<v {speaker}>" if speaker else "") + "".join(_ttml_pieces(element))
        yield language.lower(), text.split("\n")
    elif _local(element.tag) in ("tt", "body", "div"):
        if element.get("timeContainer") != "seq" and all(each.get("begin") for each in children):
            children.sort(key=lambda child: _time(child.get("begin")))
        for child in children:
            yield from _ttml_cues(child, language)


def _ttml_pieces(element: Any) -> Iterator[str]:
    def spaced(text: str | None) -> str:
        return html.escape(re.sub(r"\s+", " ", text or ""), quote=False)

    yield spaced(element.text)
    for child in element:
        is_reading = _attribute(child, "ruby") in ("text", "textContainer", "delimiter")
        if _local(child.tag) == "span" and not is_reading:
            yield from _ttml_pieces(child)
        yield "\n" * (_local(child.tag) == "br") + spaced(child.tail)


def _time(written: str) -> list[float]:
    """What puts times in order. Frames and ticks need no rate, since a file keeps to one unit."""
    if found := re.fullmatch(r"([\d.]+)([a-z]+)", written):
        return [float(found[1]) * _SECONDS.get(found[2], 1)]
    parts = [float(part) for part in re.findall(r"[\d.]+", written)]
    hours, minutes, seconds, *frames = [0.0] * (3 - len(parts)) + parts
    return [3600 * hours + 60 * minutes + seconds, *frames]


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _attribute(element: Any, name: str) -> str | None:
    return next((value for key, value in element.items() if _local(key) == name), None)


def read_sami(source: Input) -> Iterator[Document]:
    """The class of a paragraph is its language, and one with the id Source names the speaker."""
    from html.parser import HTMLParser

    class Cues(HTMLParser):
        cue: list[str] | None = None

        def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
            given = {key: (value or "").lower() for key, value in attrs}
            if tag == "sync" or (tag == "p" and found):
                self.cue = ["<v "] if given.get("id") == "source" else [""]
                start = _time(given.get("start", "0") + "ms") if tag == "sync" else found[-1][0]
                found.append((start, given.get("class", ""), self.cue))
            elif tag == "br" and self.cue:
                self.cue.append("")

        def handle_endtag(self, tag: str) -> None:
            self.cue = None if tag in ("sync", "body") else self.cue

        def handle_data(self, data: str) -> None:
            if self.cue:
                self.cue[-1] += html.escape(re.sub(r"\s+", " ", data), quote=False)

    found: list[tuple[list[float], str, list[str]]] = []
    with source.parsing("SAMI file"):
        Cues().feed(source.text().replace("<![", "<!") + "</body>")
    if not found:
        raise source.error("it has no SYNC element. For plain text, give --reader text.")
    tracks: Tracks = defaultdict(list)
    voices: dict[str, str] = {}
    for _, track, lines in sorted(found, key=lambda cue: cue[0]):
        if lines[0].startswith("<v "):
            voices[track] = " ".join(lines).rstrip(": ") + ">"
        elif "".join(lines).strip():
            tracks[track].append([voices.get(track, "") + lines[0], *lines[1:]])
    yield from _documents(source, tracks)


def _documents(source: Input, tracks: Tracks) -> Iterator[Document]:
    for track, cues in tracks.items():
        name = f"{source.name}/{track}" if len(tracks) > 1 and track else source.name
        for part in captions(source, name, cues):
            if len(tracks) > 1:
                part.metadata = {"track": track} | (part.metadata or {})
            yield part
