"""The trn, stm and ctm transcripts of NIST's scoring toolkit, and Sphinx transcriptions."""

import re
from collections.abc import Iterator

from textcomp import Document, Input
from textcomp.scoring.nist import ctm_words, plain_words, stm_segments, trn_id, trn_utterances

from .speech import Turn, conversation, split_at_pauses

_SPHINX = (".transcription", ".match")  # whose ids name no speaker


def read_trn(source: Input) -> Iterator[Document]:
    for name, text in trn_utterances(source):
        speaker, *rest = re.split("[-_]", name)
        has_speaker = rest and source.extension not in _SPHINX
        metadata = {"speaker": speaker} if has_speaker else None
        yield Document(name, plain_words(text), layout="lines", metadata=metadata)


def is_trn(source: Input) -> bool:
    """Every line ends in an id of its own, and not in a year or a remark."""
    lines = [line for line in source.first_lines if not line.startswith(";;")]
    ids = [found[1] for line in lines if (found := trn_id(line))]
    if source.extension in (".ref", ".hyp"):
        return len(ids) == len(lines) > 0
    is_id = re.compile(r"(?=.*\d).*[A-Za-z_]").match
    return len(set(ids)) == len(lines) > 1 and all(map(is_id, ids))


def read_stm(source: Input) -> Iterator[Document]:
    sides: dict[str, list[Turn]] = {}
    for segment in stm_segments(source):
        turns = sides.setdefault(segment.side, [])
        if segment.text:
            turns.append((segment.speaker, plain_words(segment.text)))
    for name, turns in sides.items():
        yield from conversation(source, name, turns)


def read_ctm(source: Input) -> Iterator[Document]:
    for name, words in ctm_words(source):
        runs = split_at_pauses((word.start, word.end, word.text or "") for word in words)
        lines = filter(None, (plain_words(text) for _, text in runs))
        yield Document(name, "\n".join(lines), layout="lines")
