"""`compare`."""

from itertools import combinations

import numpy as np

import textcomp
from textcomp import Corpus, Result, Space, Table
from textcomp.statistics import (
    ALL_FEATURES,
    CHOOSING_METRIC,
    SIX_METRICS,
    Correlation,
    Narrowing,
    OneMetric,
    Triangle,
    axes_of_space,
    need_texts,
    space_of,
    triangle_of,
)
from textcomp.store import MissingAnnotationError
from textcomp.tables import Columns

from .correlate import OF_TEXTS, correlations, verdict
from .qiv import described

SAMPLED = 600  # texts; beyond this, steps that need every pair use a random sample
LISTED = 5
PERMUTATIONS = 999


def compare(
    source: Corpus,
    *,
    metric: OneMetric = CHOOSING_METRIC,
    seed: int = 0,
    narrowing: Narrowing = ALL_FEATURES,
) -> Result:
    """How texts differ: the closest and farthest, how six metrics agree, and a map.

    Args:
        source: A database, or files and folders.
        metric: The metric of the closest and farthest texts. Length cannot fool the default,
            word:profile.
        seed: The seed of the permutation tests, and of the sample that stands for over 600 texts.

    Example:
        textcomp compare examples/texts
    """
    if seed < 0:
        raise textcomp.UsageError("--seed cannot be negative.")
    runtime, rows = source.runtime, np.flatnonzero(source.sizes)
    need_texts(len(rows), 2, "a comparison")
    if len(rows) > SAMPLED:
        rows = np.sort(np.random.default_rng(seed).choice(rows, SAMPLED, replace=False))
        runtime.notes.add(f"The farthest pairs and the metrics come from {SAMPLED} random texts.")
    result = _neighbours(source, metric, space_of(source, metric, narrowing), rows)
    triangles = _six_metrics(source, narrowing, rows)
    result.tables["metrics"] = _ranges(triangles)
    found = correlations(runtime, list(combinations(triangles, 2)), PERMUTATIONS, seed)
    preview = None if len(rows) > 3 else 0
    table = Table.from_rows(Correlation._fields, found, caption=OF_TEXTS, preview=preview)
    result.tables["correlations"] = table
    if len(rows) > 3:
        result.headline += "\n" + verdict(found)
    words = space_of(source, "word", narrowing)
    text_map = described(
        axes_of_space(runtime, words, 3), "word", source.names, source.labels, words
    )
    text_map["coordinates"].preview = 0
    result.tables |= text_map.tables
    result.charts[:0] = text_map.charts
    return result


def _neighbours(source: Corpus, metric: str, space: Space, sampled: np.ndarray) -> Result:
    """The tables `documents`, `closest` and `farthest`."""
    names = np.array([*source.names, None], object)
    found, distances = space.nearest(LISTED, mapper=source.runtime.map)
    documents: Columns = {
        "name": source.names,
        "label": source.labels,
        "sentences": source.sentence_counts,
        "tokens": source.sizes,
        "nearest": names[found[:, 0]],
    }

    def listed(a: np.ndarray, b: np.ndarray, values: np.ndarray, sign: int, caption: str) -> Table:
        once = np.unique(np.minimum(a, b) * len(names) + np.maximum(a, b), return_index=True)[1]
        once = once[~np.isnan(values[once])]
        best = once[np.argsort(sign * values[once].astype(np.float32), kind="stable")[:LISTED]]
        a, b = np.sort([a[best], b[best]], axis=0)
        columns = {"a": names[a], "b": names[b], "distance": values[best]}
        return Table(columns, caption=caption, preview=0 if len(sampled) < 3 else None)

    asked = np.arange(len(source)).repeat(found.shape[1])
    closest = listed(asked, found.ravel(), distances.ravel(), 1, f"The most alike, by {metric}.")
    a, b = (sampled[side] for side in np.triu_indices(len(sampled), 1))
    matrix = space.between(sampled, sampled)
    apart = matrix[np.triu_indices(len(sampled), 1)]
    farthest = listed(a, b, apart, -1, f"The least alike, by {metric}.")
    farthest.preview = 0 if len(apart) <= LISTED else None
    headline = f"{len(source):,} texts, with {source.sizes.sum():,} words in all."
    if len(closest) and len(sampled) > 2:
        headline += f"\nThe most alike are {closest['a'][0]} and {closest['b'][0]}."
    shown = Table(documents, preview=None if len(source) <= 12 else LISTED)
    drawn = names[sampled].tolist()
    chart = textcomp.Heatmap(f"Distances by {metric}", drawn, drawn, matrix, terminal=False)
    tables = {"documents": shown, "closest": closest, "farthest": farthest}
    return Result(tables, headline, charts=[chart])


def _six_metrics(source: Corpus, narrowing: Narrowing, rows: np.ndarray) -> list[Triangle]:
    triangles = []
    for metric in SIX_METRICS:
        try:
            triangles.append(_triangle(metric, space_of(source, metric, narrowing), rows))
        except MissingAnnotationError as error:
            source.runtime.notes.add(f"The metrics that need tags are left out: {error}")
    return triangles


def _triangle(metric: str, space: Space, rows: np.ndarray) -> Triangle:
    return triangle_of(metric, space.between(rows, rows), space.counts.totals[rows])


def _ranges(triangles: list[Triangle]) -> Table:
    """How large each metric's distances are."""
    known = [(each.name, each.values[~np.isnan(each.values)]) for each in triangles]
    rows = [(name, v.min(), v.mean(), v.max()) for name, v in known if len(v)]
    caption = (
        "Distances from 0 (the same) to 1.41, by all words, content words, runs of two and three "
        "words, and runs of parts of speech (pos)."
    )
    return Table.from_rows(["metric", "least", "mean", "most"], rows, caption=caption)


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("compare", compare))
