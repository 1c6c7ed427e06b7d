"""Moore and Lewis's cross-entropy difference between a target model and a general one."""

from functools import partial

import numpy as np

from textcomp.language_models.kneser_ney import KneserNey
from textcomp.language_models.vocabulary import MARKERS, UNKNOWN, Windows, sentence_sums, windows
from textcomp.ragged import Ragged
from textcomp.selection.task import Ranking, Task

ORDER = 3
ENOUGH_REPEATED = 20  # a target with fewer repeated words keeps those that it has only once


def moore_lewis(task: Task) -> Ranking:
    """Both models know the words that the target repeats, and learn from equally much text."""
    counts = np.bincount(task.target.values, minlength=task.size)
    known = counts >= (2 if (counts >= 2).sum() >= ENOUGH_REPEATED else 1)
    renamed = np.where(known, np.cumsum(known) + len(MARKERS) - 1, UNKNOWN).astype(np.int32)
    general = task.pool.take(task.sample(len(task.target.values)))
    size = int(known.sum()) + len(MARKERS)
    own, other = (KneserNey(_windows(text, renamed), size) for text in (task.target, general))
    return task.lowest_first(task.per_token(task.scores(partial(_bits, own, other, renamed))))


def _windows(text: Ragged, renamed: np.ndarray) -> Windows:
    return windows(Ragged(renamed[text.values], text.offsets), ORDER)


def _bits(target: KneserNey, general: KneserNey, renamed: np.ndarray, text: Ragged) -> np.ndarray:
    seen = _windows(text, renamed)
    return sentence_sums(general.log10(seen) - target.log10(seen), text) / np.log10(2)
