"""The options by which an analysis takes a metric, and the texts placed under that metric."""

from textcomp.statistics.mantel import Correlation, Triangle, triangles
from textcomp.statistics.metrics import (
    ALL_FEATURES,
    CHOOSING_METRIC,
    SIX_METRICS,
    Metrics,
    Narrowing,
    OneMetric,
    space_of,
)
from textcomp.statistics.permutation import PermutationTest
from textcomp.store.excerpts import excerpt, is_raw

__all__ = ["ALL_FEATURES", "CHOOSING_METRIC", "Metrics", "Narrowing", "OneMetric", "space_of"]
__all__ += [
    "SIX_METRICS",
    "Correlation",
    "PermutationTest",
    "Triangle",
    "excerpt",
    "is_raw",
    "triangles",
]
