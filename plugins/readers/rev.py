"""Rev's .nlp transcripts: a token a line, with its speaker, times and punctuation."""

from collections.abc import Iterator
from itertools import groupby

from textcomp import Document, Input
from textcomp.records import Segment
from textcomp.text.marks import without_marks

from .speech import conversation


def read(source: Input) -> Iterator[Document]:
    tokens = list(_tokens(source))
    turns = [
        (speaker, " ".join(token.text for token in turn))
        for speaker, turn in groupby(tokens, lambda token: token.speaker)
    ]
    for document in conversation(source, source.name, turns, layout="paragraphs"):
        document.segments = document.segments and tokens
        yield document


def _tokens(source: Input) -> Iterator[Segment]:
    lines = ((number, line) for number, line in enumerate(source.lines(), 1) if line.strip())
    first, header = next(lines, (1, "token"))
    if "token" not in (names := header.strip().lower().split("|")):
        raise source.error("expected a header such as token|speaker|ts|endTs. Add it.", first)
    for number, line in lines:
        row = dict(zip(names, line.split("|"), strict=False))
        try:
            times = [float(row[key]) if row.get(key) else None for key in ("ts", "endts")]
        except ValueError as error:
            raise source.error("ts and endTs must be seconds. Mend the line.", number) from error
        if token := without_marks(row.get("token", "")):
            text = row.get("prepunctuation", "") + token + row.get("punctuation", "")
            yield Segment(row.get("speaker") or None, text, *times)
