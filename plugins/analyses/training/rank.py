"""`rank`: which training set is closest to each target."""

from typing import Any

import numpy as np

import textcomp
from textcomp import Coded, Corpus, Result, Table
from textcomp.statistics import ALL_FEATURES, CHOOSING_METRIC, Metrics, Narrowing

from .sets import BLOCK_CELLS, NATURAL_SETS, Block, SetOptions, distances_to_sets, target_names
from .texts import check_texts

RESAMPLES = 1_000
CONFIDENCE = 0.95
NORMAL_FROM = 500  # texts; the resampled mean of so many is normal, and is drawn as such


def rank(
    target: Corpus,
    source: Corpus,
    *,
    metrics: Metrics = (CHOOSING_METRIC,),
    sets: SetOptions = NATURAL_SETS,
    narrowing: Narrowing = ALL_FEATURES,
    seed: int = 0,
) -> Result:
    """Rank training sets by their distance to some target texts.

    A set's distance is the mean over its texts. Resampling those texts gives an
    interval, and shows whether the closest set is clearly so. Several targets
    are also ranked for as one, named "concatenated".

    Args:
        target: The texts that the model should predict.
        source: The candidate sets: folders, files, or a database's corpora or labels.
        metrics: The metrics; the report's are word, content, bigram and trigram.
        seed: The seed of the resampling.

    Example:
        textcomp rank examples/training/target.txt examples/training/pool
    """
    known = [source.runtime.registry.metric(name) for name in dict.fromkeys(metrics)]
    if seed < 0:
        raise textcomp.UsageError("--seed must be 0 or more.")
    check_texts(target=target, source=source)
    groups, names = sets.of(source), target_names(target)
    cells = len(names) * len(groups.values) * len(known)
    source.runtime.resources.check_fits(200 * cells, "the ranking", "Use `nearest --in`.")
    parts, verdicts = [], []
    for metric in known:
        counts = narrowing.counts([target, source], metric.features)
        sizes = np.bincount(groups.codes, counts.totals[len(target) :] > 0).astype(int)
        rows = BLOCK_CELLS // (RESAMPLES * max(1, int((sizes > 1).sum())))
        blocks = distances_to_sets(counts, metric.measure, len(target), groups, rows)
        found = np.concatenate([_estimates(block, seed) for block in blocks], axis=1)
        parts.append(_ranking(found, sizes))
        verdicts.append(_verdict(metric.name, groups, parts[-1], several=len(target) > 1))
    table = _table(parts, names, groups, [metric.name for metric in known])
    chart = textcomp.Bars(
        "Distance", "ranking", ("target", "set"), "distance", "set", terminal=False
    )
    return Result({"ranking": table}, " ".join(verdicts), charts=[chart])


def _estimates(block: Block, seed: int) -> np.ndarray:
    """Mean, low, high and the share of resamples won, each as targets × sets."""
    mean, resampled = block.means(), np.diff(block.offsets) > 1
    low, high, wins = np.full((3, *mean.shape), np.nan)
    if resampled.any():
        random, edges = np.random.default_rng(seed), block.offsets
        draws = np.stack(
            [
                _draws(block.distances[:, edges[n] : edges[n + 1]], mean[:, [n]], random)
                for n in np.flatnonzero(resampled)
            ],
            axis=1,
        )
        tails = [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]
        low[:, resampled], high[:, resampled] = np.quantile(draws, tails, axis=2)
        fixed = np.fmin.reduce(mean[:, ~resampled], axis=1, initial=np.inf)
        least = np.fmin(np.fmin.reduce(draws, axis=1), fixed[:, None])
        is_least = draws <= least[:, None] + 1e-12
        shared = np.maximum(is_least.sum(axis=1, keepdims=True), 1)
        wins[:, resampled] = (is_least / shared).mean(axis=2)
    return np.stack([mean, np.maximum(low, 0), high, np.where(np.isnan(low), np.nan, wins)])


def _draws(distances: np.ndarray, mean: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """One set's resampled means, as targets × resamples."""
    texts, deviations = distances.shape[1], np.nan_to_num(distances - mean)
    if texts < NORMAL_FROM:
        shifts = deviations @ random.multinomial(texts, [1 / texts] * texts, RESAMPLES).T / texts
    else:
        shifts = np.outer(deviations.std(axis=1), random.normal(0, texts**-0.5, RESAMPLES))
    # A few texts understate their own spread; this widens it as Student's t does.
    return mean + shifts * np.sqrt(texts / random.chisquare(texts - 1, RESAMPLES))


def _ranking(found: np.ndarray, sizes: np.ndarray) -> dict[str, np.ndarray]:
    """Columns as targets × sets, each target's sets in order of distance."""
    order = np.argsort(found[0], axis=1, kind="stable")
    distance, low, high, wins = np.take_along_axis(found, order[None], axis=2)
    places = np.arange(1, order.shape[1] + 1)
    ranks = np.maximum.accumulate(
        np.where(np.diff(distance, prepend=-1) > 1e-12, places, 0), axis=1
    )
    wins[np.isnan(wins[:, :2]).any(axis=1)] = np.nan  # a single text near the top cannot be judged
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
        "closest when each set's texts are resampled.",
        percent=["closest"],
    )


def _verdict(metric: str, sets: Coded, ranking: dict[str, np.ndarray], *, several: bool) -> str:
    names = [sets.values[code] for code in ranking["set"][0, :2]]
    distance, wins = ranking["distance"][0], ranking["closest"][0, 0]
    if np.isnan(distance[0]):
        return f"By {metric}, no set has a distance to the target."
    if len(names) == 1:
        return f"By {metric}, the only set, {names[0]}, is at {distance[0]:.4g}."
    whom = "targets together" if several else "target"
    said = f"By {metric}, {names[0]} is the closest to the {whom}"
    if wins >= CONFIDENCE:
        return f"{said}, clearly ahead of {names[1]}."
    if np.isnan(wins):
        return f"{said}, then {names[1]}; to see if that is clear, cut them up with --window."
    return f"{said}, but not clearly: it leads in {wins:.0%} of resamples, and {names[1]} is next."


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("rank", rank))
