"""How close each set is to each target, by perplexity or by any metric."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from textcomp import Coded, Corpus
from textcomp.statistics import ALL_FEATURES, Narrowing

from .set_distances import SetDistances
from .set_perplexities import SetPerplexities

PERPLEXITY = "perplexity"


@dataclass(frozen=True)
class Closeness:
    """Some targets and sets, to be measured by the given metrics."""

    metrics: Sequence[str]
    target: Corpus
    source: Corpus
    sets: Coded
    narrowing: Narrowing = ALL_FEATURES

    def __post_init__(self) -> None:
        for name in self.metrics:  # a misspelt name is refused before any work starts
            if name != PERPLEXITY:
                self.source.runtime.registry.metric(name)

    @cached_property
    def perplexities(self) -> SetPerplexities:
        return SetPerplexities(self.target, self.source, self.sets)

    def by(self, name: str) -> SetDistances | SetPerplexities:
        if name == PERPLEXITY:
            return self.perplexities
        metric = self.source.runtime.registry.metric(name)
        counts = self.narrowing.counts([self.target, self.source], metric.features)
        return SetDistances(counts, metric.measure, len(self.target), self.sets)
