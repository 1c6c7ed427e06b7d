"""How far the six classic metrics agree: the last part of `compare`."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from textcomp import Corpus, Result, Table
from textcomp.statistics import Narrowing
from textcomp.statistics.mantel import Correlation, Triangle, triangles
from textcomp.statistics.metrics import SIX_METRICS
from textcomp.statistics.permutation import PermutationTest
from textcomp.store.counts.counting import MissingAnnotationError
from textcomp.store.excerpts import excerpt, is_raw

from .correlate import OF_TEXTS, correlations

WHOLE_UP_TO = 2_000_000  # words
EXCERPT_WORDS = 600_000
WITHOUT_TAGS = {"content": "lemma", "pos-bigram": "lemma-2", "pos-trigram": "lemma-3"}


def metric_agreement(
    source: Corpus, rows: np.ndarray, narrowing: Narrowing, test: PermutationTest
) -> Result:
    """The tables `metrics` and `correlations`, for some of the texts."""
    words = int(source.sizes[rows].sum())
    step = -(-words // EXCERPT_WORDS) if words > WHOLE_UP_TO else 1
    if (step > 1 or 2 * len(rows) < len(source)) and is_raw(source):
        if step > 1:
            source.runtime.notes.add(
                f"The table `metrics` and its correlations come from one sentence in {step}; "
                "`correlate` uses them all."
            )
        with excerpt(source, rows, step) as smaller:
            found = list(_triangles(smaller, np.arange(len(rows)), narrowing))
    else:
        found = list(_triangles(source, rows, narrowing))
    pairs = correlations(list(combinations(found, 2)), test, source.runtime.progress)
    caption = (
        "Six classic metrics, from 0 (the same) to 1.41, and the one that each agrees with best "
        "once text length is held fixed. pos means parts of speech."
    )
    tables = {
        "metrics": Table.from_rows(
            ["metric", "least", "mean", "most", "agrees_with", "partial_r"],
            _summaries(found, pairs),
            caption=caption,
            preview=None if len(rows) > 3 else 0,
        ),
        "correlations": Table.from_rows(Correlation._fields, pairs, caption=OF_TEXTS, preview=0),
    }
    return Result(tables, notes=test.notes((pair.p, pair.permutations) for pair in pairs))


def _triangles(source: Corpus, rows: np.ndarray, narrowing: Narrowing) -> Iterator[Triangle]:
    """Where there is no tagger, lemmas stand in for the metrics that need one."""
    for metric in SIX_METRICS:
        for name in filter(None, [metric, WITHOUT_TAGS.get(metric)]):
            try:
                yield from triangles(source, [name], narrowing, rows)
                break
            except MissingAnnotationError as error:
                if name == "content":
                    source.runtime.notes.add(f"The metrics that need tags are left out: {error}")


def _summaries(found: list[Triangle], pairs: list[Correlation]) -> Iterator[tuple]:
    for each in found:
        others = [
            (pair.y if pair.x == each.name else pair.x, pair.partial_r)
            for pair in pairs
            if each.name in (pair.x, pair.y) and not np.isnan(pair.partial_r)
        ]
        if len(known := each.values[~np.isnan(each.values)]):
            best = max(others, key=lambda other: other[1], default=(None, np.nan))
            yield each.name, known.min(), known.mean(), known.max(), *best
