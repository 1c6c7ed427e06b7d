"""Scores each system against the reference, stretch by stretch."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from textcomp.errors import TextcompError
from textcomp.extend.registry import Registry
from textcomp.ragged import Coded, offsets_of
from textcomp.scoring.alignment import EDIT_COSTS, SCLITE_COSTS
from textcomp.scoring.chinese import mixes_scripts
from textcomp.scoring.errors import Alignment, align
from textcomp.scoring.network_builder import NetworkBuilder
from textcomp.scoring.networks import Networks
from textcomp.scoring.pairing import Paired
from textcomp.scoring.rules import ScoringRules
from textcomp.text.characters import UNSPACED_SCRIPTS
from textcomp.text.language import language_code

LONGEST = 1_000_000  # words in an utterance: about a hundred hours of speech
STRETCH = 200  # words, which is about a minute of speech
NO_SPEAKER = "(no speaker)"
_LOCAL_NAME = re.compile(r"(speaker|spk|s)?[ _-]?\d\d?|[A-Z]", re.IGNORECASE)

Voice = tuple[str, str | None]  # a recording and a speaker


@dataclass(frozen=True)
class Stretches:
    """Parts of the reference that each have one speaker and at most about 200 words.

    `starts` has the first node of each, and `starts_turn` says which begin an utterance or a turn.
    """

    starts: np.ndarray
    utterances: np.ndarray
    speakers: Coded
    starts_turn: np.ndarray


class Scores:
    """The alignment of each system with the reference, under one set of rules."""

    def __init__(
        self, paired: Paired, rules: ScoringRules, languages: Sequence[str], registry: Registry
    ) -> None:
        codes = map(language_code, set(languages))
        if rules.normalise == "spoken" and not {"zh", "yue"}.isdisjoint(codes):
            texts = chain(paired.reference, *paired.hypotheses.values())
            rules = replace(rules, simplifies_chinese=mixes_scripts(texts))
        self.paired, self.rules, self.languages = paired, rules, languages
        self.builder = NetworkBuilder(rules, registry, paired.is_nist)
        self.said = self._networks(paired.reference, None)
        heard = {name: self._networks(texts, name) for name, texts in paired.hypotheses.items()}
        self.spellings = self.builder.spellings
        self.costs = SCLITE_COSTS if rules.sclite_costs else EDIT_COSTS
        splits = rules.normalise != "none" and not rules.text.tokenizer
        self._by_character = splits and bool(UNSPACED_SCRIPTS.search("".join(self.spellings)))
        self.systems = {name: self.aligned(self.said, own) for name, own in heard.items()}

    def aligned(self, said: Networks, heard: Networks) -> Alignment:
        return align(said, heard, self.costs, self.spellings, self._by_character)

    @cached_property
    def unit(self) -> str:
        """What the errors are counted in: `character` if most of them are such, or else `word`."""
        if not self._by_character:
            return "word"
        is_character = np.array([bool(UNSPACED_SCRIPTS.match(word)) for word in self.spellings])
        share = is_character[self.said.symbols[self.said.usual.values]]
        return "character" if 2 * share.sum() > len(share) else "word"

    @cached_property
    def times(self) -> dict[str | None, np.ndarray]:
        """The start of each segment, and then NaN: of each system, and under None the reference."""
        return {
            side: np.array([*(each.start for own in rows.values() for each in own), None], float)
            for side, rows in self.paired.segments.items()
        }

    def voices(self, system: str | None) -> list[Voice]:
        """The voice of each segment of a system, or of the reference."""
        by_row, recordings = self.paired.segments[system], self.paired.recordings
        return [(recordings[row], each.speaker) for row, own in by_row.items() for each in own]

    def _speakers(self) -> Coded:
        """The speaker of each segment, then no speaker. A name such as 1 holds in one recording."""
        voices, names = self.voices(None), {}
        are_several = len(dict(voices)) > 1
        for recording, name in set(voices):
            is_local = are_several and name and _LOCAL_NAME.fullmatch(name)
            names[recording, name] = f"{recording}-{name}" if is_local else name or NO_SPEAKER
        return Coded.of([*map(names.__getitem__, voices), NO_SPEAKER])

    @cached_property
    def stretches(self) -> Stretches:
        said, turns = self.said, self.said.offsets[:-1]
        speakers = Coded.of(self.paired.column("speaker"))
        if len((by_segment := self._speakers()).values) > 1 and not self.paired.is_segmented:
            codes = by_segment.codes[said.segments]
            turns = np.union1d(turns, np.flatnonzero(np.diff(codes)) + 1)
            speakers = Coded(by_segment.values, codes[turns])
        words = said.usual.values
        firsts = words.searchsorted(np.append(turns, len(said.nodes)))
        each = np.maximum(np.diff(firsts) // STRETCH, 1)
        owners = np.arange(len(each)).repeat(each)
        within = np.arange(len(owners)) - offsets_of(each)[owners]
        starts, later = turns[owners], np.flatnonzero(within)
        starts[later] = words[firsts[owners[later]] + within[later] * STRETCH]
        return Stretches(starts, said.utterance_of(starts), speakers[owners], within == 0)

    def _networks(self, texts: Sequence[str], system: str | None) -> Networks:
        segments = self.paired.segments[system]
        found = self.builder.networks(texts, self.languages, segments, system is not None)
        if (
            np.diff(found.offsets).max() > LONGEST
            and (lengths := found.usual.lengths).max() > LONGEST
        ):
            raise TextcompError(
                f"the utterance '{self.paired.ids[lengths.argmax()]}' has over {LONGEST:,} words, "
                "which is the limit. Cut it into shorter ones."
            )
        return found
