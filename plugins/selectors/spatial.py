"""The ATR report's two ways to choose: by distance to the target, and by mesh sampling."""

import numpy as np

import textcomp
from textcomp.errors import TextcompError
from textcomp.kernels.space import Space
from textcomp.selection.task import USUAL_BUDGET, Ranking, Selector, Task
from textcomp.selection.units import reaching
from textcomp.statistics.mesh import mesh_sample
from textcomp.statistics.scaling import axes_of_matrix

AXES = 3
ONE_IN = 3  # of the nearest units is sampled
MAP_UNITS = 1_500  # on one map
MOST_UNITS = 150_000  # on all the maps


def distance(task: Task) -> Ranking:
    """The nearest to the whole target first."""
    return _by_distance(task.space())


def mesh(task: Task) -> Ranking:
    """A mesh sample of the nearest units, band by band, and then the others by distance."""
    space = task.space()
    units, scores = _by_distance(space)
    wanted = reaching(task.pool.lengths[units], ONE_IN * (task.budget or USUAL_BUDGET))
    near = min(wanted, MOST_UNITS, int(np.isfinite(scores).sum()))
    if near < 2 * ONE_IN:
        return Ranking(units, scores)
    among = Space(space.counts.merged(units[:near, None] + 1), space.measure)
    sampled = []
    for band in np.array_split(np.arange(near), -(-near // MAP_UNITS)):
        matrix = among.between(band, band)
        matrix[np.isnan(matrix)] = np.nanmax(matrix, initial=0)
        points = axes_of_matrix(matrix, AXES, "centred", shares=False).coordinates
        sampled.append(band[mesh_sample(points, len(band) // ONE_IN).rows])
    first = np.concatenate(sampled)
    order = np.r_[first, np.delete(np.arange(len(units)), first)]
    return Ranking(units[order], scores[order])


def _by_distance(space: Space) -> Ranking:
    _, distances = space.nearest(1, np.arange(1, space.size), range(1))
    if np.isnan(distances).all():
        raise TextcompError(
            "nothing in the pool has a distance to the target: the texts are too short for "
            "this metric. Use another."
        )
    return Ranking.lowest_first(distances[:, 0])


@textcomp.hookimpl
def register_selectors(register: textcomp.Register) -> None:
    for name, summary, rank in (
        ("distance", "The nearest to the target", distance),
        ("mesh", "A third of the nearest, spread over their QIV axes", mesh),
    ):
        register(
            Selector(name, summary, rank=rank, uses_metric=True, score="distance to the target")
        )
