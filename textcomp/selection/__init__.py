"""Chooses the text of a pool that suits a target, from files or a database of any size."""

from textcomp.selection.task import Ranking, Selector, Task
from textcomp.selection.units import Units

__all__ = ["Ranking", "Selector", "Task", "Units"]
