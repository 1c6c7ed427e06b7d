"""Cuts timed output into the segments of an stm reference."""

from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate
from typing import Any

from textcomp.records import Segment
from textcomp.scoring.ids import matching_ids
from textcomp.scoring.nist import Timed
from textcomp.scoring.transcripts import CTM, STM, Transcript


def by_segment(said: Transcript, heard: list[Transcript]) -> tuple[Transcript, list[Transcript]]:
    """With an utterance for each segment, if every system can be cut so. Otherwise unchanged."""
    if said.format == STM and all(each.format == CTM or _are_alike(said, each) for each in heard):
        return _segmented(said), [_cut(each, said) for each in heard]
    return said, heard


def _segment_id(segment: Timed) -> str:
    speaker = "" if segment.speaker is None else f"-{segment.speaker}"
    return f"{segment.side}{speaker}-{segment.start:.3f}-{segment.end:.3f}"


def _segmented(transcript: Transcript) -> Transcript:
    """An utterance for each line of an stm file."""
    texts: dict[str, str] = {}
    segments: dict[str, list[Segment]] = {}
    metadata: dict[str, dict[str, Any]] = {"speaker": {}, "recording": {}}
    for segment in (segment for side in transcript.timed.values() for segment in side):
        if segment.text is not None:
            id_ = _segment_id(segment)
            texts[id_] = f"{texts.get(id_, '')} {segment.text}"
            segments.setdefault(id_, []).append(segment.segment())
            metadata["speaker"][id_] = segment.speaker
            metadata["recording"][id_] = segment.side.rpartition("-")[0]
    return replace(transcript, texts=texts, segments=segments, timed={}, metadata=metadata)


def _are_alike(said: Transcript, heard: Transcript) -> bool:
    return heard.format == STM and _segmented(heard).texts.keys() <= _segmented(said).texts.keys()


def _cut(heard: Transcript, said: Transcript) -> Transcript:
    """As in sclite, a timed word goes to the first segment that ends after the word's middle."""
    if heard.format == STM:
        return _segmented(heard)
    words: dict[str, list[Segment]] = {}
    matches = matching_ids(said.timed, heard.timed)
    for side, match in matches.items():
        segments = said.timed[side]
        ends = list(accumulate((segment.end for segment in segments[:-1]), max))
        ids = [None if segment.text is None else _segment_id(segment) for segment in segments]
        words |= {id_: [] for id_ in ids if id_}
        for word in heard.timed[match]:
            if id_ := ids[bisect_right(ends, (word.start + word.end) / 2)]:
                words[id_].append(word.segment())
    strays = {side: heard.texts[side] for side in heard.texts.keys() - set(matches.values())}
    texts = {id_: " ".join(word.text for word in own) for id_, own in words.items()}
    return replace(heard, texts=texts | strays, segments=words)
