"""Ways to put a pool of text in order of use for a target."""

from textcomp.selection.cross_entropy import moore_lewis
from textcomp.selection.curve import Curve, Fold, Point, fitting
from textcomp.selection.greedy_search import greedy
from textcomp.selection.spatial import distance, mesh
from textcomp.selection.task import USUAL_BUDGET, Ranking, Task, at_random

__all__ = [
    "USUAL_BUDGET",
    "Curve",
    "Fold",
    "Point",
    "Ranking",
    "Task",
    "at_random",
    "distance",
    "fitting",
    "greedy",
    "mesh",
    "moore_lewis",
]
