"""What the readers of transcripts share: utterances, turns and pauses."""

from collections.abc import Iterable, Iterator, Sequence

from textcomp import Document, Input
from textcomp.reading import DocumentBatch
from textcomp.records import Layout, Segment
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
    turns: Sequence[Turn | Segment],
    metadata: dict[str, str] | None = None,
    layout: Layout | None = "lines",
) -> Iterator[Document]:
    """One document that lists its speakers or, for --group-by, a part for each speaker."""
    speakers: dict[str | None, list[str]] = {}
    segments = [Segment(*turn) for turn in turns]
    for speaker, text, *_ in segments:
        speakers.setdefault(speaker, []).append(text)
    known = metadata or {}
    if source.options.group_by:
        for speaker, texts in speakers.items():
            own = known | ({"speaker": speaker} if speaker else {})
            yield Document(name, "\n".join(texts), layout=layout, metadata=own)
    else:
        names = list(filter(None, speakers))
        listed = known | ({"speakers": names} if names else {})
        text = "\n".join(segment.text for segment in segments if segment.text)
        yield Document(name, text, layout=layout, metadata=listed or None, segments=segments)


def seconds(time: str) -> float:
    """A time such as 1:02:03,500, 02:03.5 or 3.5. A fourth field after a colon is a fraction."""
    fields = time.replace(",", ".").split(":")
    fields[2:] = [".".join(fields[2:])] if fields[2:] else []
    return sum(float(field) * 60**place for place, field in enumerate(reversed(fields)))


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
