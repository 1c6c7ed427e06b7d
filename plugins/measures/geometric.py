"""Measures that are lengths or angles between vectors of shares."""

import numpy as np

import textcomp
from textcomp import Counts, Measure, Vectors


def half(sums: np.ndarray) -> np.ndarray:
    """1 - cos, from the squared distance between unit vectors."""
    return sums / 2


def _tfidf(counts: Counts) -> Vectors:
    """(1 + ln count) × (1 + ln((1 + texts) / (1 + texts with it))), as in scikit-learn."""
    rarity = 1 + np.log((1 + counts.filled) / (1 + counts.texts_with))
    return Vectors((1 + np.log(counts.counts)) * rarity[counts.columns], unit=True)


@textcomp.hookimpl
def register_measures(register: textcomp.Register) -> None:
    register(Measure("euclidean", "sqrt(Σ (p - q)²), the published distance", finish=np.sqrt))
    register(
        Measure(
            "cosine",
            "1 - the cosine between the shares",
            vectors=lambda counts: Vectors(counts.shares, unit=True),
            finish=half,
            separable=True,
        )
    )
    register(
        Measure(
            "hellinger",
            "‖√p - √q‖ / √2",
            vectors=lambda counts: Vectors(np.sqrt(counts.shares / 2)),
            finish=np.sqrt,
            separable=True,
        )
    )
    register(
        Measure("tfidf", "Cosine on sublinear tf-idf", vectors=_tfidf, finish=half, separable=True)
    )
