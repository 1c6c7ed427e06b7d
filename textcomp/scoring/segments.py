"""Cuts timed output into the segments of an stm reference."""

from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate
from typing import Any

from textcomp.records import Segment
from textcomp.scoring.ids import matching_ids
from textcomp.scoring.nist import IGNORED
from textcomp.scoring.transcripts import CTM, STM, Transcript


def by_segment(said: Transcript, heard: list[Transcript]) -> tuple[Transcript, list[Transcript]]:
    """The transcripts with an utterance for each segment, if every system can be cut so."""
    if said.format == STM and all(each.format == CTM or _are_alike(said, each) for each in heard):
        return _segmented(said), [_cut(each, said) for each in heard]
    return said, heard


def _id(side: str, line: Segment) -> str | None:
    """That of a line of an stm file, if it is scored."""
    return (
        None if line.text == IGNORED else f"{side}-{line.speaker}-{line.start:.3f}-{line.end:.3f}"
    )


def _segmented(transcript: Transcript) -> Transcript:
    """An utterance for each line of an stm file."""
    segments: dict[str, list[Segment]] = {}
    metadata: dict[str, dict[str, Any]] = {"speaker": {}, "recording": {}}
    for side, lines in transcript.timed.items():
        for line in lines:
            if id_ := _id(side, line):
                segments.setdefault(id_, []).append(line)
                metadata["speaker"][id_] = line.speaker
                metadata["recording"][id_] = side.rpartition("-")[0]
    return replace(
        transcript, texts=_texts(segments), segments=segments, timed={}, metadata=metadata
    )


def _are_alike(said: Transcript, heard: Transcript) -> bool:
    return heard.format == STM and _segmented(heard).texts.keys() <= _segmented(said).texts.keys()


def _cut(heard: Transcript, said: Transcript) -> Transcript:
    """As in sclite, a timed word goes to the first segment that ends after the word's middle."""
    if heard.format == STM:
        return _segmented(heard)
    words: dict[str, list[Segment]] = {}
    matches = matching_ids(said.timed, heard.timed)
    for side, match in matches.items():
        ends = list(accumulate((line.end for line in said.timed[side][:-1]), max))
        ids = [_id(side, line) for line in said.timed[side]]
        words |= {id_: [] for id_ in ids if id_}
        for word in heard.timed[match]:
            if id_ := ids[bisect_right(ends, (word.start + word.end) / 2)]:
                words[id_].append(word)
    strays = {side: heard.texts[side] for side in heard.texts.keys() - set(matches.values())}
    return replace(heard, texts=_texts(words) | strays, segments=words)


def _texts(segments: dict[str, list[Segment]]) -> dict[str, str]:
    return {id_: " ".join(each.text for each in own) for id_, own in segments.items()}
