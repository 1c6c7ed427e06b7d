"""Turns transcripts into word networks. Each distinct piece of text is read once."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, partial

import numpy as np

from textcomp.extend.registry import Registry
from textcomp.kernels.rows import spans_end_to_end
from textcomp.ragged import Coded, Ragged, Texts, offsets_of
from textcomp.records import Segment
from textcomp.scoring import nist
from textcomp.scoring.networks import (
    CHOICES,
    CLOSE,
    EMPTY,
    JOIN,
    NEXT_SEGMENT,
    OPERATOR,
    OR,
    READINGS,
    START,
    WEIGHT,
    Networks,
    branched,
    chain,
)
from textcomp.scoring.normalisers import WHITE_SPACE, Verbatim, Whisper
from textcomp.scoring.rules import ScoringRules
from textcomp.scoring.spoken_forms import Spoken
from textcomp.text.scan import split_at

NORMALISERS = {"none": Verbatim, "whisper": Whisper, "spoken": Spoken}
_RESERVED = re.compile(f"[{READINGS}-{NEXT_SEGMENT}]")
_FROM_NIST = {nist.OPEN: CHOICES, nist.OR: OR, nist.CLOSE: CLOSE, nist.NOTHING: ""}
_DEPTHS = {READINGS: 1, CHOICES: 1, CLOSE: -1}


class NetworkBuilder:
    """Builds the networks of several transcripts, over one table of nodes and one list of words."""

    def __init__(self, rules: ScoringRules, registry: Registry, is_nist: bool = False) -> None:
        self.rules, self._is_nist = rules, is_nist  # a lone `@` is then no word
        self._normaliser = cache(partial(NORMALISERS[rules.normalise], rules, registry))
        self._symbols = {"\n": START, READINGS: JOIN, "": EMPTY}
        self._nodes = Ragged(chain(np.array([START])), np.array([0, 1]))  # of each piece so far
        self._nodes.values[0, WEIGHT] = 0
        self._numbers: dict[Verbatim, dict[str, int]] = defaultdict(dict)  # of those pieces

    @property
    def spellings(self) -> np.ndarray:
        """The word of each symbol. START is spelt as a line end."""
        return np.array(list(self._symbols), object)

    def networks(
        self,
        texts: Sequence[str],
        languages: Sequence[str],
        segments: Mapping[int, Sequence[Segment]],
        is_hypothesis: bool = False,
    ) -> Networks:
        """`segments` has those of some rows. They are numbered in order, from 0."""
        texts, groups, parts = self._with_operators(texts, segments), Coded.of(languages), []
        for code, language in enumerate(groups.values):
            own = list(map(texts.__getitem__, np.flatnonzero(groups.codes == code).tolist()))
            parts.append(self._pieces(self._normaliser(language), own, is_hypothesis))
        pieces, within = parts[0]
        if len(parts) > 1:
            rows = groups.codes.argsort(kind="stable").argsort()
            pieces, within = (Ragged.joined(own).take(rows) for own in zip(*parts, strict=True))
        table, edges = self._nodes.values, self._nodes.offsets.astype(np.int32)
        starts, ends = edges[pieces.values], edges[1:][pieces.values]
        nodes, sizes = (
            spans_end_to_end(np.arange(len(table), dtype=np.int32), starts, ends),
            ends - starts,
        )
        offsets = offsets_of(np.add.reduceat(sizes, pieces.offsets[:-1], dtype=np.int32))
        if not segments:
            return Networks(table, nodes, offsets, np.broadcast_to(-1, len(nodes)))
        counts = np.array([len(segments.get(row, ())) for row in range(len(texts))])
        firsts = np.where(counts, offsets_of(counts)[:-1], -1).repeat(pieces.lengths)
        return Networks(table, nodes, offsets, (firsts + within.values).repeat(sizes))

    def _with_operators(
        self, texts: Sequence[str], segments: Mapping[int, Sequence[Segment]]
    ) -> list[str]:
        """With NIST's alternations and the starts of segments in the notation of networks."""
        texts = [text if text.isascii() else _RESERVED.sub(" ", text) for text in texts]
        for row, own in segments.items():
            parts = (_RESERVED.sub(" ", segment.text or "") for segment in own)
            texts[row] = "".join(f"{NEXT_SEGMENT} {part} " for part in parts)
        if self.rules.normalise == "whisper":
            return texts
        return [_from_nist(text) if nist.OPEN in text else text for text in texts]

    def _pieces(self, normaliser: Verbatim, texts: list[str], is_hypothesis: bool) -> list[Ragged]:
        """The pieces of each text, from START; and the segment of each within its text."""
        split = split_at(Texts.of(normaliser.marked(texts, is_hypothesis)), WHITE_SPACE)
        chunks, offsets, within = split.tokens, split.offsets, np.zeros(len(split.tokens), np.int32)
        if NEXT_SEGMENT in chunks.values:
            is_mark = chunks.codes == chunks.values.index(NEXT_SEGMENT)
            passed = offsets_of(is_mark)
            within = (passed[1:] - passed[offsets[:-1]].repeat(split.lengths) - 1).clip(0)
            chunks, within, offsets = chunks[~is_mark], within[~is_mark], offsets - passed[offsets]
        joins = np.append(normaliser.joined(chunks), False)
        if (steps := np.array([_DEPTHS.get(chunk, 0) for chunk in chunks.values], np.int8)).any():
            joins[1:-1] |= steps[chunks.codes].cumsum()[:-1] > 0
        joins[offsets] = False
        # A run of joined chunks is one piece, which takes the place of the first.
        runs = np.flatnonzero(np.diff(joins)).reshape(-1, 2)
        joined = [" ".join(chunks[first : last + 1].tolist()) for first, last in runs.tolist()]
        chunks.codes[runs[:, 0]] = len(chunks.values) + np.arange(len(runs))
        pieces = Coded([*chunks.values, *joined], chunks.codes[~joins[:-1]])
        offsets = offsets - np.flatnonzero(joins).searchsorted(offsets)
        return [
            Ragged(np.insert(column, offsets[:-1], 0), offsets + np.arange(len(offsets)))
            for column in (self._numbered(normaliser, pieces), within[~joins[:-1]])
        ]

    def _numbered(self, normaliser: Verbatim, pieces: Coded) -> np.ndarray:
        """The number of each piece. New ones get their nodes."""
        numbers, plain, forked = self._numbers[normaliser], {}, {}
        for piece in [piece for piece in dict.fromkeys(pieces.used()) if piece not in numbers]:
            if READINGS in (said := self._readings(normaliser, piece)) or CHOICES in said:
                forked[piece] = OPERATOR.split(said)
            else:
                plain[piece] = said
        numbers |= {piece: at for at, piece in enumerate([*plain, *forked], len(self._nodes))}
        between = list(dict.fromkeys(part for parts in forked.values() for part in parts[::2]))
        symbols = self._symbols_of(normaliser, [*plain.values(), *between])
        bounds, listed = symbols.offsets[len(plain) :].tolist(), symbols.values.tolist()
        own = {part: listed[bounds[at] : bounds[at + 1]] for at, part in enumerate(between)}
        rows = [np.array(branched(parts, own.__getitem__), np.int32) for parts in forked.values()]
        nodes = np.concatenate([np.zeros((0, 5), np.int32), *rows])
        self._nodes += Ragged(chain(symbols.values[: bounds[0]]), symbols.offsets[: len(plain) + 1])
        self._nodes += Ragged(nodes, offsets_of(np.array(list(map(len, rows)), int)))
        return np.array([numbers.get(piece, 0) for piece in pieces.values], np.int32)[pieces.codes]

    def _readings(self, normaliser: Verbatim, piece: str) -> str:
        if piece.isascii() and nist.NOTHING not in piece:
            return normaliser.readings(piece)
        parts = OPERATOR.split(piece)
        if self._is_nist:
            parts = [re.sub(rf"(?<!\S){nist.NOTHING}(?!\S)", "", part) for part in parts]
        parts[::2] = map(normaliser.readings, parts[::2])
        return " ".join(parts)

    def _symbols_of(self, normaliser: Verbatim, stretches: Sequence[str]) -> Ragged:
        """The symbols of the words of each, negated where a word is optional."""
        words = normaliser.words(stretches)
        symbols = np.array(list(map(self._symbol, words.tokens.values)), np.int32)
        symbols = symbols[words.tokens.codes]
        places = np.flatnonzero(symbols != EMPTY)
        return Ragged(symbols[places], places.searchsorted(words.offsets))

    def _symbol(self, word: str) -> int:
        if self.rules.optional_words and (found := nist.OPTIONAL.fullmatch(word)):
            return -self._symbol(found[1])
        return self._symbols.setdefault(word, len(self._symbols))


def _from_nist(text: str) -> str:
    if not nist.has_alternations(text):
        return text
    tokens, depth = [], 0
    for token in nist.alternation_tokens(text):
        depth += token == nist.OPEN
        tokens.append(_FROM_NIST.get(token, token) if depth else token)
        depth -= token == nist.CLOSE and depth > 0
    return " ".join(tokens + [CLOSE] * depth)
