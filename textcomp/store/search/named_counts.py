"""The counts of the words and phrases that a user names."""

from collections.abc import Sequence

import numpy as np

from textcomp.extend.features import Features
from textcomp.kernels.counts import Counts
from textcomp.store.corpus import Corpus
from textcomp.store.search.hits import find_hits

BY_ROW = "SELECT row, count(*) AS hits FROM {} JOIN scratch.rows ON id = document GROUP BY row"


def named_counts(corpus: Corpus, features: Features, names: Sequence[str]) -> np.ndarray:
    """Rows × names. Among words, a name is any query; among other features, an n-gram."""
    if features.column != "word" or features.sql:
        return _spelt(corpus.counts(features), names)
    found = np.zeros((len(corpus), len(names)), np.int64)
    for column, name in enumerate(names):
        hits = corpus.database.arrays(BY_ROW.format(find_hits(corpus, name).table))
        found[hits["row"], column] = hits["hits"]
    return found


def _spelt(counts: Counts, names: Sequence[str]) -> np.ndarray:
    spelt = np.array([ngram.lower() for ngram in counts.spell(np.arange(counts.shape[1]))], object)
    each = (counts.per_row(counts.counts * (spelt == n.lower())[counts.columns]) for n in names)
    return np.column_stack(list(each)).astype(np.int64)
