"""`sample`."""

from typing import Annotated, Literal

import numpy as np

import textcomp
from textcomp import Corpus, Option, Result, Table
from textcomp.statistics import ALL_FEATURES, Narrowing, OneMetric, space_of
from textcomp.statistics.mesh import mesh_sample
from textcomp.statistics.metrics import need_texts
from textcomp.statistics.scaling import axes_of_space
from textcomp.tables.table import Columns

from .covering import covering_sample
from .maps import TextMap


def sample(  # noqa: PLR0913
    source: Corpus,
    *,
    n: Annotated[int, Option(flag="--size", short="-n")] = 20,
    metric: OneMetric = "word",
    axes: int = 3,
    cover: Annotated[str | None, Option(metavar="FEATURES")] = None,
    unit: Literal["sentence", "document"] | None = None,
    narrowing: Narrowing = ALL_FEATURES,
) -> Result:
    """Choose texts that cover the whole collection, so that no topic dominates.

    A grid is laid over the QIV axes, and each occupied cell gives its most central text.
    With --cover, the choice is what holds most kinds of some features for its length.

    Args:
        source: A database, or files and folders.
        n: How many texts to choose.
        metric: The metric.
        axes: How many axes the grid spans.
        cover: The features to cover, such as phone-2 for the diphones of a script to record.
        unit: What --cover chooses (default: sentences for phones, and otherwise documents).

    Example:
        textcomp sample examples/texts -n 4
    """
    if n < 1 or axes < 1:
        raise textcomp.UsageError("-n and --axes must be 1 or more.")
    if cover:
        return covering_sample(source, cover, n, unit, narrowing)
    if unit == "sentence":
        raise textcomp.UsageError("--unit sentence needs --cover, as in --cover phone-2.")
    space = space_of(source, metric, narrowing)
    need_texts(space.counts.filled, n, f"a sample of {n}")
    found = axes_of_space(source.runtime, space, axes)
    mesh = mesh_sample(found.coordinates, n)
    rows = found.rows[mesh.rows]
    chosen: Columns = {
        "document": [source.names[row] for row in rows],
        "cell": [",".join(map(str, cell)) for cell in (mesh.cells + 1).tolist()],
        "label": [source.labels[row] for row in rows],
        "texts": mesh.sizes,
    }
    caption = "cell: its place in the grid. texts: how many texts the cell holds."
    role = textcomp.Coded(["other", "chosen"], np.isin(found.rows, rows).astype(np.int32))
    text_map = TextMap(found, narrowing.title(metric), source.names)
    labels = np.array(source.labels, object)[found.rows]
    tables = {
        "sample": Table(chosen, caption=caption, preview=min(n, 100)),
        "coordinates": Table(text_map.places() | {"label": labels, "role": role}, preview=0),
    }
    headline = (
        f"{n:,} of {len(source):,} texts, spread over their differences by {text_map.metric}."
    )
    return Result(
        tables, headline, charts=[*text_map.scatter(f"The sample by {text_map.metric}", "role")]
    )


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("sample", sample))
