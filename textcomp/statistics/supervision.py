"""What a classifier learns from: each text's label, and the works that are held out whole."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textcomp.overlap import copy_groups
from textcomp.ragged import Coded, Words, offsets_of
from textcomp.store.attributes import WholeTexts
from textcomp.store.corpus import Corpus


@dataclass(frozen=True)
class Supervision:
    """Each row's label (-1 for none) and work, both numbered from 0.

    `is_copy` marks the labelled rows that repeat an earlier one, and `is_exposed` those with a
    copy in another work, which can therefore never be held out.
    """

    labels: Coded
    works: np.ndarray
    is_copy: np.ndarray
    is_exposed: np.ndarray

    @classmethod
    def of(
        cls, source: Corpus, texts: WholeTexts, labels: Coded, works: np.ndarray
    ) -> "Supervision":
        """Works that are mostly copies of others are joined with those."""
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        original = texts.first_rows[_originals(source, texts, labels.codes >= 0)][texts.of_row]

        def exposed(works: np.ndarray) -> np.ndarray:
            return np.isin(original, original[works != works[original]])

        is_copied = np.bincount(works, exposed(works)) > np.bincount(works) / 2
        rows = np.flatnonzero(is_copied[works] | is_copied[works[original]])
        links = (np.ones(len(rows), bool), (works[rows], works[original[rows]]))
        works = connected_components(coo_array(links, (len(is_copied),) * 2), False)[1][works]
        return cls(labels, works, texts.of_row[original] != texts.of_row, exposed(works))

    @cached_property
    def known(self) -> np.ndarray:
        """The labelled rows."""
        return np.flatnonzero(self.labels.codes >= 0)

    @cached_property
    def work_counts(self) -> np.ndarray:
        """How many works each label has."""
        size, known = len(self.labels.values), self.known
        pairs = np.unique(self.works[known].astype(np.int64) * size + self.labels.codes[known])
        return np.bincount(pairs % size)


def _originals(source: Corpus, texts: WholeTexts, is_known: np.ndarray) -> np.ndarray:
    """For each whole text, the first labelled one of which it is a copy or near-copy; or itself."""
    rows = np.flatnonzero(is_known)
    rows = rows[np.argsort(texts.of_row[rows], kind="stable")]
    tokens = Words(source.words().words.tokens, offsets_of(source.sizes)).take(rows).tokens
    labelled, starts = np.unique(texts.of_row[rows], return_index=True)
    words = Words(tokens, offsets_of(np.add.reduceat(source.sizes[rows], starts)))
    found = np.arange(len(texts.names))
    found[labelled] = labelled[copy_groups(source.runtime, words)]
    return found
