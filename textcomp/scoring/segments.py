"""Cuts timed output into the segments of an stm reference."""

from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate
from typing import Any

from textcomp.scoring.ids import matching_ids
from textcomp.scoring.nist import Segment
from textcomp.scoring.transcripts import CTM, STM, Transcript


def by_segment(said: Transcript, heard: list[Transcript]) -> tuple[Transcript, list[Transcript]]:
    """With an utterance for each segment, if every system can be cut so. Otherwise unchanged."""
    if said.format == STM and all(each.format == CTM or _are_alike(said, each) for each in heard):
        return _segmented(said), [_cut(each, said) for each in heard]
    return said, heard


def _segment_id(segment: Segment) -> str:
    speaker = "" if segment.speaker is None else f"-{segment.speaker}"
    return f"{segment.side}{speaker}-{segment.start:.3f}-{segment.end:.3f}"


def _segmented(transcript: Transcript) -> Transcript:
    """An utterance for each line of an stm file."""
    texts: dict[str, str] = {}
    metadata: dict[str, dict[str, Any]] = {"speaker": {}, "recording": {}}
    for segment in (segment for side in transcript.segments.values() for segment in side):
        if segment.text is not None:
            id_ = _segment_id(segment)
            texts[id_] = f"{texts.get(id_, '')} {segment.text}"
            metadata["speaker"][id_] = segment.speaker
            metadata["recording"][id_] = segment.side.rpartition("-")[0]
    return replace(transcript, texts=texts, metadata=metadata)


def _are_alike(said: Transcript, heard: Transcript) -> bool:
    return heard.format == STM and _segmented(heard).texts.keys() <= _segmented(said).texts.keys()


def _cut(heard: Transcript, said: Transcript) -> Transcript:
    """As in sclite, a timed word goes to the first segment that ends after the word's middle."""
    if heard.format == STM:
        return _segmented(heard)
    texts: dict[str, list[str]] = {}
    matches = matching_ids(said.segments, heard.segments)
    for side, match in matches.items():
        segments = said.segments[side]
        ends = list(accumulate((segment.end for segment in segments[:-1]), max))
        ids = [None if segment.text is None else _segment_id(segment) for segment in segments]
        texts |= {id_: [] for id_ in ids if id_}
        for word in heard.segments[match]:
            if id_ := ids[bisect_right(ends, (word.start + word.end) / 2)]:
                texts[id_].append(word.text or "")
    strays = {side: heard.texts[side] for side in heard.texts.keys() - set(matches.values())}
    return replace(heard, texts={id_: " ".join(words) for id_, words in texts.items()} | strays)
