"""`correlate`."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Annotated

import numpy as np

import textcomp
from textcomp import Coded, Corpus, Option, Result, Table
from textcomp.errors import some
from textcomp.runtime import Progress, no_progress
from textcomp.statistics import ALL_FEATURES, Metrics, Narrowing
from textcomp.statistics.mantel import (
    Correlation,
    Triangle,
    correlate_triangles,
    triangle_of,
    triangles,
)
from textcomp.statistics.metrics import SIX_METRICS, check_matrix, need_texts
from textcomp.statistics.permutation import PermutationTest
from textcomp.statistics.significance import sampled

from .matrices import read_matrices

DRAWN_PAIRS = 3000
OF_TEXTS = (
    "r: how alike two metrics judge the pairs of texts. Text length alone can make it high; "
    "partial_r holds length fixed, and p is the Mantel test of partial_r."
)
OF_MATRICES = (
    "Matrices have no text lengths, so partial_r is undefined and p is the Mantel test of r."
)

USUAL_TEST = PermutationTest()

Pairings = list[tuple[Triangle, Triangle]]


def correlate(
    source: Annotated[Corpus | None, Option(admit=partial(check_matrix, copies=8))] = None,
    *,
    metrics: Metrics = SIX_METRICS,
    against: Corpus | None = None,
    matrix: Sequence[Path] = (),
    test: PermutationTest = USUAL_TEST,
    narrowing: Narrowing = ALL_FEATURES,
) -> Result:
    """How far metrics agree about the distances between texts: correlations and Mantel tests.

    With --against, each metric is compared between two sets of texts that are matched by name,
    such as a corpus and its translation; the table `within` has each set's own correlations.

    Args:
        source: A database, or files and folders.
        metrics: The metrics to compare.
        against: Texts with the same names, such as translations.
        matrix: Compare these files of ready-made distances, in place of texts.

    Example:
        textcomp correlate examples/texts -m word bigram pos-bigram
    """
    if (source is None) != bool(matrix) or (matrix and against is not None):
        raise textcomp.UsageError("give either texts, or distances with --matrix FILE FILE.")
    within: dict[str, Pairings] = {}
    notes: list[str] = []
    if source is None:
        pairings, names = _of_matrices(matrix, notes)
    elif against is None:
        if len(set(metrics)) < 2:
            raise textcomp.UsageError(
                "one metric has nothing to agree with. Give two, or --against."
            )
        pairings, names = (
            list(combinations(_triangles(source, metrics, narrowing), 2)),
            source.names,
        )
    else:
        names, rows = _matched(source.names, against.names, notes)
        ours, theirs = (
            _triangles(side, metrics, narrowing, chosen)
            for side, chosen in zip((source, against), rows, strict=True)
        )
        pairings = list(zip(ours, theirs, strict=True))
        within = {"source": list(combinations(ours, 2)), "against": list(combinations(theirs, 2))}
    progress = no_progress if source is None else source.runtime.progress
    found = correlations(pairings, test, progress)
    caption = OF_MATRICES if matrix else OF_TEXTS
    tables = {"correlations": Table.from_rows(Correlation._fields, found, caption=caption)}
    inner = [
        (side, *row) for side, own in within.items() for row in correlations(own, test, progress)
    ]
    if inner:
        fields = ["side", *Correlation._fields]
        tables["within"] = Table.from_rows(fields, inner, caption="Within each set of texts.")
    tables["pairs"], chart = _scatter(*pairings[0], names, narrowing, test.seed)
    notes += test.notes((row.p, row.permutations) for row in found)
    return Result(tables, _verdict(found), notes, [chart])


def correlations(
    pairings: Pairings, test: PermutationTest, progress: Progress
) -> list[Correlation]:
    found = []
    with progress("Correlating", len(pairings)) as advance:
        for x, y in pairings:
            found.append(correlate_triangles(x, y, test))
            advance(1)
    return found


def _verdict(found: Sequence[Correlation]) -> str:
    """The strongest and weakest agreement, in words."""
    is_partial = any(not np.isnan(row.partial_r) for row in found)
    said = sorted(
        (value, row.x if row.x == row.y else f"{row.x} and {row.y}")
        for row in found
        if not np.isnan(value := row.partial_r if is_partial else row.r)
    )
    if not said:
        return "No correlation is defined: the distances do not vary."
    start = "With text length held fixed, agreement" if is_partial else "Agreement"
    (least, weakest), (most, strongest) = said[0], said[-1]
    if len(said) == 1:
        return f"{start} for {strongest} is {most:.2f}."
    return (
        f"{start} is highest for {strongest} ({most:.2f}) and lowest for {weakest} ({least:.2f})."
    )


def _triangles(
    source: Corpus, metrics: Sequence[str], narrowing: Narrowing, rows: np.ndarray | None = None
) -> list[Triangle]:
    metrics = list(dict.fromkeys(metrics))
    need_texts(int(np.count_nonzero(source.sizes)), 3, "a correlation")
    check_matrix(source.runtime, len(source), copies=2 * len(metrics) + 5)
    return list(triangles(source, metrics, narrowing, rows))


def _of_matrices(files: Sequence[Path], notes: list[str]) -> tuple[Pairings, list[str]]:
    """Each pair of matrices, and the texts of the first pair."""
    read = [(file, found) for file in files for found in read_matrices(file)]
    names = [found.name for _, found in read]
    matrices = []
    for number, (file, (name, texts, values)) in enumerate(read, 1):
        if names.count(name) > 1:
            name = (
                name.replace(file.stem, str(file), 1)
                if isinstance(file, Path)
                else f"{name}{number}"
            )
        matrices.append((texts, triangle_of(name, values)))
    if len(matrices) < 2:
        raise textcomp.UsageError("one matrix has nothing to agree with. Give --matrix two files.")
    pairings, shared = [], []
    for (ours, x), (theirs, y) in combinations(matrices, 2):
        both, (rows, others) = _matched(ours, theirs, notes)
        shared.append(both)
        pairings.append((x.among(rows), y.among(others)))
    return pairings, shared[0]


def _matched(
    ours: list[str], theirs: list[str], notes: list[str]
) -> tuple[list[str], list[np.ndarray]]:
    """The names that both sides have, and their rows on each side."""
    both = sorted(set(ours) & set(theirs))
    if len(both) < 3:
        raise textcomp.TextcompError(
            f"texts are matched by name, and the two sides share {len(both)} "
            f"({some(ours, 2)} against {some(theirs, 2)}). "
            "A correlation needs 3: give matching texts the same name."
        )
    if alone := sorted(set(ours) ^ set(theirs)):
        notes.append(f"On one side only, so left out: {some(alone, 20)}.")
    places = [{name: row for row, name in enumerate(names)} for names in (ours, theirs)]
    return both, [np.array([place[name] for name in both]) for place in places]


def _scatter(
    x: Triangle, y: Triangle, names: list[str], narrowing: Narrowing, seed: int
) -> tuple[Table, textcomp.Scatter]:
    """The first correlation's pairs of texts, or a sample of them."""
    drawn = sampled(len(x.values), DRAWN_PAIRS, seed)
    drawn = drawn[~np.isnan(x.values[drawn] + y.values[drawn])]
    starts = np.cumsum([0, *range(x.size - 1, 0, -1)])
    a = np.searchsorted(starts, drawn, "right") - 1
    first, other = (
        f"{side.name} distance" if side.name in ("a", "b") else side.name for side in (x, y)
    )
    other += " (against)" * (other == first)
    texts = {"a": Coded(names, a), "b": Coded(names, drawn - starts[a] + a + 1)}
    x_title, y_title = (f"distance by {narrowing.title(name)}" for name in (first, other))
    chart = textcomp.Scatter(
        *("Each point is a pair of texts", "pairs", first, other),
        x_title=x_title,
        y_title=y_title,
        tooltip=("a", "b"),
        terminal=False,
    )
    return Table({first: x.values[drawn], other: y.values[drawn]} | texts, preview=0), chart


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("correlate", correlate))
