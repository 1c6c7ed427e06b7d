"""Morisita's overlap."""

import numpy as np

import textcomp


def _vectors(counts: textcomp.Counts) -> textcomp.Vectors:
    """1 - 2 Σ p q / (λ + λ'), where λ = Σ c (c - 1) / (N (N - 1)) estimates Σ p² without bias."""
    repeats = counts.per_row(counts.counts * (counts.counts - 1.0))
    unbiased = repeats / np.maximum(counts.totals * (counts.totals - 1), 1)
    return textcomp.Vectors(counts.shares, own=unbiased, relative=True)


@textcomp.hookimpl
def register_measures(register: textcomp.Register) -> None:
    summary = "1 - Morisita's overlap, which corrects for length"
    register(textcomp.Measure("morisita", summary, vectors=_vectors, separable=True))
