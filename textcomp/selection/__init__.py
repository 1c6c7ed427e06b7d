"""Chooses the text of a pool that suits a target, from files or a database of any size."""

from textcomp.selection.cross_entropy import CrossEntropyDifference
from textcomp.selection.folds import STEADY_TOKENS, Split, cross_validation
from textcomp.selection.greedy_search import greedy
from textcomp.selection.ranking import Plan
from textcomp.selection.relevance import Likeness
from textcomp.selection.sentences import Origin, Units, joined_words
from textcomp.selection.spatial import distance, mesh
from textcomp.selection.streaming import Selection, open_pool, stream
from textcomp.selection.task import Ranking, Selector, Task
from textcomp.selection.unit_space import UnitSpace

__all__ = [
    "STEADY_TOKENS",
    "CrossEntropyDifference",
    "Likeness",
    "Origin",
    "Plan",
    "Ranking",
    "Selection",
    "Selector",
    "Split",
    "Task",
    "UnitSpace",
    "Units",
    "cross_validation",
    "distance",
    "greedy",
    "joined_words",
    "mesh",
    "open_pool",
    "stream",
]
