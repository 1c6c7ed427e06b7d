"""`sample --cover`: the texts or sentences that together hold most of some features."""

from typing import Any

import numpy as np

import textcomp
from textcomp import Corpus, Result, Table
from textcomp.ragged import Ragged
from textcomp.selection.coverage import cover
from textcomp.statistics.metrics import Narrowing
from textcomp.store.units import regrouped


def covering_sample(
    source: Corpus, name: str, size: int, unit: str | None, narrowing: Narrowing
) -> Result:
    """Without a `unit`, phones are covered by sentences and other features by documents."""
    features = source.runtime.registry.features(name)
    unit = unit or ("sentence" if features.parts else "document")
    narrowed: Any = {"top": narrowing.top, "stop_words": narrowing.stop_words}
    if unit == "sentence":
        if not features.parts:
            source.prepare(features)  # its tags go with the sentences
        found = source.words()
        each = np.arange(len(found.document) + 1)
        with regrouped(source, found, Ragged(each[:-1], each)) as sentences:
            counts = sentences.counts(features, **narrowed)
        lengths, documents = found.words.lengths, found.document
    else:
        counts, lengths = source.counts(features, **narrowed), source.sizes
        documents = np.arange(len(source))
    if counts.filled < size:
        raise textcomp.TextcompError(
            f"a sample of {size:,} needs that many {unit}s with '{name}', and there are "
            f"{counts.filled:,}. Lower -n, or give more text."
        )
    rows, added, is_missing = cover(counts, lengths, size)
    kinds = int(np.count_nonzero(counts.texts_with))
    chosen: dict[str, Any] = {
        "document": [source.names[row] for row in documents[rows]],
        "cell": [None] * size,
        "words": lengths[rows],
        "new": added,
        "covered": np.cumsum(added) / kinds,
    }
    if unit == "sentence":
        numbers = found.sentence[rows]
        chosen |= {"sentence": numbers, "text": list(source.texts_at(documents[rows], numbers))}
    totals = counts.per_column(counts.counts).astype(np.int64)
    missing = np.flatnonzero(is_missing)
    missing = missing[np.argsort(-totals[missing], kind="stable")]
    tables = {
        "sample": Table(
            chosen,
            caption=f"new: the kinds of {name} that each adds. covered: the share held so far.",
            preview=min(size, 100),
            percent=["covered"],
            hidden=["cell", "sentence"],
        ),
        "missing": Table(
            {"ngram": counts.spell(missing), "count": totals[missing]},
            caption="What the source has and the sample lacks, the commonest first.",
        ),
    }
    headline = (
        f"{size:,} of {counts.filled:,} {unit}s, with {int(lengths[rows].sum()):,} words, hold "
        f"{sum(added):,} of the {kinds:,} kinds of {name} ({sum(added) / kinds:.1%})."
    )
    return Result(tables, headline)
