"""What the readers of transcripts share: utterances, turns and pauses."""

from collections.abc import Iterable, Iterator
from typing import Literal

from textcomp import Document, Input
from textcomp.reading import DocumentBatch
from textcomp.text import without_marks

PAUSE = 0.5  # seconds of silence that end a sentence, where only words have times

Turn = tuple[str | None, str]  # speaker, text


def utterances(parts: Iterable[Document | DocumentBatch]) -> Iterator[Document | DocumentBatch]:
    """The records of a manifest as utterances."""
    for part in parts:
        part.layout = "lines"
        if isinstance(part, DocumentBatch):
            part.texts = list(map(without_marks, part.texts))
        else:
            part.text = without_marks(str(part.text))
        yield part


def conversation(
    source: Input,
    name: str,
    turns: list[Turn],
    metadata: dict[str, str] | None = None,
    layout: Literal["lines", "prose"] | None = "lines",
) -> Iterator[Document]:
    """One document that lists its speakers or, for --group-by, a part for each speaker."""
    speakers: dict[str | None, list[str]] = {}
    for speaker, text in turns:
        speakers.setdefault(speaker, []).append(text)
    known = metadata or {}
    if source.options.group_by:
        for speaker, texts in speakers.items():
            own = known | ({"speaker": speaker} if speaker else {})
            yield Document(name, "\n".join(texts), layout=layout, metadata=own)
    else:
        names = list(filter(None, speakers))
        listed = known | ({"speakers": names} if names else {})
        text = "\n".join(text for _, text in turns if text)
        yield Document(name, text, layout=layout, metadata=listed or None)


def split_at_pauses(words: Iterable[tuple[float, float, str]]) -> list[tuple[float, str]]:
    """The start and text of each run of words, from the start, end and text of each word."""
    runs: list[tuple[float, list[str]]] = []
    silent_from = 0.0
    for start, end, word in words:
        if not runs or start - silent_from >= PAUSE:
            runs.append((start, []))
        runs[-1][1].append(word)
        silent_from = end
    return [(start, " ".join(run)) for start, run in runs]
