"""`qiv`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

import textcomp
from textcomp import Corpus, Result, Session, Space, Table
from textcomp.errors import some
from textcomp.statistics import (
    ALL_FEATURES,
    Affinity,
    Axes,
    Narrowing,
    OneMetric,
    axes_of_matrix,
    axes_of_space,
    space_of,
)
from textcomp.tables import Columns

from .matrices import read_matrices

NGRAMS_PER_END = 5


def qiv(
    session: Session,
    source: Corpus | None = None,
    *,
    metric: OneMetric = "word",
    axes: int = 3,
    affinity: Affinity = "centred",
    matrix: Path | None = None,
    narrowing: Narrowing = ALL_FEATURES,
) -> Result:
    """Place the texts on a few axes, by Hayashi's quantification method IV.

    Args:
        source: A database, or files and folders.
        metric: The metric.
        axes: How many axes to find.
        affinity: `centred` gives principal coordinates, which reproduce the distances;
            `distance` uses minus the distance; `given` takes --matrix as the affinities.
        matrix: A file of ready-made distances, in place of texts.

    Example:
        textcomp qiv examples/texts --axes 2 -m content
    """
    if axes < 1:
        raise textcomp.UsageError("--axes must be 1 or more.")
    if source is not None and matrix is None and affinity != "given":
        space = space_of(source, metric, narrowing)
        found = axes_of_space(session.runtime, space, axes, affinity)
        result = described(found, metric, source.names, source.labels, space)
    elif source is None and matrix is not None:
        (name, texts, values), *others = read_matrices(matrix, symmetric=affinity != "given")
        if others:
            raise textcomp.TextcompError("this has several metrics. Keep one.", file=matrix)
        found = axes_of_matrix(values, axes, affinity)
        if left_out := np.delete(np.array(texts, object), found.rows).tolist():
            session.notes.add(f"No distances, so left out: {some(left_out)}.")
        result = described(found, name, texts, [None] * len(texts), None)
    else:
        raise textcomp.UsageError(
            "give either texts or --matrix; `--affinity given` needs --matrix."
        )
    if len(found.eigenvalues) < axes:
        session.notes.add(f"{len(found.rows)} texts have only {len(found.eigenvalues)} axes.")
    return result


def described(
    found: Axes, metric: str, names: list[str], labels: Sequence[str | None], space: Space | None
) -> Result:
    """The tables `coordinates` and `axes`, and the map."""
    count = len(found.eigenvalues)
    ends = [_ends(space, found, axis) if space else (None, None) for axis in range(count)]
    axes: Columns = {
        "axis": np.arange(1, count + 1),
        "eigenvalue": found.eigenvalues,
        "share": found.shares,
        "low": [low for low, _ in ends],
        "high": [high for _, high in ends],
    }
    caption = "Each axis's share of the differences, and the n-grams typical of its two ends."
    tables = {
        "coordinates": Table(places(found, names, labels), preview=10),
        "axes": Table(axes, caption=caption, percent=["share"]),
    }
    shown = "The first axis shows" if count == 1 else f"The first {count} axes show"
    headline = f"{shown} {np.nansum(found.shares):.0%} of how the texts differ by {metric}."
    group = "label" if any(labels) else None
    chart = textcomp.Scatter(
        f"The texts by {metric}", "coordinates", "axis1", "axis2", "document", group
    )
    return Result(tables, headline, charts=[chart] if count > 1 else [])


def places(found: Axes, names: list[str], labels: Sequence[str | None]) -> dict:
    """The columns document, label, axis1, axis2 and so on."""
    rows = found.rows.tolist()
    columns: dict = {"document": [names[n] for n in rows], "label": [labels[n] for n in rows]}
    return columns | {f"axis{n}": values for n, values in enumerate(found.coordinates.T, 1)}


def _ends(space: Space, found: Axes, axis: int) -> tuple[str, str]:
    """The n-grams whose values fall most, and rise most, along an axis."""
    counts, place = space.counts, np.zeros(space.size)
    place[found.rows] = found.coordinates[:, axis]
    slopes = counts.per_column(space.values * place[counts.rows])
    if space.vectors.centre is not None:
        slopes -= (place @ space.scale) * space.vectors.centre

    def steepest(rise: np.ndarray) -> str:
        rise = rise.astype(np.float32)  # so that ties are ties, and go by spelling
        bar = np.partition(rise, -min(NGRAMS_PER_END, len(rise)))[-NGRAMS_PER_END:].min()
        columns = np.flatnonzero((rise >= bar) & (rise > 0))
        ranked = sorted(zip(-rise[columns], counts.spell(columns), strict=True))
        return ", ".join(ngram for _, ngram in ranked[:NGRAMS_PER_END])

    return steepest(-slopes), steepest(slopes)


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("qiv", qiv))
