"""Subtitles: a file is one document."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from textcomp import Document, Input
from textcomp.records import Segment
from textcomp.text import without_marks

from .speech import Turn, conversation, seconds

# pysubs2 reads these. For WebVTT and SubRip it would take notes and the ids of cues for text.
FORMATS = {".ass": "ass", ".ssa": "ssa"}
_TIME = r"(?:\d+:)?\d+:\d+(?:[.,:]\d+)?"
_SBV_COMMA = r"(?<=\.\d{3}),(?=\d+:\d\d:\d\d\.\d{3}$)"
_TIMING = re.compile(rf"({_TIME})(?:\s*(?:--?|[–—])>\s*|{_SBV_COMMA})({_TIME})")
_FRAMES = re.compile(r"\{(\d+)\}\{(\d*)\}(.*)")  # a line of MicroDVD
MOST_LINES = 4  # that roll on the screen at once
_NOTE = re.compile(r"NOTE\b")
_VOICE = r"<v(?:\.[^\s<>]*)?[ \t]([^<>]*)>"
_NAME = re.compile(r"(\w[\w.' -]{0,40}): ")
_DIARISED = re.compile(r"^\[(\w[\w ]{0,40})\]: |^\((speaker [\d?]+)\)")  # WhisperX, whisper.cpp
_HIGHLIGHT = re.compile("<u>|<font color")
_MARKUP = (
    r"<rt>[^<]*|</?[A-Za-z][^<>]*>|<\d[\d:]*\.\d{3}>"  # ruby, tags and the times of words
    r"|\{(?:\\|[A-Za-z]:)[^{}]*\}"  # styles borrowed from other formats
    r"|\[[^\[\]]*\]"  # sounds, such as [Music]
)

Times = tuple[float, float]


def read(source: Input) -> Iterator[Document]:
    if _is_microdvd(source):
        found = filter(None, map(_FRAMES.match, source.lines()))
        cues = [cue[3].split("|") for cue in found if cue[1] != cue[2]]  # or it is the frame rate
        yield from captions(source, source.name, cues)
        return
    timed = list(_events(source) if source.extension in FORMATS else _cues(source))
    if not timed and source.first_lines and not source.first_lines[0].startswith("WEBVTT"):
        raise source.error("no line has the times of a cue. For plain text, give --reader text.")
    yield from captions(source, source.name, [cue for cue, _ in timed], [own for _, own in timed])


def captions(
    source: Input, name: str, cues: list[list[str]], times: Sequence[Times] = ()
) -> Iterator[Document]:
    """A document from the lines of each cue, which are marked up as in WebVTT."""
    voiced = [[_DIARISED.sub(r"<v \1\2>", line) for line in cue] for cue in cues]
    turns = [
        Segment(*turn, *(times[place] if times else (None, None)))
        for place, cue in enumerate(_unrolled(_shown_once(voiced)))
        for turn in _turns(" ".join(cue))
    ]
    yield from conversation(source, name, _with_names(turns), layout=None)


def recognises(source: Input) -> bool:
    starts = source.head.startswith("WEBVTT") or any(map(_TIMING.match, source.first_lines[:2]))
    return starts or _is_microdvd(source)


def _is_microdvd(source: Input) -> bool:
    return bool(source.first_lines) and all(map(_FRAMES.match, source.first_lines[:3]))


def _events(source: Input) -> Iterator[tuple[list[str], Times]]:
    """The lines of each cue, with the speaker marked as in WebVTT."""
    from pysubs2 import SSAFile

    with source.parsing("subtitle file"):
        events = SSAFile.from_string(source.text(), FORMATS[source.extension])
    cues = (
        ((f"<v {event.name}>" if event.name else "") + event.plaintext, event.start, event.end)
        for event in sorted(events, key=lambda event: event.start)
        if event.is_text
    )
    for text, start, end in dict.fromkeys(cues):  # an outline or a glow repeats a cue in layers
        yield text.split("\n"), (start / 1000, end / 1000)


def _cues(source: Input) -> Iterator[tuple[list[str], Times]]:
    """The lines of each cue. In WebVTT, what follows an empty line is a note, a style or an id."""
    is_vtt = source.head.lstrip().startswith("WEBVTT")
    cue: list[str] | None = None
    is_open = follows_gap = False
    times = (0.0, 0.0)
    for written, following in pairwise(chain(source.lines(), [""])):
        line, precedes_times = written.strip(), _TIMING.match(following.strip())
        if timing := _TIMING.match(line):
            yield from [(cue, times)] if cue is not None else []
            cue, is_open, times = [], True, (seconds(timing[1]), seconds(timing[2]))
        elif is_vtt and (
            cue if not line else follows_gap and (precedes_times or _NOTE.match(line))
        ):
            is_open = False
        elif cue is not None and line and is_open and not (line.isdecimal() and precedes_times):
            cue.append(line)
        follows_gap = not written
    yield from [(cue, times)] if cue is not None else []


def _shown_once(cues: list[list[str]]) -> list[list[str]]:
    """Captions that highlight the word being said show each cue once for every word."""
    marks = [_HIGHLIGHT.search("\n".join(cue)) for cue in cues]
    if 3 * sum(map(bool, marks)) < len(cues):
        return cues
    kept, shown, reached = [], None, -1
    for cue, mark in zip(cues, marks, strict=True):
        text = _plain(" ".join(cue))
        place = len(_plain(mark.string[: mark.start()])) if mark else None
        is_new = text != shown or (place is not None and place <= reached)
        kept.append(cue if is_new else [])
        shown, reached = text, place if place is not None else -1 if is_new else reached
    return kept


def _unrolled(cues: list[list[str]]) -> list[list[str]]:
    """Automatic and live captions show the end of each cue again at the start of the next."""
    plain = [list(filter(None, map(_plain, cue))) for cue in cues]
    shown = list(filter(None, plain))
    repeats = [0, *(_repeated(before, lines) for before, lines in pairwise(shown))]
    fresh = [" ".join(lines)[size:] for lines, size in zip(shown, repeats, strict=False)]
    growing = sum(bool(size and text) for size, text in zip(repeats, fresh, strict=False))
    is_timed = any("<c>" in line for cue in cues for line in cue)
    is_rolling = growing > 0 and (is_timed or 2 * sum(map(bool, repeats)) >= max(len(shown), 3))
    texts = iter(fresh)
    return [[next(texts)] if lines else [] for lines in plain] if is_rolling else cues


def _repeated(before: list[str], lines: list[str]) -> int:
    """How many characters at the start of a cue are the last lines of the one before."""
    text = " ".join(lines) + " "
    endings = (" ".join(before[start:]) + " " for start in range(len(before))[-MOST_LINES:])
    return next((len(ending) for ending in endings if text.startswith(ending)), 0)


def _turns(cue: str) -> Iterator[Turn]:
    first, *voiced = re.split(_VOICE, cue)
    for speaker, text in [(None, first), *zip(voiced[::2], voiced[1::2], strict=True)]:
        if text := without_marks(html.unescape(_plain(text))):
            yield speaker and html.unescape(speaker.strip()), text


def _plain(text: str) -> str:
    return " ".join(re.sub(r"\\[Nnh]", " ", re.sub(_MARKUP, "", text)).split())


def _with_names(turns: list[Segment]) -> list[Segment]:
    """Meeting software starts nearly every cue with `Name: `."""
    names = [_NAME.match(turn.text) for turn in turns]
    if sum(map(bool, names)) < max(2, 0.8 * len(turns)):
        return turns
    return [
        turn._replace(speaker=name[1], text=turn.text[name.end() :]) if name else turn
        for name, turn in zip(names, turns, strict=True)
    ]
