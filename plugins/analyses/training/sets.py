"""Training sets and targets: which texts they are, and what is estimated about them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

import textcomp
from textcomp import Coded, Corpus

CONCATENATED = "concatenated"


@dataclass(frozen=True)
class SetOptions:
    """What a set is.

    Args:
        by: What makes a set (default: corpora or the paths given if there are several, else
            labels or subfolders, else each text alone).
    """

    by: Literal["corpus", "label", "document"] | None = None

    def of(self, source: Corpus) -> Coded:
        """The set of each text."""
        sets = Coded.of(self._names(source))
        places = np.argsort(np.argsort(np.array(sets.values, object)))
        return Coded(sorted(sets.values), places[sets.codes])

    def _names(self, source: Corpus) -> list[str]:
        if self.by == "corpus" or (self.by is None and len(set(source.corpora)) > 1):
            return source.corpora
        if self.by == "label" and not any(source.labels):
            raise textcomp.TextcompError("no text has a label. Use subfolders, or --by corpus.")
        labels = [None] * len(source) if self.by == "document" else source.labels
        return [label or name for label, name in zip(labels, source.names, strict=True)]


def target_names(target: Corpus) -> list[str]:
    """The names of the targets. Several are preceded by their concatenation."""
    if len(target) == 1:
        return target.names
    return [CONCATENATED + " targets" * (CONCATENATED in target.names), *target.names]
