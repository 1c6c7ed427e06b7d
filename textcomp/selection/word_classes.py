"""A bigram model of word classes, which knows some grammar even where the words are rare."""

import numpy as np

from textcomp.kernels.hashing import fingerprints
from textcomp.language_models.vocabulary import END, Vocabulary, sentence_sums, windows
from textcomp.ragged import Ragged, Texts, Words

CLASSES = 512
ENDING = 2  # letters
PRIOR = 1.0  # is added to each pair's count, and to what chance would give it


class WordClasses:
    """Each common word is a class, and the others are classed by their endings."""

    def __init__(self, common: list[str]) -> None:
        self._common = Vocabulary(common)

    def encode(self, words: Words) -> Ragged:
        spellings, first = words.tokens.values, len(self._common)
        classes = self._common.ids(spellings)
        is_used = np.bincount(words.tokens.codes, minlength=len(classes)) > 0
        rare = np.flatnonzero(is_used & (classes <= END))
        endings = [spellings[code][-ENDING:] for code in rare.tolist()]
        hashes = fingerprints(Texts.of("0" if ending.isdigit() else ending for ending in endings))
        classes[rare] = first + hashes % (CLASSES - first)
        return Ragged(classes.take(words.tokens.codes), words.offsets)

    def counts(self, words: Words) -> np.ndarray:
        """How often each class follows each other."""
        cells = _cells(self.encode(words))
        return np.bincount(cells, minlength=CLASSES**2).reshape(CLASSES, CLASSES)

    def disorder(self, words: Words, counts: np.ndarray) -> np.ndarray:
        """How much better chance explains the order of each sentence than those counts do."""
        by_chance = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
        ratios, text = np.log((by_chance + PRIOR) / (counts + PRIOR)), self.encode(words)
        return sentence_sums(ratios.astype(np.float32).take(_cells(text)), text)


def _cells(text: Ragged) -> np.ndarray:
    before, word = windows(text, 2)
    return before * CLASSES + word
