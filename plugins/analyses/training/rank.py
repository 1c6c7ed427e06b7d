"""`rank`: which training set is closest to each target."""

from typing import Any

import numpy as np

import textcomp
from textcomp import Coded, Corpus, Result, Table
from textcomp.statistics import ALL_FEATURES, CHOOSING_METRIC, Metrics, Narrowing

from .bootstrap import CONFIDENCE, TIE
from .set_metrics import PERPLEXITY, Closeness
from .sets import SetOptions, target_names
from .texts import check_texts

BYTES_PER_ROW = 200
CLEAR = (1 + CONFIDENCE) / 2  # of resamples: two-sided, since either of two sets may lead


def rank(
    target: Corpus,
    source: Corpus,
    *,
    metrics: Metrics = (),
    sets: SetOptions,
    narrowing: Narrowing = ALL_FEATURES,
    seed: int = 0,
) -> Result:
    """Rank training sets by the target's perplexity under each, or by their distance to it.

    Resampling gives an interval, and shows whether the closest set is clearly
    so. Several targets are also ranked for as one, named "concatenated". To ask
    who wrote a text, use `classify`.

    Args:
        target: The texts that the model should predict.
        source: The candidate sets: folders, files, or a database's corpora or labels.
        metrics: The metrics (default: perplexity; word:profile with --top or --stop-words). The
            ATR report's are word, content, bigram and trigram.
        seed: The seed of the resampling.

    Example:
        textcomp rank examples/training/target.txt examples/training/pool
    """
    is_narrowed = narrowing != ALL_FEATURES
    metrics = list(dict.fromkeys(metrics)) or [CHOOSING_METRIC if is_narrowed else PERPLEXITY]
    if is_narrowed and metrics == [PERPLEXITY]:
        raise textcomp.UsageError("perplexity uses every word. Leave out --top and --stop-words.")
    if seed < 0:
        raise textcomp.UsageError("--seed must be 0 or more.")
    check_texts(target=target, source=source)
    groups, names = sets.of(source), target_names(target)
    size = BYTES_PER_ROW * len(names) * len(groups.values) * len(metrics)
    source.runtime.resources.check_fits(size, "the ranking", "Use `nearest --in`.")
    closeness, parts, verdicts = Closeness(metrics, target, source, groups, narrowing), [], []
    whom = "targets together" if len(target) > 1 else "target"
    for metric in metrics:
        measured = closeness.by(metric)
        parts.append(ranking := _ranking(measured.estimates(seed), measured.sizes))
        is_unlike = np.zeros(len(names), bool)
        for row in np.flatnonzero(ranking["closest"][:, 0] >= 0).tolist():
            is_unlike[row] = closeness.perplexities.is_unlike(row, ranking["set"][row, 0])
        ranking["closest"][is_unlike] = np.nan
        verdicts.append(_verdict(metric, groups, ranking, whom, is_unlike[0]))
    title = "Perplexity" if metrics == [PERPLEXITY] else "Distance"
    chart = textcomp.Bars(
        title, "ranking", ("target", "set"), "distance", "set", facet="metric", terminal=False
    )
    table = _table(parts, names, groups, metrics)
    return Result({"ranking": table}, " ".join(verdicts), charts=[chart])


def _ranking(estimates: np.ndarray, sizes: np.ndarray) -> dict[str, np.ndarray]:
    """Columns as targets × sets, each target's sets in order of distance."""
    order = np.argsort(estimates[0], axis=1, kind="stable")
    distance, low, high, wins = np.take_along_axis(estimates, order[None], axis=2)
    places = np.arange(1, order.shape[1] + 1)
    is_further = np.diff(distance, prepend=-1) > TIE * np.maximum(distance, 1)
    ranks = np.maximum.accumulate(np.where(is_further, places, 0), axis=1)
    # A lead cannot be judged if a set near the top was not resampled.
    wins[np.isnan(wins[:, :2]).any(axis=1)] = np.nan
    return {
        "set": order,
        "distance": distance,
        "rank": np.where(np.isnan(distance), None, ranks),  # type: ignore[call-overload]
        "low": low,
        "high": high,
        "closest": wins,
        "texts": sizes[order],
    }


def _table(
    parts: list[dict[str, np.ndarray]], targets: list[str], sets: Coded, metrics: list[str]
) -> Table:
    """The first target's rows, for every metric, come first."""
    columns: dict[str, Any] = {
        name: np.stack([part[name] for part in parts], axis=1).ravel() for name in parts[0]
    }
    target, metric, _ = np.indices((len(targets), len(metrics), len(sets.values))).reshape(3, -1)
    columns |= {"set": Coded(sets.values, columns["set"]), "rank": columns["rank"].tolist()}
    return Table(
        {"target": Coded(targets, target), **columns, "metric": Coded(metrics, metric)},
        caption=f"low, high: the {CONFIDENCE:.0%} interval. closest: how often the set is the "
        "closest under resampling; empty for a target that is unlike even that set.",
        percent=["closest"],
    )


def _verdict(
    metric: str, sets: Coded, ranking: dict[str, np.ndarray], whom: str, is_unlike: bool
) -> str:
    names = [sets.values[code] for code in ranking["set"][0, :2]]
    distance, wins = ranking["distance"][0], ranking["closest"][0, 0]
    if np.isnan(distance[0]):
        return f"By {metric}, no set has a distance to the target."
    if len(names) == 1:
        return f"By {metric}, the only set, {names[0]}, is at {distance[0]:.4g}."
    if is_unlike:
        return (
            f"By {metric}, {names[0]} is the closest, but it is unlike the {whom}: it predicts "
            "its own text far better."
        )
    said = f"By {metric}, {names[0]} is the closest to the {whom}"
    if wins >= CLEAR:
        return f"{said}, clearly ahead of {names[1]}."
    if np.isnan(wins):
        needs = "give more target sentences" if metric == PERPLEXITY else "give --window"
        return f"{said}, then {names[1]}; to see if that is clear, {needs}."
    return f"{said}, but not clearly: it leads in {wins:.0%} of resamples, and {names[1]} is next."


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("rank", rank))
