"""The trn, stm and ctm transcripts of NIST's scoring toolkit, and Sphinx transcriptions."""

import re
from collections.abc import Iterator

from textcomp import Document, Input
from textcomp.reading.batches import DocumentBatch
from textcomp.records import Segment
from textcomp.scoring import nist

from .speech import conversation, split_at_pauses

_SPHINX = (".transcription", ".match")  # whose ids name no speaker


def read_trn(source: Input) -> Iterator[Document | DocumentBatch]:
    if source.is_scored:
        rows = list(nist.trn_utterances(source))
        yield DocumentBatch([row[0] for row in rows], [row[1] for row in rows], [None] * len(rows))
        return
    for name, text in nist.trn_utterances(source):
        speaker, *rest = re.split("[-_]", name)
        has_speaker = rest and source.extension not in _SPHINX
        metadata = {"speaker": speaker} if has_speaker else None
        yield Document(name, nist.plain_words(text), layout="lines", metadata=metadata)


def is_trn(source: Input) -> bool:
    """Every line ends in an id of its own, and not in a year or a remark."""
    lines = [line for line in source.first_lines if not line.startswith(";;")]
    ids = [found[1] for line in lines if (found := nist.trn_id(line))]
    if source.extension in (".ref", ".hyp"):
        return len(ids) == len(lines) > 0
    is_id = re.compile(r"(?=.*\d).*[A-Za-z_]").match
    return len(set(ids)) == len(lines) > 1 and all(map(is_id, ids))


def read_stm(source: Input) -> Iterator[Document]:
    sides: dict[str, list[Segment]] = {}
    lines = nist.stm_segments(source)
    for name, line in sorted(lines, key=lambda p: p[1].start or 0) if source.is_scored else lines:
        sides.setdefault(name, []).append(line)
    for name, own in sides.items():
        turns = (
            (s.speaker, nist.plain_words(s.text)) for s in own if s.text not in ("", nist.IGNORED)
        )
        yield from [_timed(name, own)] if source.is_scored else conversation(source, name, [*turns])


def read_ctm(source: Input) -> Iterator[Document]:
    for name, words in nist.ctm_words(source):
        if source.is_scored:
            yield _timed(name, words)
            continue
        runs = split_at_pauses((word.start or 0, word.end or 0, word.text) for word in words)
        lines = filter(None, (nist.plain_words(text) for _, text in runs))
        yield Document(name, "\n".join(lines), layout="lines")


def _timed(name: str, lines: list[Segment]) -> Document:
    """One channel of a recording, as it was written."""
    text = " ".join(line.text for line in lines if line.text != nist.IGNORED)
    return Document(name, text, metadata={"recording": name.rpartition("-")[0]}, segments=lines)
