"""Measures on z-scores, as in the R package stylo."""

import numpy as np

import textcomp
from textcomp import Counts, Measure, Vectors

from .additive import absolute_gap
from .geometric import half

TOP = 500  # among all words, the z-scores of rare ones drown the rest


def _standardised(counts: Counts) -> tuple[np.ndarray, np.ndarray, int]:
    """Shares and their means, over the sample standard deviation; and how many features vary.

    Shares are of all a text's features, also under `--top`.
    """
    texts = counts.filled
    if texts < 3:
        raise textcomp.TextcompError(
            "z-scores need at least three texts: with two, the distance is the same whatever they "
            "say. Add texts, or use another measure such as cosine."
        )
    totals = counts.totals if counts.full_totals is None else counts.full_totals
    shares = counts.counts / totals[counts.rows]
    mean = counts.per_column(shares) / texts
    squares = counts.per_column((shares - mean[counts.columns]) ** 2)
    deviation = np.sqrt((squares + (texts - counts.texts_with) * mean**2) / (texts - 1))
    varies = deviation > 1e-12 * mean
    weight = 1 / np.where(varies, deviation, np.inf)
    return shares * weight[counts.columns], mean * weight, int(varies.sum())


def _burrows(counts: Counts) -> Vectors:
    values, _, varying = _standardised(counts)
    return Vectors(values / max(varying, 1))


def _cosine_delta(counts: Counts) -> Vectors:
    values, centre, _ = _standardised(counts)
    return Vectors(values, centre, unit=True)


@textcomp.hookimpl
def register_measures(register: textcomp.Register) -> None:
    summary = "Burrows's Delta: the mean gap between z-scores"
    register(Measure("burrows", summary, vectors=_burrows, term=absolute_gap, top=TOP))
    summary = "Cosine on z-scores"
    register(Measure("cosine-delta", summary, vectors=_cosine_delta, finish=half, top=TOP))
