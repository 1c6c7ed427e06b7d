"""Checks of features and measures."""

import numpy as np

from textcomp.extend.features import Features
from textcomp.kernels.counts import Counts
from textcomp.kernels.measure import Measure
from textcomp.kernels.pairs import fill_matrix
from textcomp.kernels.space import Space
from textcomp.testing.harness import TEXTS, expect, registered


def check_features(features: Features, texts: object = TEXTS) -> None:
    """Check that features occur in some texts, and that each text's counts are its own."""
    with registered("features", features) as (session, name), session.open(texts) as corpus:
        metric = name.removesuffix("-N") + "-2" if name.endswith("-N") else name
        counts = corpus.counts(metric)
        expect(counts.totals.any(), "the features must occur in the texts; give others")
        first = corpus.names[0].replace("'", "''")
        with session.open(texts, where=f"name = '{first}'") as alone:
            is_own = alone.counts(metric).totals[0] == counts.totals[0]
        expect(is_own, "a text's counts must not depend on the other texts")


def check_measure(measure: Measure, *, triangle: bool = False, seed: int = 0) -> None:
    """Check that a measure is a distance. `triangle` asks for the triangle inequality too."""
    with registered("measure", measure) as (session, name):
        _check_axioms(session.registry.get("measure", name), triangle, seed)


def _check_axioms(measure: Measure, triangle: bool, seed: int) -> None:
    random = np.random.default_rng(seed)
    table = random.poisson(random.exponential(1.5, (12, 40)))
    table[1] = table[0]
    table[2, :20] = table[3, 20:] = 0  # two texts that share nothing
    found = _distances(table, measure)
    expect(np.isfinite(found).all(), "distances must be finite, also for unshared features")
    expect((found >= -1e-9).all(), "distances must not be negative")
    expect(abs(found[0, 1]) < 1e-6, "identical texts must be at distance 0")
    expect(found[2, 3] > 1e-9, "texts that share nothing must be apart")
    expect(_same(found, found.T), "the distance from a to b must equal that from b to a")
    rows, columns = random.permutation(len(table)), random.permutation(table.shape[1])
    shuffled = _distances(table[rows][:, columns], measure)
    expect(_same(shuffled, found[rows][:, rows]), "the order of texts and features must not matter")
    if measure.term:
        expect(_same(_distances(table, measure, True), found), "term must compile to the same sums")
    if triangle:
        detours = (found[:, :, None] + found[None]).min(axis=1)
        expect((found <= detours + 1e-7).all(), "the triangle inequality must hold")


def _distances(table: np.ndarray, measure: Measure, compiled: bool = False) -> np.ndarray:
    """Both halves of the matrix, each computed."""
    rows, columns = (index.astype(np.int32) for index in np.nonzero(table))
    counts = Counts(table.shape, rows, columns, table[rows, columns], lambda c: [*map(str, c)])
    space = Space(counts, measure)
    if compiled and measure.term:  # as on a large job
        fill_matrix.native()
    return space.between(range(len(table)), range(len(table)))


def _same(a: np.ndarray, b: np.ndarray) -> bool:
    return np.allclose(a, b, rtol=1e-6, atol=1e-6)
