"""The selectors that others are measured against: Moore and Lewis's, and chance."""

import numpy as np

import textcomp
from textcomp.language_models import KneserNey, Vocabulary, windows
from textcomp.language_models.vocabulary import sentence_sums
from textcomp.ragged import Words
from textcomp.selection import Selector
from textcomp.selection.units import first_tokens

ORDER = 3
BLOCK_TOKENS = 250_000
ENOUGH_REPEATED = 20  # a target with fewer repeated words keeps those that it has only once


class CrossEntropyDifference:
    """Scores sentences in bits per token. Lower is more like the target.

    Both models know the words that the target repeats, and learn from equally much text.
    """

    def __init__(self, target: Words, background: Words) -> None:
        spellings, counts = target.tokens.values, np.bincount(target.tokens.codes)
        known = counts >= (2 if (counts >= 2).sum() >= ENOUGH_REPEATED else 1)
        self._words = Vocabulary(spellings[code] for code in np.flatnonzero(known).tolist())
        self._own, self._general = (
            KneserNey(self._words.encode(text), ORDER, len(self._words))
            for text in (target, first_tokens(background, len(target.tokens)))
        )

    def __call__(self, sentences: Words) -> np.ndarray:
        sums = []
        for block in self._words.encode(sentences).blocks(BLOCK_TOKENS):
            seen = windows(block, ORDER)
            sums.append(sentence_sums(self._general.log10(seen) - self._own.log10(seen), block))
        return np.concatenate(sums) / np.log10(2) / (sentences.lengths + 1)


@textcomp.hookimpl
def register_selectors(register: textcomp.Register) -> None:
    summary, score = (
        "The lowest cross-entropy difference",
        "cross-entropy difference in bits per token",
    )
    register(Selector("moore-lewis", summary, scorer=CrossEntropyDifference, score=score))
    register(Selector("random", "Anything, as a control", score="a random number"))
