"""`distances`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Annotated

import numpy as np

import textcomp
from textcomp import Coded, Corpus, Result, Table
from textcomp.kernels import PairDistances
from textcomp.runtime import Runtime
from textcomp.statistics import ALL_FEATURES, Metrics, Narrowing
from textcomp.statistics.metrics import check_matrix, need_texts, pair_distances

MOST_PAIRS = 2_000_000_000
HELD_PAIRS = 20_000_000  # more than this are computed while they are written
DRAWN_TEXTS = 300

Blocks = Callable[[], Iterable[tuple[range, np.ndarray]]]


def _check_pairs(runtime: Runtime, texts: int, metrics: int = 1) -> None:
    if (pairs := texts * (texts - 1) // 2 * metrics) > MOST_PAIRS:
        raise textcomp.TextcompError(
            f"{texts:,} texts make {pairs:,} distances, and the limit is {MOST_PAIRS:,}. "
            "Use `nearest`, or narrow the texts with --where."
        )


def distances(
    source: Annotated[Corpus, textcomp.Option(admit=_check_pairs)],
    *,
    metrics: Metrics = ("word",),
    square: bool = False,
    narrowing: Narrowing = ALL_FEATURES,
) -> Result:
    """The distance between every pair of texts.

    A metric is FEATURES[:MEASURE], such as bigram or word:cosine. Bare features use the
    Euclidean distance between the texts' shares, which runs from 0 to 1.414.

    Args:
        source: A database, or files and folders.
        metrics: One or more metrics.
        square: Give a matrix, with a row and a column for each text.

    Example:
        textcomp distances examples/texts -m word bigram:cosine
    """
    size, metrics = len(source), list(dict.fromkeys(metrics))
    need_texts(size, 2, "a distance")
    pairs = size * (size - 1) // 2 * len(metrics)
    _check_pairs(source.runtime, size, len(metrics))
    if square:
        check_matrix(source.runtime, size, copies=2 * len(metrics))
        matrices = list(map(PairDistances.matrix, pair_distances(source, metrics, narrowing)))
        return _as_matrix(source.names, dict(zip(metrics, matrices, strict=True)))
    held = pairs <= min(HELD_PAIRS, source.runtime.resources.array_memory / 80)
    blocks = list(map(_held if held else _streamed, pair_distances(source, metrics, narrowing)))
    rows = partial(_rows, source.names, metrics, blocks)
    result = Result({"distances": Table.streamed(["metric", "a", "b", "distance"], pairs, rows)})
    if held:
        result.headline = "\n".join(map(partial(_extremes, source.names), metrics, blocks))
    if 2 < size <= DRAWN_TEXTS:
        result.charts = list(map(partial(_heatmap, source.names), metrics, blocks))
    return result


def pairs_of(rows: range, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The two rows of each pair in one block of `PairDistances.triangle`."""
    firsts = np.array(rows, np.int32)
    later = np.arange(size, dtype=np.int32)
    return firsts.repeat(size - 1 - firsts), np.concatenate([later[row + 1 :] for row in rows])


def _held(space: PairDistances) -> Blocks:
    return list(space.triangle()).copy


def _streamed(space: PairDistances) -> Blocks:
    return space.triangle


def _rows(names: list[str], metrics: Sequence[str], blocks: list[Blocks]) -> Iterator[dict]:
    for metric, triangle in zip(metrics, blocks, strict=True):
        for rows, values in triangle():
            if len(values):
                a, b = (Coded(names, side) for side in pairs_of(rows, len(names)))
                named = Coded([metric], np.zeros(len(values), np.int32))
                yield {"metric": named, "a": a, "b": b, "distance": values}


def _extremes(names: list[str], metric: str, triangle: Blocks) -> str:
    """The closest pair, in words."""
    least = [(np.fmin.reduce(v, initial=np.inf), rows, v) for rows, v in triangle()]
    distance, rows, values = min(least, key=lambda block: block[0])
    if distance == np.inf:
        return f"By {metric}, no distance is defined."
    a, b = (names[side[np.argmax(values == distance)]] for side in pairs_of(rows, len(names)))
    if len(names) == 2:
        return f"By {metric}, {a} and {b} are {distance:.4g} apart."
    return f"By {metric}, the closest texts are {a} and {b} ({distance:.4g})."


def _heatmap(names: list[str], metric: str, triangle: Blocks) -> textcomp.Heatmap:
    matrix = np.zeros((len(names), len(names)))
    matrix[np.triu_indices(len(names), 1)] = np.concatenate([block for _, block in triangle()])
    return textcomp.Heatmap(f"Distances by {metric}", names, names, matrix + matrix.T)


def _as_matrix(names: list[str], matrices: dict[str, np.ndarray]) -> Result:
    def heading(word: str) -> str:
        return heading(word + "_") if word in names else word

    columns: dict = {heading("document"): names * len(matrices)}
    if len(matrices) > 1:
        columns = {heading("metric"): [metric for metric in matrices for _ in names], **columns}
    columns |= zip(names, np.hstack(list(matrices.values())), strict=True)
    charts = [textcomp.Heatmap(f"Distances by {m}", names, names, v) for m, v in matrices.items()]
    headline = f"Distances by {', '.join(matrices)}."
    return Result({"distances": Table(columns)}, headline, charts=list(charts))


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("distances", distances))
