"""Mesh sampling: one central text from each occupied cell of a grid."""

from typing import NamedTuple

import numpy as np

FINEST = 1 << 20  # divisions of the longest axis


class MeshSample(NamedTuple):
    """The chosen points, fullest cell first, with each one's cell and how many points it holds."""

    rows: np.ndarray
    cells: np.ndarray
    sizes: np.ndarray


def mesh_sample(points: np.ndarray, count: int) -> MeshSample:
    """Exactly `count` points, from the coarsest grid of equal cubes that fills so many cells.

    Where equal points leave too few cells, each cell gives its next most central point in turn.
    """
    spread = np.ptp(points, axis=0).max()
    unit = np.round((points - points.min(axis=0)) / (spread or 1), 9)
    divisions = max(1.0, count ** (1 / points.shape[1]) / 2)
    while True:
        grid = np.floor(unit * (divisions - 1e-6)).astype(np.int64)
        cell = np.zeros(len(points), np.int64)
        for axis in grid.T:
            cell = np.unique(cell * 2 * FINEST + axis, return_inverse=True)[1]
        sizes = np.bincount(cell)
        if len(sizes) >= count or divisions > FINEST:
            break
        divisions *= max(
            1.03, (count / len(sizes)) ** (0.5 / points.shape[1]), 1 + (divisions > count)
        )
    means = np.column_stack([np.bincount(cell, axis) for axis in unit.T]) / sizes[:, None]
    order = np.lexsort((np.round(np.linalg.norm(unit - means[cell], axis=1), 8), cell))
    turn = np.arange(len(points)) - np.searchsorted(cell[order], cell[order])
    rows = order[np.lexsort((-sizes[cell[order]], turn))][:count]
    return MeshSample(rows, grid[rows], sizes[cell[rows]])
