"""Sentences on their way from a pool to a selection, with where each came from."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Any, NamedTuple, Self

import numpy as np

from textcomp.language_models import fingerprints
from textcomp.ragged import Coded, Ragged, Texts, Words, offsets_of, row_places


class Origin(NamedTuple):
    """The document or record that a sentence is from."""

    name: str
    source: str  # its corpus, label or file
    file: str
    piece: int = 0
    record: str | None = None  # the line of JSON that it was read from
    is_divided: bool = False  # only a part of the record is chosen
    left_out: int | None = None  # the record's number in its piece, if it was too long to keep
    fields: str | None = None  # as a JSON object, where only those were stored


@dataclass(frozen=True)
class Units:
    """Sentences, or documents: unit i has the sentences `edges[i]:edges[i + 1]`.

    `keys` are equal for units with the same words. The other columns have a row for each
    sentence, and are None in a sample that is only counted.
    """

    words: Words
    edges: np.ndarray
    keys: np.ndarray
    texts: Any = None
    numbers: Any = None  # each sentence's, in its document
    origins: Any = None

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def lengths(self) -> np.ndarray:
        """Each unit's tokens."""
        return np.diff(self.words.offsets[self.edges])

    def rows(self, units: np.ndarray) -> np.ndarray:
        """The sentences of some units."""
        return row_places(self.edges, units)

    def take(self, units: np.ndarray) -> Self:
        if len(units) == len(self) and (np.diff(units) > 0).all():
            return self
        rows = self.rows(units)
        return type(self)(
            compacted(self.words.take(rows)),
            offsets_of(self.edges[units + 1] - self.edges[units]),
            self.keys[units],
            *(
                None if column is None else column[rows]
                for column in (self.texts, self.numbers, self.origins)
            ),
        )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        columns = {
            name: join([getattr(part, name) for part in parts])
            for name, join in _JOINS.items()
            if getattr(parts[0], name) is not None
        }
        return cls(**columns)


def joined_words(parts: Sequence[Words]) -> Words:
    """The sentences of all the parts, over one list of words."""
    listed = dict.fromkeys(chain.from_iterable(part.tokens.values for part in parts))
    code_of = dict(zip(listed, count())).__getitem__
    codes = [
        np.fromiter(map(code_of, tokens.values), np.int32, len(tokens.values)).take(tokens.codes)
        for tokens in (part.tokens for part in parts)
    ]
    offsets = _joined_offsets([part.offsets for part in parts])
    return Words(Coded(list(listed), np.concatenate(codes)), offsets)


def _joined_offsets(parts: Sequence[np.ndarray]) -> np.ndarray:
    return offsets_of(np.concatenate(list(map(np.diff, parts))))


def joined_texts(parts: Sequence[Texts]) -> Texts:
    offsets = _joined_offsets([part.offsets for part in parts])
    return Texts(np.concatenate([part.values for part in parts]), offsets)


_JOINS: dict = {"words": joined_words, "edges": _joined_offsets}
_JOINS |= dict.fromkeys(["keys", "texts", "numbers", "origins"], np.concatenate)


def used_codes(tokens: Coded) -> np.ndarray:
    return np.flatnonzero(np.bincount(tokens.codes))


def compacted(words: Words) -> Words:
    """The same sentences, listing only the words that they use."""
    used, values = used_codes(words.tokens), words.tokens.values
    codes = np.empty(len(values), np.int32)
    codes[used] = np.arange(len(used))
    tokens = Coded(list(map(values.__getitem__, used.tolist())), codes.take(words.tokens.codes))
    return Words(tokens, words.offsets)


def word_hashes(words: Words) -> np.ndarray:
    """64 bits for each of the listed words, the same in any text and on any machine."""
    return fingerprints(Texts.of(words.tokens.values))


def sentence_keys(words: Words, hashes: np.ndarray | None = None) -> np.ndarray:
    """64 bits for each sentence, equal where the words are."""
    hashes = word_hashes(words) if hashes is None else hashes
    return fingerprints(Ragged(hashes.take(words.tokens.codes), words.offsets))


def shuffled_keys(keys: np.ndarray, seed: int) -> np.ndarray:
    """Keys that sort at random, whatever else is in the pool."""
    salt = np.random.default_rng(seed).integers(1 << 63, dtype=np.uint64)
    mixed = (keys ^ salt) * np.uint64(0xBF58476D1CE4E5B9)
    return (mixed ^ mixed >> np.uint64(31)) * np.uint64(0x94D049BB133111EB)


def reaching(lengths: np.ndarray, tokens: float) -> int:
    """How many of the first items it takes to reach this many tokens, or all of them."""
    return min(int(np.searchsorted(np.cumsum(lengths), tokens)) + 1, len(lengths))


def first_tokens(words: Words, tokens: float) -> Words:
    """The first sentences, up to about this many tokens."""
    offsets = words.offsets[: reaching(words.lengths, tokens) + 1]
    return Words(words.tokens[: offsets[-1]], offsets)
