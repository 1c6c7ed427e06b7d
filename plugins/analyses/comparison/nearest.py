"""`nearest`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

import textcomp
from textcomp import Coded, Corpus, Option, Result, Space, Table
from textcomp.errors import some, unknown
from textcomp.statistics import ALL_FEATURES, CHOOSING_METRIC, Narrowing, OneMetric
from textcomp.statistics.duplicates import exact_originals
from textcomp.statistics.metrics import nearest_elsewhere, need_texts
from textcomp.store.attributes import WholeTexts, whole_texts
from textcomp.store.excerpts import openings
from textcomp.tables.table import Columns


@dataclass(frozen=True)
class Search:
    """Which neighbours to give.

    Args:
        k: How many neighbours to give each text.
        max_distance: Give only neighbours at this distance or less, such as near-duplicates.
        documents: Give the neighbours of these texts only.
    """

    k: Annotated[int, Option(flag="--neighbours", short="-k")] = 5
    max_distance: Annotated[float | None, Option(metavar="DISTANCE")] = None
    documents: Annotated[Sequence[str], Option(flag="--for", metavar="NAME")] = ()

    def __post_init__(self) -> None:
        if self.k < 1:
            raise textcomp.UsageError("-k must be 1 or more.")
        if self.max_distance is not None and not self.max_distance >= 0:
            raise textcomp.UsageError("--max-distance must be 0 or more.")


FIVE_NEAREST = Search()
ROUNDING = 1e-9
SHOWN_WORDS = 30  # a terminal leaves out longer texts


def nearest(
    source: Corpus,
    *,
    search: Search = FIVE_NEAREST,
    metric: OneMetric = CHOOSING_METRIC,
    among: Annotated[Corpus | None, Option(flag="--in")] = None,
    narrowing: Narrowing = ALL_FEATURES,
) -> Result:
    """Each text's nearest neighbours or near-duplicates, exactly and without the full matrix.

    With labels, it tells how often the nearest text has the same one. To attribute texts, use
    `classify`.

    Args:
        source: A database, or files and folders.
        metric: The metric. The default corrects for most of the effect of text length.
        among: Look for the neighbours in these other texts.

    Example:
        textcomp nearest examples/texts -k 2
    """
    runtime, searched = source.runtime, source if among is None else among
    known, title = runtime.registry.metric(metric), narrowing.title(metric)
    rows = np.array([_row(source, name) for name in search.documents] or range(len(source)))
    need_texts(len(searched), 1 + (among is None), "a search")
    size = 64 * len(rows) * min(search.k, len(searched))
    runtime.resources.check_fits(size, "the result", "Ask for fewer neighbours.")
    corpora = [source] if among is None else [source, among]
    space = Space(narrowing.of_metric(corpora, metric), known.measure)
    first = space.size - len(searched)
    found, distances = space.nearest(search.k, rows, range(first, space.size), runtime.map)
    if search.max_distance is not None:
        found[distances > search.max_distance + ROUNDING] = -1
    asked, rank = np.nonzero(is_found := found >= 0)
    ours, theirs = rows[asked], found[is_found] - first
    columns: Columns = {
        "document": Coded(source.names, ours),
        "rank": rank + 1,
        "neighbour": Coded(searched.names, theirs),
        "distance": distances[is_found],
        "metric": Coded([metric], np.zeros(len(rank), np.int32)),
        "text": openings(source, ours),
        "neighbour_text": openings(searched, theirs),
    }
    is_short = max(source.sizes.mean(), searched.sizes.mean()) <= SHOWN_WORDS
    hidden = ["metric"] if is_short else ["metric", "text", "neighbour_text"]
    result = Result({"nearest": Table(columns, hidden=hidden)}, f"The nearest texts by {title}.")
    if search.max_distance is not None:
        result.headline = (
            f"By {title}, {is_found[:, 0].sum():,} of {len(rows):,} texts have a neighbour within "
            f"{search.max_distance:g}."
        )
    elif any(searched.labels) or len(set(searched.corpora)) > 1:
        texts = whole_texts(searched)
        kin = _kin(space, texts) if among is None else np.arange(len(source))
        # A text's own windows and copies would give its label away.
        if len(related := np.flatnonzero(np.bincount(kin)[kin[rows]] > 1)):
            found[related] = -1
            found[related, 0] = nearest_elsewhere(space, rows[related], kin)
        neighbours = np.where(found >= 0, found - first, -1)
        labels = _labels(searched, texts, by_corpus=among is not None)
        own = labels if among is None else whole_texts(source).row_labels
        proposals = _Proposals(
            Coded(source.names, rows), [own[row] for row in rows], labels, bool(len(related))
        )
        proposals.add_to(result, neighbours, metric, is_same=among is None)
    return result


def _row(source: Corpus, name: str) -> int:
    if name not in source.names:
        raise unknown("text", name, source.names)
    return source.names.index(name)


def _kin(space: Space, texts: WholeTexts) -> np.ndarray:
    """Each row's group, which holds the windows of a text and those of its exact copies."""
    return exact_originals(texts.pooled(space.counts))[texts.of_row]


