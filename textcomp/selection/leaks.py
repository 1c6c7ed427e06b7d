"""The sentences of a pool that are never chosen, because a model is to be tested on them."""

import re
from collections.abc import Sequence

import numpy as np

from textcomp.kernels.hashing import fingerprints, sentence_keys
from textcomp.overlap import TestSet
from textcomp.ragged import Ragged, Words
from textcomp.sentences import Sentences

LEAST_QUOTED = 4  # words of a sentence that bars a longer one, or a row, that quotes it
_QUOTING = re.compile(r"""[:;|=\t"“”„«»「」：]|[?!.？！。]\W*\s\w""")


class Bar:
    """Bars copies and quotations of the targets' sentences, and near-copies of held-out ones.

    A target's other near-copies are paraphrases, and are the best text that a pool has.
    """

    def __init__(self, targets: Sequence[Words], held_out: Sequence[Words]) -> None:
        every = Words.joined([*targets, *held_out])
        self._keys, self._quoted = sentence_keys(every), TestSet(every, LEAST_QUOTED)
        self._held_out = TestSet(Words.joined(held_out)) if held_out else None

    def __call__(self, batch: Sentences, hashes: Ragged) -> tuple[np.ndarray, np.ndarray]:
        """Which sentences are barred; and which with their rows, since a row is written whole.

        `hashes` are those of the batch's words.
        """
        rows = np.flatnonzero(self._quoted.find(hashes).like >= 0)
        is_barred = np.zeros(len(batch), bool)
        if not len(rows):
            return is_barred, is_barred
        is_barred[rows] = [bool(_QUOTING.search(text)) for text in batch.texts.take(rows)]
        is_barred[rows] |= np.isin(fingerprints(hashes.take(rows)), self._keys)
        if self._held_out:
            is_barred[rows] |= self._held_out.find(hashes.take(rows)).like >= 0
        is_telling = is_barred & (batch.words.lengths >= LEAST_QUOTED) & batch.columns["is_row"]
        rows = batch.columns["row"]
        return is_barred, is_barred | np.isin(rows, rows[is_telling])
