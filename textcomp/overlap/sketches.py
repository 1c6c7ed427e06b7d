"""What is kept of each text to find its copies: a few keys, and two bytes for each word."""

import tempfile
from functools import partial
from typing import NamedTuple

import numpy as np

from textcomp.kernels.hashing import SEED, stirred
from textcomp.kernels.jit import compiled
from textcomp.ragged import Ragged, offsets_of
from textcomp.safety.scratch import scratch_folder

BANDS = 12  # of two MinHashes each, over shingles of four words
CODES = 0xD800  # a word's code is a character below the surrogates, so that a text is a string
HEADER = 16  # bytes before each text in a spool: its length, and the place of its original
_MULTIPLIERS = np.random.default_rng(0).integers(1 << 32, size=2 * BANDS, dtype=np.uint32) | 1


class Sketches(NamedTuple):
    """Some texts as a spool holds them, with each one's start there, and its length and keys."""

    spooled: np.ndarray
    starts: np.ndarray
    columns: dict[str, np.ndarray]


def sketches(codes: Ragged) -> Sketches:
    """MinHash sketches. The chance that texts share a key is their Jaccard similarity squared."""
    starts = codes.offsets[:-1] + HEADER // 2 * np.arange(len(codes))
    spooled = np.zeros(len(codes.values) + HEADER // 2 * len(codes), np.uint16)
    spooled[starts], spooled[starts + 1] = codes.lengths & 0xFFFF, codes.lengths >> 16
    least = np.full((len(codes), 2 * BANDS), 0xFFFFFFFF, np.uint32)
    texts, work = (codes.values, codes.offsets, starts), len(spooled) * 2 * BANDS
    _sketch(texts, _MULTIPLIERS, spooled, least, work=work)
    bands = {f"band{n}": keys for n, keys in enumerate(least.view(np.int64).T)}
    return Sketches(spooled, 2 * starts, {"length": codes.lengths} | bands)


def codes_of(hashes: Ragged) -> Ragged:
    return Ragged(((hashes.values >> 32) * CODES >> 32).astype(np.uint16), hashes.offsets)


@partial(compiled, allocates=False)
def _sketch(texts: tuple, multipliers: np.ndarray, spooled: np.ndarray, least: np.ndarray) -> None:
    codes, offsets, starts = texts
    for row in range(len(starts)):
        shingle, own, moved = np.uint64(0), least[row], starts[row] + HEADER // 2 - offsets[row]
        for at in range(offsets[row], offsets[row + 1]):
            spooled[np.uint64(at + moved)] = code = codes[np.uint64(at)]
            shingle = shingle << np.uint64(16) | np.uint64(code)
            if at - offsets[row] >= 3:
                key = np.uint32(stirred(np.uint64(SEED), shingle) >> np.uint64(32))
                for n in range(len(multipliers)):
                    own[n] = min(own[n], np.uint32(key * multipliers[n]))


class Spool:
    """Texts in a temporary file, each known by its place there."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(dir=scratch_folder(), buffering=1024)  # noqa: SIM115

    def close(self) -> None:
        self._file.close()

    def append(self, texts: Sketches) -> np.ndarray:
        """Add some texts, and give their places."""
        end = self._file.seek(0, 2)
        self._file.write(texts.spooled.data)
        return texts.starts + end

    def read(self, place: int) -> tuple[str, int]:
        """A text, and the place of the one that it copies or else its own."""
        self._file.seek(place)
        header = self._file.read(HEADER)
        size, before = (int.from_bytes(half, "little") for half in (header[:8], header[8:]))
        return self._file.read(2 * size).decode("utf-16-le"), place - before

    def mark_copy(self, place: int, original: int) -> None:
        self._file.seek(place + 8)
        self._file.write((place - original).to_bytes(8, "little"))

    def take(self, places: np.ndarray) -> Ragged:
        texts = [self.read(place)[0] for place in places.tolist()]
        codes = np.frombuffer("".join(texts).encode("utf-16-le"), np.uint16).copy()
        return Ragged(codes, offsets_of(np.fromiter(map(len, texts), np.int64, len(texts))))
