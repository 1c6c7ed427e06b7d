"""Word ids, and the windows of ids that a model learns from and predicts."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from textcomp.ragged import Ragged, Words

MARKERS = ("<unk>", "<s>", "</s>")
UNKNOWN, START, END = range(3)

# One array per position, the predicted word last. START fills the places before a sentence.
Windows = Sequence[np.ndarray] | np.ndarray


class Vocabulary:
    """The markers, then the given words in order of spelling, however they were found."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(dict.fromkeys([*MARKERS, *sorted(map(_spelling, words))]))
        self.respell(str)

    def respell(self, spelling: Callable[[str], str]) -> None:
        """Spell the words in another way, and keep their ids."""
        self.words = list(map(spelling, self.words))
        self._ids = {word: number for number, word in enumerate(self.words)}
        self._ids.update(dict.fromkeys(MARKERS, UNKNOWN))  # text cannot end its own sentence

    def __len__(self) -> int:
        return len(self.words)

    def ids(self, words: Iterable[str]) -> np.ndarray:
        return np.array([self._ids.get(_spelling(word), UNKNOWN) for word in words], np.int32)

    def encode(self, words: Words) -> Ragged:
        return Ragged(self.ids(words.tokens.values)[words.tokens.codes], words.offsets)


def used_terms(terms: Sequence[str], codes: np.ndarray) -> list[str]:
    """The terms that have these codes. A database also has those of texts that were left out."""
    used = np.zeros(len(terms), bool)
    used[codes] = True
    return [terms[code] for code in np.flatnonzero(used).tolist()]


def _spelling(word: str) -> str:
    """Model files separate words by spaces, which some treebanks' tokens contain."""
    return word if word.isalnum() else "_".join(word.split()) or MARKERS[UNKNOWN]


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
