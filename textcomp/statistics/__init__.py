"""Statistics on texts: distances under a metric, scaling, sampling and tests."""

from textcomp.statistics.mantel import Correlation, Triangle, correlate_triangles, triangle_of
from textcomp.statistics.mesh import mesh_sample
from textcomp.statistics.metrics import (
    ALL_FEATURES,
    CHOOSING_METRIC,
    SIX_METRICS,
    Metrics,
    Narrowing,
    OneMetric,
    check_matrix,
    need_texts,
    space_of,
    spaces,
)
from textcomp.statistics.scaling import Affinity, Axes, axes_of_matrix, axes_of_space

__all__ = [
    "ALL_FEATURES",
    "CHOOSING_METRIC",
    "SIX_METRICS",
    "Affinity",
    "Axes",
    "Correlation",
    "Metrics",
    "Narrowing",
    "OneMetric",
    "Triangle",
    "axes_of_matrix",
    "axes_of_space",
    "check_matrix",
    "correlate_triangles",
    "mesh_sample",
    "need_texts",
    "space_of",
    "spaces",
    "triangle_of",
]
