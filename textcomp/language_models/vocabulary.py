"""Word ids, and the windows of ids that a model learns from and predicts."""

import re
from collections.abc import Iterable, Sequence
from itertools import repeat

import numpy as np

from textcomp.ragged import Ragged, Words

MARKERS = ("<unk>", "<s>", "</s>")
UNKNOWN, START, END = range(3)
SEPARATORS = " \t\n\r"  # of a model's units, in ARPA files and for KenLM
_SPACES = re.compile(f"[{SEPARATORS}]+")

# One array per position, the predicted word last. START fills the places before a sentence.
Windows = Sequence[np.ndarray] | np.ndarray


class Vocabulary:
    """The markers, then the given words in order of spelling, however they were found."""

    def __init__(self, words: Iterable[str]) -> None:
        self.respell(list(dict.fromkeys([*MARKERS, *sorted(filter(None, _spellings(words)))])))

    @classmethod
    def of(cls, *texts: Words) -> "Vocabulary":
        """The words that some texts use."""
        return cls(word for text in texts for word in text.tokens.used())

    def respell(self, words: list[str]) -> None:
        """Spell the words in another way, and keep their ids."""
        self.words = words
        self._ids = dict(zip(words, range(len(words)), strict=True))
        self._ids.update(dict.fromkeys(MARKERS, UNKNOWN))  # text cannot end its own sentence

    def __len__(self) -> int:
        return len(self.words)

    def ids(self, words: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(self._ids.get, _spellings(words), repeat(UNKNOWN)), np.int32)

    def encode(self, words: Words) -> Ragged:
        return Ragged(self.ids(words.tokens.values).take(words.tokens.codes), words.offsets)


def _spellings(words: Iterable[str]) -> list[str]:
    """Model files separate words by spaces, which some treebanks' tokens contain."""
    return [word if word.isalnum() else _SPACES.sub("_", word.strip(" ")) for word in words]


def windows(text: Ragged, order: int) -> Windows:
    """A window for each word and each sentence end."""
    columns = [np.insert(text.values, text.offsets[1:], END)]
    starts = window_offsets(text)[:-1]
    for _ in range(order - 1):
        earlier = np.roll(columns[0], 1)
        earlier[starts] = START
        columns.insert(0, earlier)
    return columns


def window_offsets(text: Ragged) -> np.ndarray:
    """Where each sentence's windows start, then where the last one's end."""
    return text.offsets + np.arange(len(text.offsets))


def sentence_sums(values: np.ndarray, text: Ragged) -> np.ndarray:
    """Add up a value of each window, sentence by sentence."""
    return np.add.reduceat(values, window_offsets(text)[:-1], dtype=float)
