"""Reads ready-made distance matrices: square, or as the pairs that `distances` writes."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import textcomp
from textcomp.errors import some
from textcomp.reading import Sheet
from textcomp.reading.matrices import Matrix, read_matrix_or_table


class NamedMatrix(NamedTuple):
    name: str
    texts: list[str]
    values: np.ndarray


def read_matrices(given: Any, *, symmetric: bool = True) -> list[NamedMatrix]:
    """The matrices in a file or a Python object, with texts in order of name. NaN is unknown."""
    file = given if isinstance(given, Path) else None
    if file is None:
        matrices = [_in_name_order("matrix", _from_object(given), file)]
    else:
        table = read_matrix_or_table(file, ("a", "b", "distance"), missing=np.nan)
        if isinstance(table, Sheet):
            matrices = _from_pairs(table, file)
        else:
            matrices = [_in_name_order(file.stem, table, file)]
    for _, texts, values in matrices:
        np.fill_diagonal(values, 0)
        if np.array_equal(values, values.T):
            continue
        # Either triangle alone will do.
        np.copyto(values, values.T.copy(), where=np.isnan(values))
        differing = np.argwhere(~np.isclose(values, values.T, rtol=1e-6, equal_nan=True))
        if symmetric and len(differing):
            a, b = differing[0]
            raise textcomp.TextcompError(
                f"{texts[a]} to {texts[b]} is {values[a, b]:g}, but the way back is "
                f"{values[b, a]:g}. Distances must be the same both ways.",
                file=file,
            )
    return matrices


def _from_object(given: Any) -> Matrix:
    """A pandas frame or a scikit-bio matrix has names; an array's texts are numbered."""
    values = np.array(given.data if hasattr(given, "ids") else given, float)
    if values.ndim != 2 or len(values) != values.shape[1]:
        raise textcomp.TextcompError(f"a matrix of shape {values.shape} is not square. Check it.")
    numbers = [f"{n:0{len(str(len(values)))}}" for n in range(len(values))]
    sides = (
        (given.index, given.columns)
        if hasattr(given, "columns")
        else [getattr(given, "ids", numbers)] * 2
    )
    rows, columns = ([str(name) for name in side] for side in sides)
    return Matrix(rows, columns, values)


def _in_name_order(name: str, matrix: Matrix, file: Path | None) -> NamedMatrix:
    rows, columns, values = matrix
    if set(rows) != set(columns) and len(folded := {r.casefold(): r for r in rows}) == len(rows):
        columns = [folded.get(column.casefold(), column) for column in columns]
    if odd := sorted(set(rows) ^ set(columns)):
        raise textcomp.TextcompError(
            f"rows and columns must name the same texts, and these are on one side only: "
            f"{some(odd)}.",
            file=file,
        )
    if not rows == columns == sorted(rows):
        values = values[np.ix_(*(np.argsort(np.array(names, object)) for names in (rows, columns)))]
    return NamedMatrix(name, sorted(rows), values)


def _from_pairs(sheet: Sheet, file: Path) -> list[NamedMatrix]:
    texts, ends = np.unique(np.array([sheet.texts("a"), sheet.texts("b")]), return_inverse=True)
    distances = sheet.numbers("distance", missing=np.nan)
    has_metrics = sheet.find("metric") is not None
    metrics = textcomp.Coded.of(sheet.texts("metric") if has_metrics else [""] * len(distances))
    matrices = []
    for code, metric in enumerate(metrics.values):
        values, rows = (
            np.full((len(texts), len(texts)), np.nan),
            np.flatnonzero(metrics.codes == code),
        )
        a, b = ends[:, rows]
        values[a, b] = distances[rows]
        for row in rows[~np.isclose(values[a, b], distances[rows], equal_nan=True)]:
            raise sheet.error("this pair has two distances. Keep one.", sheet.rows[row].line)
        name = f"{file.stem}:{metric}" if len(metrics.values) > 1 else file.stem
        matrices.append(NamedMatrix(name, texts.tolist(), values))
    return matrices
