"""Turns transcripts into word networks. Each distinct piece of text is read once."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from textcomp.extend.registry import Registry
from textcomp.kernels.rows import rows_end_to_end
from textcomp.ragged import Coded, Ragged, Texts, offsets_of
from textcomp.records import Segment
from textcomp.scoring import nist
from textcomp.scoring.equivalences import Equivalences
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
from textcomp.scoring.spoken import Spoken
from textcomp.text.scan import split_at

_RESERVED = re.compile(f"[{READINGS}-{NEXT_SEGMENT}]")
_FROM_NIST = {nist.OPEN: CHOICES, nist.OR: OR, nist.CLOSE: CLOSE, nist.NOTHING: ""}
_DEPTHS = {READINGS: 1, CHOICES: 1, CLOSE: -1}


class NetworkBuilder:
    """Builds the networks of several transcripts, and numbers their words alike."""

    def __init__(self, rules: ScoringRules, registry: Registry, is_nist: bool = False) -> None:
        self.rules, self._registry = rules, registry
        self._is_nist = is_nist  # a lone `@` is then no word
        self._symbols = {"\n": START, READINGS: JOIN, "": EMPTY}
        self._languages: dict[str, _Pieces] = {}

    @property
    def spellings(self) -> np.ndarray:
        """The word of each symbol. START is spelt as a line end."""
        return np.array(list(self._symbols), object)

    def networks(
        self,
        texts: Sequence[str],
        languages: Sequence[str],
        segments: Mapping[int, Sequence[Segment]] | None = None,
        is_hypothesis: bool = False,
    ) -> Networks:
        """`segments` has those of some rows. They are numbered in order, from 0."""
        texts = self._with_alternations(texts, segments or {})
        if len(set(languages)) == 1:
            found = self._pieces(languages[0]).networks(texts, is_hypothesis)
        else:
            found = self._by_language(texts, Coded.of(languages), is_hypothesis)
        if not segments:
            return Networks(found.nodes, found.offsets, np.broadcast_to(-1, len(found.nodes)))
        counts = np.array([len(segments.get(row, ())) for row in range(len(texts))])
        firsts = np.where(counts, offsets_of(counts)[:-1], -1).repeat(np.diff(found.offsets))
        return Networks(found.nodes, found.offsets, firsts + found.segments)

    def _by_language(self, texts: Sequence[str], languages: Coded, is_hypothesis: bool) -> Networks:
        rows = [np.flatnonzero(languages.codes == code) for code in range(len(languages.values))]
        parts = [
            self._pieces(language).networks([texts[row] for row in own.tolist()], is_hypothesis)
            for language, own in zip(languages.values, rows, strict=True)
        ]
        offsets = offsets_of(np.concatenate([np.diff(part.offsets) for part in parts]))
        nodes = np.concatenate([part.nodes for part in parts])
        segments = np.concatenate([part.segments for part in parts])
        return Networks(nodes, offsets, segments).take(np.argsort(np.concatenate(rows)))

    def _pieces(self, language: str) -> "_Pieces":
        if language not in self._languages:
            kind = Whisper if self.rules.normalise == "whisper" else Verbatim
            is_spoken = self.rules.normalise == "spoken"
            normaliser = (
                Spoken(self.rules, language, self._registry)
                if is_spoken
                else kind(self.rules, language)
            )
            self._languages[language] = _Pieces(normaliser, self._symbols, self._is_nist)
        return self._languages[language]

    def _with_alternations(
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


def _from_nist(text: str) -> str:
    if not nist.has_alternations(text):
        return text
    tokens, depth = [], 0
    for token in nist.alternation_tokens(text):
        depth += token == nist.OPEN
        tokens.append(_FROM_NIST.get(token, token) if depth else token)
        depth -= token == nist.CLOSE and depth > 0
    return " ".join(tokens + [CLOSE] * depth)


class _Pieces:
    """The pieces of text met so far in one language, each with its nodes. The first is START."""

    def __init__(self, normaliser: Verbatim, symbols: dict[str, int], is_nist: bool) -> None:
        self._normaliser, self._symbols = normaliser, symbols
        self._numbers = {"\n": 0}
        self._nodes = Ragged(chain(np.array([START])), np.array([0, 1]))
        self._nodes.values[0, WEIGHT] = 0
        self._is_nist = is_nist
        groups = normaliser.rules.equivalences
        if isinstance(normaliser, Whisper):
            groups = [[p.strip() for p in normaliser.prepared(own, False)] for own in groups]
        self._equivalences = Equivalences(groups) if groups else None

    def networks(self, texts: Sequence[str], is_hypothesis: bool) -> Networks:
        """Each node has the number of its segment within its text."""
        texts = self._normaliser.prepared(texts, is_hypothesis)
        if self._equivalences:
            texts = list(map(self._equivalences.marked, texts))
        split = split_at(Texts.of(texts), WHITE_SPACE)
        chunks, offsets = split.tokens, split.offsets
        segments = None
        if NEXT_SEGMENT in chunks.values:
            is_mark = chunks.codes == chunks.values.index(NEXT_SEGMENT)
            passed = offsets_of(is_mark)
            segments = (passed[1:] - passed[offsets[:-1]].repeat(split.lengths) - 1).clip(0)
            chunks, segments = chunks[~is_mark], segments[~is_mark].astype(np.int32)
            offsets = offsets - passed[offsets]
        starts, pieces = self._cut(chunks, offsets)
        offsets = starts.searchsorted(offsets)
        pieces = np.insert(pieces, offsets[:-1], 0)
        lengths = self._nodes.lengths.astype(np.int32)[pieces]
        nodes = rows_end_to_end(self._nodes, pieces)
        within = np.zeros(len(nodes), np.int32)
        if segments is not None:
            within = np.insert(segments[starts], offsets[:-1], 0).repeat(lengths)
        return Networks(nodes, offsets_of(lengths)[offsets + np.arange(len(offsets))], within)

    def _cut(self, chunks: Coded, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The first chunk and the number of each piece."""
        joins = np.append(self._normaliser.joined(chunks), False)
        steps = np.array([_DEPTHS.get(chunk, 0) for chunk in chunks.values], np.int8)
        if steps.any():
            joins[1:-1] |= steps[chunks.codes].cumsum()[:-1] > 0
        joins[offsets] = False
        bounds = np.flatnonzero(~joins)
        starts, texts = bounds[:-1], list(chunks.values)
        codes = chunks.codes[~joins[:-1]]
        several = bounds.searchsorted(np.flatnonzero(joins[1:] & ~joins[:-1]))
        for start, end in zip(bounds[several].tolist(), bounds[several + 1].tolist(), strict=True):
            texts.append(" ".join(chunks[start:end].tolist()))
        codes[several] = len(chunks.values) + np.arange(len(several))
        used = np.flatnonzero(np.bincount(codes)).tolist()
        self._add(list(dict.fromkeys(texts[code] for code in used)))
        numbers = np.zeros(len(texts), np.int32)
        numbers[used] = [self._numbers[texts[code]] for code in used]
        return starts, numbers[codes]

    def _add(self, pieces: Sequence[str]) -> None:
        plain: dict[str, str] = {}
        forked: dict[str, list[str]] = {}
        for piece in [piece for piece in pieces if piece not in self._numbers]:
            if READINGS in (said := self._readings(piece)) or CHOICES in said:
                forked[piece] = OPERATOR.split(said)
            else:
                plain[piece] = said
        between = list(dict.fromkeys(part for parts in forked.values() for part in parts[::2]))
        symbols = self._symbols_of([*plain.values(), *between])
        bounds, listed = symbols.offsets[len(plain) :].tolist(), symbols.values.tolist()
        own = {part: listed[bounds[at] : bounds[at + 1]] for at, part in enumerate(between)}
        rows = [np.array(branched(parts, own.__getitem__), np.int32) for parts in forked.values()]
        nodes = np.concatenate([np.zeros((0, 5), np.int32), *rows])
        self._nodes += Ragged(chain(symbols.values[: bounds[0]]), symbols.offsets[: len(plain) + 1])
        self._nodes += Ragged(nodes, offsets_of(np.array(list(map(len, rows)), int)))
        self._numbers |= {
            piece: at for at, piece in enumerate([*plain, *forked], len(self._numbers))
        }

    def _readings(self, piece: str) -> str:
        if piece.isascii() and nist.NOTHING not in piece:
            return self._normaliser.readings(piece)
        parts = OPERATOR.split(piece)
        if self._is_nist:
            parts = [re.sub(rf"(?<!\S){nist.NOTHING}(?!\S)", "", part) for part in parts]
        parts[::2] = map(self._normaliser.readings, parts[::2])
        return " ".join(parts)

    def _symbols_of(self, stretches: Sequence[str]) -> Ragged:
        """The symbols of the words of each, negated where a word is optional."""
        words = self._normaliser.words(stretches)
        symbols = np.array(list(map(self._symbol, words.tokens.values)), np.int32)
        symbols = symbols[words.tokens.codes]
        places = np.flatnonzero(symbols != EMPTY)
        return Ragged(symbols[places], places.searchsorted(words.offsets))

    def _symbol(self, word: str) -> int:
        is_bracketed = word.startswith("(") and self._normaliser.rules.optional_words
        if is_bracketed and (found := nist.OPTIONAL.fullmatch(word)):
            return -self._symbol(found[1])
        return self._symbols.setdefault(word, len(self._symbols))
