"""One pass over a pool, which keeps a shortlist, a random sample and some totals."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from textcomp.errors import TextcompError, blame
from textcomp.kernels.threads import in_threads
from textcomp.language_models import among, fingerprints
from textcomp.ragged import Ragged, Words
from textcomp.selection.passages import Passage, Piece, whole_documents
from textcomp.selection.sentences import (
    Units,
    compacted,
    joined_words,
    sentence_keys,
    shuffled_keys,
    used_codes,
    word_hashes,
)
from textcomp.selection.shortlist import WORST, Shortlist, priorities

SKETCH = 1 << 17  # the lowest hashes of words are kept, to count the vocabulary
TELLING_TOKENS = 4  # a barred sentence this long bars its whole record

Score = Callable[[Words], np.ndarray]


@dataclass
class Harvest:
    """What is kept of the text so far. `eligible` counts the units that could be chosen."""

    candidates: Shortlist
    sample: Shortlist
    sketch: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint64))
    sources: Counter[str] = field(default_factory=Counter)  # tokens
    totals: Counter[str] = field(default_factory=Counter)  # tokens, barred, eligible
    shortest: float = np.inf  # unit, in tokens
    extents: dict[int, tuple[int, int]] = field(default_factory=dict)  # records and sentences
    notes: list[str] = field(default_factory=list)
    word_limit: int = WORST

    def emptied(self) -> "Harvest":
        """One for more text, which knows what can no longer get in."""
        return Harvest(self.candidates.emptied(), self.sample.emptied(), word_limit=self.word_limit)

    def absorb(self, later: "Harvest") -> None:
        self.candidates.absorb(later.candidates)
        self.sample.absorb(later.sample)
        self.sketch = np.concatenate([self.sketch, later.sketch])
        if len(self.sketch) > 4 * SKETCH:
            self.sketch = _distinct(self.sketch)[:SKETCH]
            self.word_limit = self.sketch[-1] if len(self.sketch) == SKETCH else self.word_limit
        self.sources.update(later.sources)
        self.totals.update(later.totals)
        self.shortest = min(self.shortest, later.shortest)
        self.extents |= later.extents
        self.notes += later.notes

    def vocabulary_size(self, others: Words) -> int:
        """How many words the pool and some other text have: exactly, or within about 1%."""
        more = word_hashes(others)[used_codes(others.tokens)]
        lowest = _distinct(np.concatenate([self.sketch, more]))[:SKETCH]
        return len(lowest) if len(lowest) < SKETCH else int(SKETCH * 2.0**64 / lowest[-1])


@dataclass(frozen=True)
class Scan:
    """What to keep. Each of `scores` orders the candidates; None is a random order."""

    method: str
    scores: Sequence[Score | None]
    barred: np.ndarray  # the keys of sentences that are never chosen
    by_document: bool
    longest: float  # unit, in tokens
    seed: int

    def __call__(self, job: tuple[Piece, Harvest]) -> Harvest:
        """Read a piece into a harvest. It may be repeated, on any machine."""
        piece, harvest = job
        passages = whole_documents(piece.passages()) if self.by_document else piece.passages()
        for found in in_threads(self._harvest, ((each, harvest.emptied()) for each in passages)):
            harvest.absorb(found)
        harvest.extents[piece.number] = piece.extent
        harvest.notes += piece.notes.messages
        return harvest

    def _harvest(self, job: tuple[Passage, Harvest]) -> Harvest:
        passage, found = job
        found.sources.update(passage.sources)
        if not len(passage.words):
            return found
        hashes = word_hashes(passage.words)
        used = hashes[used_codes(passage.words.tokens)]
        found.sketch = used[used <= found.word_limit]
        found.totals["tokens"] = len(passage.words.tokens)
        keys = sentence_keys(passage.words, hashes)
        if (is_barred := among(keys, self.barred)).any():
            found.totals["barred"] = int(is_barred.sum())
            allowed = np.flatnonzero(~_with_their_records(passage, is_barred))
            passage, keys = passage.take(allowed), keys[allowed]
        if len(keys):
            sentences = Units(passage.words, np.arange(len(keys) + 1), keys)
            chance = shuffled_keys(keys, self.seed + 1)[None]
            if len(drawn := found.sample.admits(chance)):
                found.sample.put(sentences.take(drawn), chance[:, drawn])
            self._add_candidates(passage, sentences, found)
        return found

    def _add_candidates(self, passage: Passage, units: Units, found: Harvest) -> None:
        if self.by_document:
            starts = np.flatnonzero(np.diff(passage.places[1], prepend=-1))
            edges = np.r_[starts, len(units)]
            units = Units(units.words, edges, fingerprints(Ragged(units.keys, edges)))
        chance, lengths = shuffled_keys(units.keys, self.seed), units.lengths
        with blame(self.method):
            ranks = np.array(
                [
                    priorities(unit_scores(score, units), chance) if score else chance
                    for score in self.scores
                ]
            )
        found.shortest = int(lengths.min())
        found.totals["eligible"] = int((lengths <= self.longest).sum())
        admitted = found.candidates.admits(ranks)
        if len(admitted := admitted[lengths[admitted] <= self.longest]):
            rows = units.rows(admitted)
            texts = np.fromiter(passage.texts.take(rows), object, len(rows))
            details = {
                "numbers": passage.places[2, rows],
                "origins": passage.origins(rows, self.by_document),
            }
            found.candidates.put(
                replace(units.take(admitted), texts=texts, **details), ranks[:, admitted]
            )


def unit_scores(score: Score, units: Units) -> np.ndarray:
    """A document's score is the mean of its sentences', weighted by their words and ends."""
    scores = np.asarray(score(units.words), float)
    if scores.shape != (len(units.words),):
        raise ValueError(f"it gave {scores.size} scores for {len(units.words)} sentences")
    if len(units) == len(scores):
        return scores
    weights, starts = units.words.lengths + 1, units.edges[:-1]
    return np.add.reduceat(scores * weights, starts) / np.add.reduceat(weights, starts)


def first_words(seed: int, pieces: Iterable[Piece]) -> Words | None:
    """The first passages of some pieces, shuffled. The scan reports whatever is wrong in them."""
    parts = [words for piece in pieces for words in _first_words(piece) if len(words)]
    if not parts:
        return None
    words = joined_words(parts)
    return words.take(np.random.default_rng(seed).permutation(len(words)))


def _first_words(piece: Piece) -> Iterator[Words]:
    with suppress(TextcompError):
        for passage in piece.passages(only_starts=True):
            yield compacted(passage.words)


def _with_their_records(passage: Passage, is_barred: np.ndarray) -> np.ndarray:
    """A record is written whole, and would bring a barred sentence with it."""
    telling = np.flatnonzero(is_barred & (passage.words.lengths >= TELLING_TOKENS))
    records = passage.places[0]
    return is_barred | np.isin(records, records[passage.have_records(telling)])


def _distinct(hashes: np.ndarray) -> np.ndarray:
    hashes = np.sort(hashes)
    return hashes[np.r_[True, hashes[1:] != hashes[:-1]]]
