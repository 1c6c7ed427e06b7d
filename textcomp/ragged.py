"""Compact columns: repeated strings as codes, and rows of unequal length in one array."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, count, pairwise
from typing import Any, Self

import numpy as np

__all__ = ["Coded", "Ragged", "Texts", "Words", "offsets_of", "row_places"]


@dataclass(frozen=True)
class Coded:
    """A column of repeated strings: row i is `values[codes[i]]`."""

    values: Sequence[str]
    codes: np.ndarray

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        seen: dict[str, int] = {}
        codes = np.array([seen.setdefault(string, len(seen)) for string in strings], np.int32)
        return cls(list(seen), codes)

    @classmethod
    def joined(cls, parts: Sequence["Coded"]) -> Self:
        """The rows of all the parts in turn, over one list in which each string stands once."""
        listed = dict.fromkeys(chain.from_iterable(part.values for part in parts))
        code_of = dict(zip(listed, count())).__getitem__
        codes = [
            np.fromiter(map(code_of, part.values), np.int32, len(part.values)).take(part.codes)
            for part in parts
        ]
        return cls(list(listed), np.concatenate(codes))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: slice | np.ndarray) -> "Coded":
        return Coded(self.values, self.codes[rows])

    def tolist(self) -> list[str]:
        return [self.values[code] for code in self.codes.tolist()]

    def used(self) -> list[str]:
        """The listed strings that some row has."""
        is_used = np.zeros(len(self.values), bool)
        is_used[self.codes] = True
        return list(compress(self.values, is_used.tolist()))

    def compacted(self) -> "Coded":
        """The same rows, listing only the strings that they use."""
        codes = np.zeros(len(self.values), np.int32)
        codes[self.codes] = 1
        used = np.flatnonzero(codes)
        codes[used] = np.arange(len(used))
        if isinstance(self.values, Texts):
            return Coded(list(self.values.take(used)), codes.take(self.codes))
        return Coded(list(map(self.values.__getitem__, used.tolist())), codes.take(self.codes))


@dataclass(frozen=True)
class Ragged:
    """Rows of unequal length: row i is `values[offsets[i]:offsets[i + 1]]`."""

    values: Any  # a numpy array, or `Coded` strings
    offsets: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __add__(self, other: Self) -> Self:
        return self.joined([self, other])

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """The rows of all the parts in turn."""
        offsets = offsets_of(np.concatenate([np.diff(part.offsets) for part in parts]))
        return cls(joined([part.values for part in parts]), offsets)

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def row(self, number: int) -> Any:
        return self.values[self.offsets[number] : self.offsets[number + 1]]

    def take(self, rows: np.ndarray) -> Self:
        """These rows, in this order."""
        lengths = self.offsets[rows + 1] - self.offsets[rows]
        if 2 * len(rows) > len(self) and (np.diff(rows) > 0).all():  # a mask is then quicker
            places = np.bincount(rows, minlength=len(self)).astype(bool).repeat(self.lengths)
            values = self.values[self.offsets[0] : self.offsets[-1]][places]
            return type(self)(values, offsets_of(lengths))
        return type(self)(self.values[row_places(self.offsets, rows)], offsets_of(lengths))

    def blocks(self, size: int) -> Iterator[Self]:
        """Consecutive parts of about `size` values, in whole rows."""
        starts = np.searchsorted(self.offsets, np.arange(0, len(self.values), size))
        for start, end in pairwise(np.unique([0, *starts, len(self)])):
            offsets = self.offsets[start : end + 1]
            yield type(self)(self.values[offsets[0] : offsets[-1]], offsets - offsets[0])


class Texts(Ragged):
    """Strings, as rows of UTF-8 bytes."""

    values: np.ndarray

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        rows: list[Any] = list(strings)
        if all(map(str.isascii, rows)):
            data = "".join(rows).encode()
        else:
            data = b"".join(rows := [string.encode(errors="replace") for string in rows])
        offsets = offsets_of(np.fromiter(map(len, rows), np.int64, len(rows)))
        return cls(np.frombuffer(data, np.uint8), offsets)

    def __iter__(self) -> Iterator[str]:
        data = self.values.tobytes()
        return (data[start:end].decode() for start, end in pairwise(self.offsets.tolist()))


class Words(Ragged):
    """Sentences, as rows of `tokens`."""

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]]) -> Self:
        listed = list(sentences)
        tokens = Coded.of(word for sentence in listed for word in sentence)
        return cls(tokens, offsets_of(np.fromiter(map(len, listed), np.int64, len(listed))))

    @property
    def tokens(self) -> Coded:
        return self.values

    def __iter__(self) -> Iterator[list[str]]:
        tokens = self.tokens.tolist()
        return (tokens[start:end] for start, end in pairwise(self.offsets.tolist()))

    def compacted(self) -> "Words":
        """The same sentences, listing only the words that they use."""
        return Words(self.tokens.compacted(), self.offsets)


def joined(parts: Sequence[Any]) -> Any:
    """Arrays, or columns of one of the kinds above, end to end."""
    return np.concatenate(parts) if isinstance(parts[0], np.ndarray) else parts[0].joined(parts)


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    """Where each row starts, then where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def tally(codes: np.ndarray, size: int) -> np.ndarray:
    """How often each code occurs. `bincount` would first copy them all into wider integers."""
    slices = np.array_split(codes, len(codes) // max(1 << 19, 8 * size) + 1)
    return sum((np.bincount(some, minlength=size) for some in slices), np.zeros(size, int))


def row_places(offsets: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The index of every value in these rows, row by row."""
    lengths = offsets[rows + 1] - offsets[rows]
    starts = offsets_of(lengths)
    return np.repeat(offsets[rows] - starts[:-1], lengths) + np.arange(starts[-1])
