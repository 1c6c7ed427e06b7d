"""What is known about a corpus's rows: their metadata, and the texts that windows come from."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from textcomp.errors import unknown
from textcomp.kernels.counts import Counts
from textcomp.store.corpus import Corpus
from textcomp.store.engine.connection import script
from textcomp.store.metadata.columns import Column, Metadata
from textcomp.store.metadata.labels import labelled_documents

WINDOW_KEYS = {"window_of", "window_start", "unlabelled"}


class WholeTexts(NamedTuple):
    """Row i is the text number `of_row[i]`, or its window from the word `starts[i]` (else 0)."""

    of_row: np.ndarray
    starts: np.ndarray
    first_rows: np.ndarray
    names: list[str]
    labels: list[str | None]  # None too where windows only took their text's name

    @property
    def has_windows(self) -> bool:
        return len(self.names) < len(self.of_row)

    @property
    def row_labels(self) -> list[str | None]:
        return [self.labels[text] for text in self.of_row.tolist()]

    def pooled(self, counts: Counts) -> Counts:
        """The counts with a row for each whole text."""
        if not self.has_windows:
            return counts
        ends = np.cumsum(np.bincount(self.of_row))[:-1]
        return counts.merged(np.split(np.argsort(self.of_row, kind="stable"), ends))


def whole_texts(corpus: Corpus) -> WholeTexts:
    """The texts as they were before `--window` cut them: the units of every test.

    If none has a label, each folder or corpus among several labels its texts.
    """
    found = corpus.database.arrays(script("window_origins"))
    first = np.unique(found["text"], return_index=True)[1]
    own = np.array(corpus.labels, object)
    own[found["is_unlabelled"] > 0] = None
    names = list(found["name"].take(first))
    labels = own[first].tolist()
    if not any(labels) and len(set(corpus.corpora)) > 1:
        corpora = [corpus.corpora[row] for row in first]
        labels = [None if each == name else each for each, name in zip(corpora, names, strict=True)]
    return WholeTexts(found["text"], found["start"], first, names, labels)


def metadata_of(corpus: Corpus) -> Metadata:
    """The typed metadata of the chosen texts."""
    return Metadata(corpus.database, "store.documents", corpus.reading.label_column)


def settled(corpus: Corpus, find: Callable[[Metadata], Column | None]) -> Column | None:
    """A column of the chosen texts. Those that `--where` left out may show how to read it."""
    column = find(metadata_of(corpus))
    if column and column.typed.doubt:
        stored = labelled_documents(corpus.database)
        others = f"(FROM {stored} WHERE corpus IN (SELECT corpus FROM store.documents))"
        wider = find(Metadata(corpus.database, others, corpus.reading.label_column))
        if wider and wider.typed.kind != "text":
            return wider
    return column


def attribute(corpus: Corpus, column: str) -> list[str | None]:
    """Each row's value in a metadata column, as text, or its name, label or corpus."""
    metadata = metadata_of(corpus)
    if column == "name" and not metadata.is_given(column):
        texts = whole_texts(corpus)
        return [texts.names[text] for text in texts.of_row]
    if column in ("label", "corpus") and not metadata.is_given(column):
        return list(corpus.labels if column == "label" else corpus.corpora)
    if found := metadata.column(column):
        return found.categories(corpus.documents[0])
    raise unknown("column", column, [*given_columns(metadata), "name", "label", "corpus"])


def given_columns(metadata: Metadata) -> list[str]:
    """The columns that the user gave, without those that describe windows."""
    return [name for name in metadata.names if name not in WINDOW_KEYS]
