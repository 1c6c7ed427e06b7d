"""Rules with probabilities, and how counts become probabilities."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from textcomp.ragged import Coded


class Word(NamedTuple):
    """A terminal. Categories are plain strings."""

    text: str

    def __str__(self) -> str:
        if "'" in self.text and '"' not in self.text:
            return f'"{self.text}"'
        return "'" + self.text.replace("'", "''") + "'"


class Rule(NamedTuple):
    parent: str
    children: tuple[str | Word, ...]

    def __str__(self) -> str:
        return f"{self.parent} -> {' '.join(map(str, self.children))}"


@dataclass(frozen=True)
class Grammar:
    """A start category and rules, each with its probability given its parent."""

    start: str
    rules: list[Rule]
    probabilities: np.ndarray

    @classmethod
    def of(cls, start: str, weights: dict[Rule, float]) -> "Grammar":
        """A grammar whose probabilities are in proportion to the weights."""
        unweighted = cls(start, list(weights), np.zeros(len(weights)))
        return unweighted.refitted(np.array(list(weights.values()), float))

    @cached_property
    def parents(self) -> Coded:
        return Coded.of(rule.parent for rule in self.rules)

    def refitted(self, counts: np.ndarray) -> "Grammar":
        """Relative frequencies. A category that was never used keeps its probabilities."""
        totals = np.bincount(self.parents.codes, counts)[self.parents.codes]
        shares = np.divide(counts, totals, out=self.probabilities.copy(), where=totals > 0)
        return replace(self, probabilities=shares)
