"""The texts that a user means by a name, a label, a pattern, a list or a condition."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

import numpy as np

from textcomp.errors import TextcompError, unknown
from textcomp.store.attributes import whole_texts
from textcomp.store.corpus import Corpus
from textcomp.store.metadata.filters import choose_documents

_CONDITION = re.compile(r"[=<>]|\s(i?like|in|between|is)[\s(]|\w\(.*'", re.IGNORECASE)


def rows_named(corpus: Corpus, given: str | Sequence[str]) -> np.ndarray:
    """The rows of a text, label or corpus, of several joined by commas, or that meet a condition.

    In a name, `*` stands for any characters.
    """
    texts = whole_texts(corpus)
    wholes = [texts.names[n] for n in texts.of_row]
    columns = (corpus.names, corpus.labels, corpus.corpora, wholes)

    def rows_of(name: str) -> np.ndarray:
        for names in columns:
            if name in names:
                return np.flatnonzero(np.array(names, object) == name)
        if _CONDITION.search(name):
            return _meeting(corpus, name)
        for names in columns:
            if fitting := {each for each in set(names) if each and fnmatchcase(each, name)}:
                return np.flatnonzero([each in fitting for each in names])
        if len(parts := re.split(r"\s*[,|]\s*", name)) > 1:
            return np.concatenate([rows_of(part) for part in parts])
        raise unknown(
            "text or label", name, dict.fromkeys(filter(None, corpus.labels + corpus.names))
        )

    names = [given] if isinstance(given, str) or not isinstance(given, Sequence) else given
    return np.unique(np.concatenate([np.empty(0, int), *(rows_of(str(name)) for name in names)]))


def _meeting(corpus: Corpus, condition: str) -> np.ndarray:
    try:
        label = corpus.reading.label_column
        ids = choose_documents(corpus.database, "store.documents", (), condition, label)
    except TextcompError as error:
        raise TextcompError(str(error).replace("--where", f"the condition {condition}")) from error
    if not len(ids):
        raise TextcompError(f"no text meets {condition}. Look at `documents` with `sql`.")
    return np.flatnonzero(np.isin(corpus.documents[0], ids))
