"""The trn, stm and ctm transcripts of NIST's scoring toolkit, with their alternations and times."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import Any

from textcomp.reading.inputs import Input
from textcomp.records import Segment
from textcomp.text.marks import without_marks

OPEN, OR, CLOSE, NOTHING = "{", "/", "}", "@"
IGNORED = "ignore_time_segment_in_scoring"  # the text of a segment that is not to be scored
OPTIONAL = re.compile(r"(?<!\S)\(([^\s()]+)\)(?!\S)")

_TRN_ID = re.compile(r"\(([^\s()]+)(?: +-?\d+(?:\.\d+)?)?\)")  # Sphinx adds a score
_LABELS = re.compile(r"^<[^<>]*>")
_SPHINX_ID = re.compile(r"(?<!\S)\(\S+[-_]\d+\.\d+[-_]\d+\.\d+\S*\)$")  # TED-LIUM ends lines so
_GAP = "inter_segment_gap"
_JITTER = 1.0  # seconds by which times may go back before the order of lines is distrusted
_CTM_BRACES = {"<ALT_BEGIN>": OPEN, "<ALT>": OR, "<ALT_END>": CLOSE}


def trn_utterances(source: Input) -> Iterator[tuple[str, str]]:
    """The id and text of each line of a trn file or a Sphinx transcription."""
    for number, line in _lines(source):
        if not (found := trn_id(line)):
            raise source.error("the line does not end in an id. Add one, as in (spk1-001).", number)
        yield found[1], _untagged(line[: found.start()])


def trn_id(line: str) -> re.Match[str] | None:
    """The bracketed id that ends a line, as group 1."""
    return _TRN_ID.fullmatch(line, max(line.rfind("("), 0))


def stm_segments(source: Input) -> Iterator[tuple[str, Segment]]:
    """The lines of an stm file, each with its channel of a recording."""
    for number, line in _lines(source):
        fields = line.split(None, 5)
        times = _times(source, fields[3:5], number, "file, channel, speaker, start, end and words")
        text = _SPHINX_ID.sub("", _LABELS.sub("", "".join(fields[5:]))).strip()
        marks = text.lower(), fields[2].lower()
        words = IGNORED if IGNORED in marks else "" if _GAP in marks else _untagged(text)
        yield _side(fields), Segment(fields[2], words, *times)


def ctm_words(source: Input) -> Iterator[tuple[str, list[Segment]]]:
    """Each channel of each recording, with its words by time. An alternation counts as one."""
    rows = ((number, line.split()) for number, line in _lines(source))
    for _, recording in groupby(rows, lambda row: row[1][0]):
        sides: dict[str, list[tuple[int, list[str]]]] = {}
        for row in recording:
            sides.setdefault(_side(row[1]), []).append(row)
        for side, lines in sides.items():
            words: list[Any] = list(_timed(source, lines))
            if any(b.start < a.start - _JITTER for a, b in pairwise(words)):
                words.sort(key=lambda word: word.start)
            yield side, words


def _timed(source: Input, lines: list[tuple[int, list[str]]]) -> Iterator[Segment]:
    tokens: list[str] = []
    depth, start, length = 0, 0.0, 0.0
    for number, fields in lines:
        word = "".join(fields[4:5])
        if brace := _CTM_BRACES.get(word):
            depth += (brace == OPEN) - (brace == CLOSE)
        else:
            expected = "file, channel, start, length and word"
            start, length = _times(source, fields[2:4] if word else [], number, expected)
        tokens.append(brace or _untagged(word))
        if depth <= 0:
            yield Segment(None, " ".join(tokens), start, start + length)
            tokens = []
    if tokens:
        raise source.error("an <ALT_BEGIN> has no <ALT_END>. Add it.", lines[-1][0])


def plain_words(text: str) -> str:
    """The first of each `{ a / b }`, without marks or the brackets of an `(optional)` word."""
    if has_alternations(text):
        text = " ".join(_first_choices(alternation_tokens(text)))
    return without_marks(OPTIONAL.sub(r"\1", text) if "(" in text else text)


def has_alternations(text: str) -> bool:
    return OPEN in text and OR in text and text.count(OPEN) == text.count(CLOSE)


def alternation_tokens(text: str) -> Iterator[str]:
    """Words and braces. Within braces, `/` needs no spaces around it."""
    depth = 0
    for token in re.findall(r"[{}]|[^\s{}]+", without_marks(text)):
        depth += (token == OPEN) - (token == CLOSE)
        yield from re.findall(r"/|[^/]+", token) if depth > 0 else [token]


def _first_choices(tokens: Iterable[str]) -> Iterator[str]:
    depth = 0
    passed = 0  # the depth of the alternation whose first branch is over
    for token in tokens:
        if token == OPEN:
            depth += 1
        elif token == CLOSE and depth:
            depth, passed = depth - 1, 0 if passed == depth else passed
        elif token == OR and depth:
            passed = passed or depth
        elif not passed and not (depth and token == NOTHING):
            yield token


def _lines(source: Input) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(map(str.strip, source.lines()), 1):
        if line and not line.startswith(";;"):
            yield number, line


def _side(fields: list[str]) -> str:
    """A recording and its channel, which the toolkit reads in either case."""
    return f"{fields[0]}-{''.join(fields[1:2]).upper()}"


def _times(source: Input, fields: list[str], line: int, expected: str) -> tuple[float, float]:
    try:
        first, second = (float(field.replace(",", ".")) for field in fields)
    except ValueError as error:
        raise source.error(f"expected {expected}. Mend the line.", line) from error
    return first, second


def _untagged(text: str) -> str:
    """Without the `;tags` that may follow a word."""
    if ";" not in text:
        return text
    return re.sub(r"(?<=[^\s\\]);[^\s{}/]*", "", text).replace("\\;", ";")
