"""What Whisper, whisper.cpp and WhisperX write, besides subtitles: a file is one recording."""

import json
import re
from collections.abc import Iterator
from typing import Any

from textcomp import Document, Input
from textcomp.records import Segment
from textcomp.text.marks import without_marks

from .speech import conversation, seconds

LARGEST_JSON = 100_000_000  # bytes
_LISTS = ("segments", "transcription", "chunks")  # the last is from Hugging Face's pipeline
_JSON_START = re.compile(
    r'\s*\{\s*"(?:text|segments|transcription|chunks|systeminfo|task|language|speakers)"\s*:'
)
_HEADER = re.compile(r"start([\t,])end\1(speaker\1)?text")
_TIME = r"(\d+(?::\d+){0,2}[.,]\d+|\d+(?::\d+){1,2})s?"
_STAMP = re.compile(rf"\[ *{_TIME} *--?> *{_TIME} *\]|\[(\d+:\d\d\.\d\d)\]")
_SPEAKER = re.compile(r"\s*(?:\[(SPEAKER_\w+|UNKNOWN)\]:|\(speaker ([\d?]+)\))")
_SPECIAL_TOKEN = re.compile(r"<\|[^|<>]*\|>|\[_\w+\]")


def read(source: Input) -> Iterator[Document]:
    if source.head.lstrip().startswith("{"):
        segments = _from_json(source)
    else:
        is_table = source.first_lines and _HEADER.fullmatch(source.first_lines[0])
        segments = _from_table(source) if is_table else _from_lines(source)
    yield from conversation(source, source.name, list(map(_tidied, segments)), layout=None)


def recognises(source: Input) -> bool:
    lines = source.first_lines
    if not lines or source.options.text_column or source.options.name_column:
        return False
    if _JSON_START.match(source.head):
        is_one_value = not (lines[1:] and lines[0].endswith("}") and lines[1].startswith("{"))
        return is_one_value and source.size < LARGEST_JSON and _json_segments(source) is not None
    if _HEADER.fullmatch(lines[0]):
        return all(re.match(r"\d+[\t,]\d+([\t,]|$)", line) for line in lines[1:])
    marked = sum(bool(_STAMP.match(line) or _SPEAKER.match(line)) for line in lines)
    return 2 * marked > len(lines) or lines[0] == "[by:whisper.cpp]"


def _json_segments(source: Input) -> list[dict[str, Any]] | None:
    try:
        whole = json.loads(source.text(), strict=False)
    except (ValueError, RecursionError):
        return None
    lists = (whole.get(key) for key in _LISTS if isinstance(whole, dict))
    found = next((each for each in lists if isinstance(each, list)), None)
    if found is None or not all(map(_is_segment, found)):
        return None
    return found if found or not whole.get("text") else None


def _is_segment(item: Any) -> bool:
    is_timed = isinstance(item, dict) and not {"start", "offsets", "timestamp"}.isdisjoint(item)
    return is_timed and isinstance(item.get("text"), str)


def _from_json(source: Input) -> Iterator[Segment]:
    if (items := _json_segments(source)) is None:
        raise source.error("expected JSON with `segments` that have a start and a text. Mend it.")
    for item in items:
        offsets, pair, scale = item.get("offsets"), item.get("timestamp"), 1
        if isinstance(offsets, dict):  # whisper.cpp, in milliseconds
            pair, scale = [offsets.get("from"), offsets.get("to")], 1000
        elif not isinstance(pair, list):
            pair = [item.get("start"), item.get("end")]
        times = (time / scale if isinstance(time, int | float) else None for time in pair[:2])
        speaker = item.get("speaker")
        yield Segment(None if speaker is None else str(speaker), item["text"], *times)


def _from_table(source: Input) -> Iterator[Segment]:
    """Times are in milliseconds. The text is last, and its quotes need not be balanced."""
    header = source.first_lines[0]
    separator, has_speaker = header[len("start")], "speaker" in header
    for number, line in enumerate(source.lines(), 1):
        if line.strip() in ("", header):
            continue
        start, end, *rest = *line.split(separator, 2 + has_speaker), ""
        if not (start.isdecimal() and end.isdecimal()):
            raise source.error(
                "expected a start and an end in milliseconds. Mend the line.", number
            )
        speaker = rest.pop(0) if has_speaker else None
        text = "".join(rest).strip()
        text = re.sub(r'\\"|""', '"', text[1:-1]) if separator == "," and text[:1] == '"' else text
        yield Segment(speaker or None, text, int(start) / 1000, int(end) / 1000)


def _from_lines(source: Input) -> Iterator[Segment]:
    """Among lines with times, those without are the program's own messages."""
    lines = [line.strip() for line in source.lines()]
    stamps = list(map(_STAMP.match, lines))
    has_stamps = any(stamps)
    for line, stamp in zip(lines, stamps, strict=True):
        if stamp:
            times = (seconds(time) for time in stamp.groups() if time)
            yield Segment(None, line[stamp.end() :], *times)
        elif line and not (has_stamps and re.match(r"\[by:|\w+: |Detect(ing|ed) language", line)):
            yield Segment(None, line)


def _tidied(segment: Segment) -> Segment:
    speaker, text = segment[:2]
    if found := _SPEAKER.match(text):
        speaker, text = found[1] or found[2], text[found.end() :]
    return segment._replace(speaker=speaker, text=without_marks(_SPECIAL_TOKEN.sub(" ", text)))
