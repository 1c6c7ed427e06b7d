"""What an analysis wants drawn. The terminal, `--plot` and the HTML report each render these."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field

import numpy as np


@dataclass(frozen=True)
class _Titled:
    title: str
    terminal: bool = field(default=True, kw_only=True)  # False: only in plots and reports


@dataclass(frozen=True)
class Scatter(_Titled):
    """Points from the columns of a result's table; `label` names them and `group` colours them.

    A `group` of numbers gets a continuous scale. `tooltip` names more columns to show on hover.
    """

    table: str
    x: str
    y: str
    label: str | None = None
    group: str | None = None
    _: KW_ONLY
    x_title: str | None = None
    y_title: str | None = None
    tooltip: Sequence[str] = ()


@dataclass(frozen=True)
class Lines(_Titled):
    """One curve for each `group`, with a labelled rule at each x value in `mark`.

    `stretches` names parts of the x axis, each as (start, end, name). Each value of the column
    `facet` gets a panel of its own.
    """

    table: str
    x: str
    y: str
    group: str | None = None
    log_x: bool = False
    mark: float | Sequence[float] | None = None
    _: KW_ONLY
    x_title: str | None = None
    y_title: str | None = None
    mark_labels: Sequence[str] = ()  # by default, the values
    stretches: Sequence[tuple[float, float, str]] = ()
    facet: str | None = None


@dataclass(frozen=True)
class Bars(_Titled):
    """A bar for each of a table's first rows, named by the `label` columns.

    Each value of the column `facet` gets a panel with an axis of its own.
    """

    table: str
    label: tuple[str, ...]
    value: str
    group: str | None = None
    _: KW_ONLY
    facet: str | None = None


@dataclass(frozen=True)
class Graph(_Titled):
    """Arrows from `source` to `target`, as thick as `weight`, for a table's first pairs."""

    table: str
    source: str
    target: str
    weight: str


@dataclass(frozen=True)
class Heatmap(_Titled):
    """A shaded matrix."""

    rows: Sequence[str]
    columns: Sequence[str]
    values: np.ndarray
    _: KW_ONLY
    value_title: str | None = None


@dataclass(frozen=True)
class Dendrogram(_Titled):
    """A tree of texts, from a scipy linkage matrix. Branches below `cut` are coloured.

    `groups` colours the leaves. `support` has a share, or NaN, for each row of the linkage.
    """

    names: Sequence[str]
    linkage: np.ndarray
    cut: float = 0
    _: KW_ONLY
    groups: Sequence[str | None] | None = None
    support: np.ndarray | None = None
    height_title: str = "distance"


Chart = Scatter | Lines | Bars | Graph | Heatmap | Dendrogram
