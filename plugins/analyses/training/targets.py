"""The targets of `select`: which texts make one, and how much each counts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from textcomp import Coded, Corpus, Option, UsageError, Words
from textcomp.errors import unknown

from .sets import SetOptions

MOST_FOUND, MOST_TARGETS = 12, 100  # without --target-by, and with it
WHOLE = "target"


@dataclass(frozen=True)
class TargetOptions:
    """Several targets.

    Args:
        target_by: What makes one target (default: each corpus, subfolder, label or file, if there
            are up to 12). With none, all the text is one target.
        weights: Each target's share of the choice, as NAME=NUMBER; one that is not named has 1.
    """

    target_by: Literal["corpus", "label", "document", "none"] | None = None
    weights: Annotated[Sequence[str], Option(metavar="NAME=X")] = ()

    def shares(self, names: list[str]) -> np.ndarray:
        """Each target's share of the choice."""
        weights = np.ones(len(names))
        for given in self.weights:
            name, _, number = given.rpartition("=")
            try:
                weight = float(number)
            except ValueError:
                weight = math.nan
            if not name or not 0 < weight < math.inf:
                raise UsageError(
                    f"--weights cannot be '{given}'. "
                    f"Give a name and a number above 0, as in {names[0]}=2."
                )
            if name not in names:
                raise unknown("target", name, names)
            weights[names.index(name)] = weight
        return weights / weights.sum()

    def sentences(self, corpus: Corpus) -> dict[str, Words]:
        """Each target's sentences, by name."""
        groups, found = self._groups(corpus), corpus.words()
        if len(groups.values) > MOST_TARGETS:
            raise UsageError(f"there are over {MOST_TARGETS} targets. Change --target-by.")
        owners = np.where(found.words.lengths > 0, groups.codes[found.document], -1)
        rows = {name: np.flatnonzero(owners == code) for code, name in enumerate(groups.values)}
        return {name: found.words.take(own) for name, own in rows.items() if len(own)}

    def _groups(self, corpus: Corpus) -> Coded:
        whole = Coded([WHOLE], np.zeros(len(corpus), int))
        if self.target_by:
            return whole if self.target_by == "none" else SetOptions(self.target_by).of(corpus)
        files = Coded.of(name.rpartition("/")[0] or name for name in corpus.names)
        for groups in (SetOptions().of(corpus), files):
            sentences = np.bincount(groups.codes, corpus.sentence_counts)
            if len(groups.values) <= MOST_FOUND and np.median(sentences) > 1:
                return groups
        return whole
