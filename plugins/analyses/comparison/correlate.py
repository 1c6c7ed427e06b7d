"""`correlate`."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np

import textcomp
from textcomp import Corpus, Result, Session, Table
from textcomp.errors import some
from textcomp.runtime import Runtime
from textcomp.statistics import (
    ALL_FEATURES,
    SIX_METRICS,
    Correlation,
    Metrics,
    Narrowing,
    Triangle,
    check_matrix,
    correlate_triangles,
    need_texts,
    spaces,
    triangle_of,
)

from .matrices import read_matrices

DRAWN_PAIRS = 3000
OF_TEXTS = (
    "r: how alike two metrics judge the pairs of texts. Text length alone can make it high; "
    "partial_r holds length fixed, and p is the Mantel test of partial_r."
)
OF_MATRICES = (
    "Matrices have no text lengths, so partial_r is undefined and p is the Mantel test of r."
)

Pairings = list[tuple[Triangle, Triangle]]


def correlate(
    session: Session,
    source: Corpus | None = None,
    *,
    metrics: Metrics = SIX_METRICS,
    against: Corpus | None = None,
    matrix: Sequence[Path] = (),
    permutations: int = 999,
    seed: int = 0,
    narrowing: Narrowing = ALL_FEATURES,
) -> Result:
    """How far metrics agree about the distances between texts.

    With --against, each metric is compared between two sets of texts that are matched by name,
    such as a corpus and its translation; the table `within` has each set's own correlations.

    Args:
        source: A database, or files and folders.
        metrics: The metrics to compare.
        against: Texts with the same names, such as translations.
        matrix: Compare these files of ready-made distances, in place of texts.
        permutations: How many permutations the Mantel test makes; 0 skips it.
        seed: The seed of the permutations.

    Example:
        textcomp correlate examples/texts -m word bigram pos-bigram
    """
    if permutations < 0 or seed < 0:
        raise textcomp.UsageError("--permutations and --seed cannot be negative.")
    if (source is None) != bool(matrix) or (matrix and against is not None):
        raise textcomp.UsageError("give either texts, or distances with --matrix FILE FILE.")
    within: dict[str, Pairings] = {}
    if source is None:
        pairings = _of_matrices(session, matrix)
    elif against is None:
        if len(set(metrics)) < 2:
            raise textcomp.UsageError(
                "one metric has nothing to agree with. Give two, or --against."
            )
        pairings = list(combinations(_triangles(source, metrics, narrowing), 2))
    else:
        rows = _matched(session, source.names, against.names)
        ours, theirs = (
            _triangles(side, metrics, narrowing, chosen)
            for side, chosen in zip((source, against), rows, strict=True)
        )
        pairings = list(zip(ours, theirs, strict=True))
        within = {"source": list(combinations(ours, 2)), "against": list(combinations(theirs, 2))}
    found = correlations(session.runtime, pairings, permutations, seed)
    caption = OF_MATRICES if matrix else OF_TEXTS
    tables = {"correlations": Table.from_rows(Correlation._fields, found, caption=caption)}
    inner = [
        (side, *row)
        for side, own in within.items()
        for row in correlations(session.runtime, own, permutations, seed)
    ]
    if inner:
        fields = ["side", *Correlation._fields]
        tables["within"] = Table.from_rows(fields, inner, caption="Within each set of texts.")
    return Result(tables, verdict(found), charts=[_scatter(tables, *pairings[0], seed)])


def correlations(
    runtime: Runtime, pairings: Pairings, permutations: int, seed: int
) -> list[Correlation]:
    found = []
    with runtime.progress("Correlating", len(pairings)) as advance:
        for x, y in pairings:
            found.append(correlate_triangles(x, y, permutations, seed))
            advance(1)
    return found


def verdict(found: Sequence[Correlation]) -> str:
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
    triangles = [
        Triangle(metric, space.size, space.condensed(), space.counts.totals)
        for metric, space in zip(metrics, spaces(source, metrics, narrowing), strict=True)
    ]
    return triangles if rows is None else [triangle.among(rows) for triangle in triangles]


def _of_matrices(session: Session, files: Sequence[Path]) -> Pairings:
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
    pairings = []
    for (ours, x), (theirs, y) in combinations(matrices, 2):
        rows, others = _matched(session, ours, theirs)
        pairings.append((x.among(rows), y.among(others)))
    return pairings


def _matched(session: Session, ours: list[str], theirs: list[str]) -> list[np.ndarray]:
    """The rows of the names that both sides have, in the same order."""
    both = sorted(set(ours) & set(theirs))
    if len(both) < 3:
        raise textcomp.TextcompError(
            f"texts are matched by name, and the two sides share {len(both)} "
            f"({some(ours, 2)} against {some(theirs, 2)}). "
            "A correlation needs 3: give matching texts the same name."
        )
    if alone := sorted(set(ours) ^ set(theirs)):
        session.notes.add(f"On one side only, so left out: {some(alone, 20)}.")
    places = [{name: row for row, name in enumerate(names)} for names in (ours, theirs)]
    return [np.array([place[name] for name in both]) for place in places]


def _scatter(tables: dict[str, Table], x: Triangle, y: Triangle, seed: int) -> textcomp.Scatter:
    """The first correlation's pairs of texts, or a sample of them."""
    known = np.flatnonzero(~np.isnan(x.values + y.values))
    drawn = np.random.default_rng(seed).choice(known, min(len(known), DRAWN_PAIRS), replace=False)
    other = y.name if y.name != x.name else f"{y.name} (against)"
    tables["pairs"] = Table({x.name: x.values[drawn], other: y.values[drawn]}, preview=0)
    return textcomp.Scatter("Each point is a pair of texts", "pairs", x.name, other, terminal=False)


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("correlate", correlate))