def _labels(searched: Corpus, texts: WholeTexts, *, by_corpus: bool) -> list[str | None]:
    """After --in, each of several folders or files labels those of its texts that have no label."""
    if not by_corpus:
        return texts.row_labels
    if len(set(searched.corpora)) == 1:
        return texts.row_labels if any(texts.labels) else searched.labels
    return [label or name for label, name in zip(texts.row_labels, searched.corpora, strict=True)]


@dataclass
class _Proposals:
    """Proposes the label of each text's nearest labelled neighbour, and scores the proposals."""

    documents: Coded
    own: list[str | None]
    searched: list[str | None]
    skips_kin: bool

    def add_to(self, result: Result, neighbours: np.ndarray, metric: str, *, is_same: bool) -> None:
        if not any(self.searched):
            return
        labels = Coded.of(label or "" for label in [None, *self.searched, *self.own])
        theirs = labels.codes[neighbours + 1]  # 0: no neighbour, or no label
        own, answered = labels.codes[1 + len(self.searched) :], neighbours[:, 0] >= 0
        proposed = theirs[np.arange(len(own)), np.argmax(theirs > 0, axis=1)]
        spelt = np.array([label or None for label in labels.values], object)
        columns = {"document": self.documents, "label": spelt[own], "proposed": spelt[proposed]}
        result.tables["labels"] = Table(
            {name: column[answered] for name, column in columns.items()},
            caption="The label of the nearest text. `classify` is more accurate, and gives "
            "probabilities.",
            preview=0 if is_same else None,
        )
        is_scored = answered & (own > 0) & np.isin(own, labels.codes[1 : 1 + len(self.searched)])
        if scored := int(is_scored.sum()):
            accuracy = float((proposed == own)[is_scored].mean())
            baseline = np.bincount(own[is_scored]).max() / scored
            result.tables["summary"] = Table.from_rows(
                ["metric", "texts", "accuracy", "baseline"],
                [(metric, scored, accuracy, baseline)],
                percent=["accuracy", "baseline"],
                preview=0,
            )
            how = "not counting a text's own windows and copies; " * self.skips_kin
            result.headline += (
                f"\nThe nearest has the same label for {accuracy:.0%} of {scored:,} texts ({how}"
                f"the commonest label alone gives {baseline:.0%})."
            )
        elif not is_same and proposed.any():
            tally = np.bincount(proposed[proposed > 0])
            order = np.argsort(-tally, kind="stable")
            listed = [f"{spelt[n]} ({tally[n]:,})" for n in order if tally[n]]
            result.headline += f"\nTheir labels are {some(listed)}."


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("nearest", nearest))
