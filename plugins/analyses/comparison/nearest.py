"""`nearest`."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

import textcomp
from textcomp import Coded, Corpus, Option, Result, Table
from textcomp.errors import some, unknown
from textcomp.statistics import ALL_FEATURES, CHOOSING_METRIC, Narrowing, OneMetric, need_texts
from textcomp.tables import Columns


def nearest(
    source: Corpus,
    *,
    k: Annotated[int, Option(flag="--neighbours", short="-k")] = 5,
    metric: OneMetric = CHOOSING_METRIC,
    among: Annotated[Corpus | None, Option(flag="--in")] = None,
    documents: Annotated[Sequence[str], Option(flag="--for", metavar="NAME")] = (),
    narrowing: Narrowing = ALL_FEATURES,
) -> Result:
    """Each text's nearest neighbours, exactly and without the full matrix.

    With labels, it tells how often the nearest text has the same one. With --in, it proposes
    for each text the label of its nearest neighbour there.

    Args:
        source: A database, or files and folders.
        k: How many neighbours to give each text.
        metric: The metric. Text length cannot fool the default, word:profile.
        among: Look for the neighbours in these other texts.
        documents: Give the neighbours of these texts only.

    Example:
        textcomp nearest examples/texts -k 2
    """
    if k < 1:
        raise textcomp.UsageError("-k must be 1 or more.")
    runtime, searched = source.runtime, source if among is None else among
    known = runtime.registry.metric(metric)
    rows = np.array([_row(source, name) for name in documents] or range(len(source)))
    need_texts(len(searched), 1 + (among is None), "a search")
    way_out = "Ask for fewer neighbours."
    runtime.resources.check_fits(64 * len(rows) * min(k, len(searched)), "the result", way_out)
    corpora = [source] if among is None else [source, among]
    space = textcomp.Space(narrowing.counts(corpora, known.features), known.measure)
    first = space.size - len(searched)
    found, distances = space.nearest(k, rows, range(first, space.size), runtime.map)
    is_found = found >= 0
    asked, rank = np.nonzero(is_found)
    columns: Columns = {
        "document": Coded(source.names, rows[asked]),
        "rank": rank + 1,
        "neighbour": Coded(searched.names, found[is_found] - first),
        "distance": distances[is_found],
        "metric": Coded([metric], np.zeros(len(rank), np.int32)),
    }
    result = Result({"nearest": Table(columns)}, f"The nearest texts by {metric}.")
    if any(searched.labels):
        answered = is_found[:, 0]
        neighbours = np.where(is_found, found - first, -1)[answered]
        _add_labels(result, metric, source, searched, rows[answered], neighbours)
    return result


def _row(source: Corpus, name: str) -> int:
    if name not in source.names:
        raise unknown("text", name, source.names)
    return source.names.index(name)


def _add_labels(
    result: Result,
    metric: str,
    source: Corpus,
    searched: Corpus,
    rows: np.ndarray,
    neighbours: np.ndarray,
) -> None:
    """Propose the label of each text's nearest labelled neighbour, and score the proposals."""
    labels = Coded.of(label or "" for label in [None, *searched.labels, *source.labels])
    theirs = labels.codes[neighbours + 1]  # 0: no neighbour, or no label
    own = labels.codes[1 + len(searched) + rows]
    proposed = theirs[np.arange(len(rows)), np.argmax(theirs > 0, axis=1)]
    support = (theirs == proposed[:, None]).sum(axis=1) / (neighbours >= 0).sum(axis=1)
    spelt = np.array([label or None for label in labels.values], object)
    result.tables["labels"] = Table(
        {
            "document": Coded(source.names, rows),
            "label": spelt[own],
            "proposed": spelt[proposed],
            "support": np.where(proposed > 0, support, np.nan),
        },
        caption="The label of the nearest text, and the share of the neighbours that have it.",
        percent=["support"],
        preview=0 if searched is source else None,
    )
    is_scored = (own > 0) & np.isin(own, labels.codes[1 : 1 + len(searched)])
    if scored := int(is_scored.sum()):
        accuracy = float((proposed == own)[is_scored].mean())
        summary: Columns = {"metric": [metric], "texts": [scored], "accuracy": [accuracy]}
        result.tables["summary"] = Table(summary, percent=["accuracy"], preview=0)
        how = "leave-one-out accuracy" if searched is source else "accuracy"
        result.headline = (
            f"By {metric}, the nearest text has the same label for {accuracy:.0%} of "
            f"{scored:,} texts ({how})."
        )
    elif searched is not source and proposed.any():
        tally = np.bincount(proposed[proposed > 0])
        listed = [
            f"{spelt[n]} ({tally[n]:,})" for n in np.argsort(-tally, kind="stable") if tally[n]
        ]
        result.headline = f"By {metric}, the proposed labels are {some(listed)}."


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("nearest", nearest))
