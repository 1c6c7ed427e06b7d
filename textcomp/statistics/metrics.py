"""What the comparing commands share: metric options, and texts placed under a metric."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Annotated

import numpy as np

from textcomp.errors import TextcompError, UsageError, some
from textcomp.extend.features import Features
from textcomp.kernels.counts import Counts
from textcomp.kernels.space import PairDistances, Space
from textcomp.options import Option, after_metrics
from textcomp.runtime import Runtime
from textcomp.store.corpus import Corpus, joint_counts

CHOOSING_METRIC = "word:profile"
"""The default metric of commands that choose among texts."""
SIX_METRICS = ("word", "content", "bigram", "trigram", "pos-bigram", "pos-trigram")
NEIGHBOURS_HELD = 4_000_000

OneMetric = Annotated[str, Option(flag="--metric", short="-m", metavar="METRIC")]
"""The type of a parameter that becomes the option -m, for one metric."""
Metrics = Annotated[Sequence[str], Option("--metric", "-m", "METRIC", ends=after_metrics)]
"""The type of a parameter that becomes the option -m, for several metrics."""


@dataclass(frozen=True)
class Narrowing:
    """Which features count.

    Args:
        top: Use only the N most frequent features (default: all, or 500 for the Delta measures).
        stop_words: Leave out the n-grams that hold a word from this file, or from a
            language's list, such as english.
    """

    top: int | None = None
    stop_words: Path | None = None

    def counts(self, corpora: Sequence[Corpus], features: Features) -> Counts:
        """The rows of each corpus in turn. Texts without features are named in the notes."""
        counts = joint_counts(corpora, features, top=self.top, stop_words=self.stop_words)
        if counts.filled < counts.shape[0]:
            _name_undefined(corpora, features.name, counts.totals == 0)
        return counts

    def of_metric(self, corpora: Sequence[Corpus], metric: str) -> Counts:
        """The counts of a metric's features, as many as its measure takes."""
        runtime = corpora[0].runtime
        known = runtime.registry.metric(metric)
        counts = self.counts(corpora, known.features)
        if (narrowed := known.measure.narrowed(counts)).shape != counts.shape:
            most = f"{narrowed.shape[1]:,} most frequent features"
            runtime.notes.add(f"{metric} uses the {most}; --top changes that.")
        return narrowed

    def title(self, metric: str) -> str:
        """A metric with these options, for a headline or a chart."""
        options = [f"top {self.top:,}"] if self.top else []
        if self.stop_words:
            named = isinstance(self.stop_words, Path)
            options.append(f"without {self.stop_words.name if named else 'stop words'}")
        return f"{metric} ({', '.join(options)})" if options else metric


ALL_FEATURES = Narrowing()
"""The default `Narrowing`, with neither --top nor --stop-words."""


def pair_distances(
    source: Corpus, metrics: Sequence[str], narrowing: Narrowing
) -> Iterator[PairDistances]:
    """All pairs' distances under each metric in turn. Names are checked before any work starts."""
    known = [(name, source.runtime.registry.metric(name)) for name in metrics]
    for _, sharing in groupby(known, lambda each: (each[1].features, each[1].measure.top)):
        counts = None
        for name, metric in sharing:
            is_whole = narrowing.top is None
            if is_whole and (ranged := source.pair_distances(metric, narrowing.stop_words)):
                if not ranged.defined.all():
                    _name_undefined([source], metric.features.name, ~ranged.defined)
                yield ranged
            else:
                counts = counts or narrowing.of_metric([source], name).without_spellings()
                yield Space(counts, metric.measure)


def space_of(source: Corpus, metric: str, narrowing: Narrowing) -> Space:
    """The texts under one metric, with the spellings of its n-grams."""
    known = source.runtime.registry.metric(metric)
    return Space(narrowing.of_metric([source], metric), known.measure)


def nearest_elsewhere(space: Space, rows: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each row's nearest text in another group than its own, or -1."""
    own, nearest = np.bincount(groups)[groups[rows]], np.full(len(rows), -1)
    depths = 2 ** np.ceil(np.log2(own)).astype(int)  # enough neighbours to get out of the group
    for depth in np.unique(depths).tolist():
        places = np.flatnonzero(depths == depth)
        for part in np.array_split(places, len(places) * depth // NEIGHBOURS_HELD + 1):
            found, _ = space.nearest(depth, rows[part])
            found[groups[found] == groups[rows[part], None]] = -1
            nearest[part] = found[np.arange(len(found)), np.argmax(found >= 0, axis=1)]
    return nearest


def need_texts(count: int, least: int, purpose: str) -> None:
    """Refuse fewer texts than a method needs."""
    if count < least:
        raise TextcompError(
            f"{purpose} needs at least {least} texts that have words to count, and there "
            f"{'is' if count == 1 else 'are'} {count}. Give more texts, or cut a long one with "
            "--window."
        )


def check_seed(seed: int) -> None:
    """Refuse a seed that numpy cannot take."""
    if seed < 0:
        raise UsageError("--seed cannot be negative.")


def check_matrix(runtime: Runtime, texts: int, copies: float = 1) -> None:
    """Refuse square matrices that cannot fit in memory."""
    runtime.resources.check_fits(
        8 * copies * texts**2,
        f"the matrix of {texts:,} texts",
        "Narrow them with --where, or use `nearest`, which needs no matrix.",
    )


def _name_undefined(corpora: Sequence[Corpus], features: str, is_undefined: np.ndarray) -> None:
    names = np.array([name for corpus in corpora for name in corpus.names], object)
    is_empty = np.concatenate([corpus.sizes for corpus in corpora]) == 0
    notes = corpora[0].runtime.notes
    if is_empty.any():
        notes.add(f"No words, so no distances: {some(names[is_empty])}.")
    if (others := is_undefined & ~is_empty).any():
        notes.add(f"Nothing to count for '{features}', so no distances: {some(names[others])}.")
