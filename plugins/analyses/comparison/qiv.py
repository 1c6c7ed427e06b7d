"""`qiv`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np

import textcomp
from textcomp import Corpus, Option, Result
from textcomp.errors import some
from textcomp.statistics import ALL_FEATURES, Narrowing, OneMetric, space_of
from textcomp.statistics.scaling import Affinity, axes_of_matrix, axes_of_space

from .maps import TextMap
from .matrices import read_matrices


@dataclass(frozen=True)
class Layout:
    """The map.

    Args:
        axes: How many axes to find.
        affinity: `centred` gives principal coordinates, which reproduce the distances;
            `distance` uses minus the distance; `given` takes --matrix as the affinities.
        colour: The metadata column that colours the texts (default: the label, or the year).
    """

    axes: int = 3
    affinity: Affinity = "centred"
    colour: Annotated[str | None, Option(metavar="COLUMN")] = None

    def __post_init__(self) -> None:
        if self.axes < 1:
            raise textcomp.UsageError("--axes must be 1 or more.")


THREE_AXES = Layout()


def qiv(
    source: Corpus | None = None,
    *,
    metric: OneMetric = "word",
    layout: Layout = THREE_AXES,
    matrix: Path | None = None,
    narrowing: Narrowing = ALL_FEATURES,
) -> Result:
    """A map of the texts on a few axes: Hayashi's QIV, by default PCA or classical MDS (PCoA).

    Each axis is named by the n-grams at its ends, and by the label or metadata that it follows.

    Args:
        source: A database, or files and folders.
        metric: The metric.
        matrix: A file of ready-made distances, in place of texts.

    Example:
        textcomp qiv examples/texts --axes 2 -m content
    """
    if source is not None and matrix is None and layout.affinity != "given":
        space = space_of(source, metric, narrowing)
        found = axes_of_space(source.runtime, space, layout.axes, layout.affinity)
        text_map = TextMap(found, narrowing.title(metric), source.names, source, space)
        result = text_map.result(layout.colour)
    elif source is None and matrix is not None:
        if layout.colour:
            raise textcomp.UsageError("a matrix has no columns for --colour. Give texts.")
        (name, texts, values), *others = read_matrices(matrix, symmetric=layout.affinity != "given")
        if others:
            raise textcomp.TextcompError("this has several metrics. Keep one.", file=matrix)
        found = axes_of_matrix(values, layout.axes, layout.affinity)
        result = TextMap(found, name, texts).result()
        if left_out := np.delete(np.array(texts, object), found.rows).tolist():
            result.notes.append(f"No distances, so left out: {some(left_out)}.")
    else:
        raise textcomp.UsageError(
            "give either texts or --matrix; `--affinity given` needs --matrix."
        )
    if len(found.eigenvalues) < layout.axes:
        result.notes.append(f"{len(found.rows)} texts have only {len(found.eigenvalues)} axes.")
    return result


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("qiv", qiv))
