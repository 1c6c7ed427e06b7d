"""The options by which an analysis takes a metric, and the texts placed under that metric."""

from textcomp.statistics.metrics import (
    ALL_FEATURES,
    CHOOSING_METRIC,
    Metrics,
    Narrowing,
    OneMetric,
    space_of,
)

__all__ = ["ALL_FEATURES", "CHOOSING_METRIC", "Metrics", "Narrowing", "OneMetric", "space_of"]
