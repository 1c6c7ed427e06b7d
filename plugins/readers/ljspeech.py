"""Lists for speech synthesis, as LJ Speech has them: `id|text|normalised text`, with no quoting."""

import re
from collections import Counter
from collections.abc import Iterator

from textcomp import Document, Input
from textcomp.reading.columns import find_column, text_columns
from textcomp.text import without_marks

_LINE = re.compile(
    r"(?=[^|]*(?:\d|\.(?:wav|flac|mp3)))(?:[^\s|,;]+|[^\s|,;]{4,} )\|"
)  # an id or an audio file, and a bar
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_AUDIO = re.compile(r".*[/\\]|\.(?:wav|flac|mp3|ogg|opus)$", re.IGNORECASE)


def read(source: Input) -> Iterator[Document]:
    """The text is the field with the most letters: the normalised one, and never the speaker."""
    start = list(map(_fields, source.first_lines))
    width = max([2, *map(len, start)])
    letters = Counter[int]()
    for fields in start:
        letters.update({at: sum(map(str.isalpha, field)) for at, field in enumerate(fields)})
    place = max(range(1, width), key=lambda at: (letters[at], at))
    for number, line in enumerate(source.lines(), 1):
        if not line.strip():
            continue
        if not 1 < len(fields := _fields(line)) <= width:
            raise source.error(f"expected {width} fields joined by '|'. Mend the line.", number)
        text = "".join(fields[place : place + 1]) or fields[1]
        yield Document(_AUDIO.sub("", fields[0]), without_marks(text), layout="lines")


def _fields(line: str) -> list[str]:
    """Quotes are text, unless a spreadsheet has put them around a whole field."""
    fields = [field.strip() for field in line.split("|")]
    return [f[1:-1].replace('""', '"') if _QUOTED.fullmatch(f) else f for f in fields]


def recognises(source: Input) -> bool:
    lines = source.first_lines
    if not lines or source.options.text_column or not all(map(_LINE.match, lines)):
        return False
    return find_column(lines[0].split("|"), *text_columns(source.options)) is None and any(
        re.search(r"\|.*[^\W\d]", line) for line in lines
    )
