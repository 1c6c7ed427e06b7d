"""`accuracy`: whether training sets that are closer to a target recognise it better."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np

import textcomp
from textcomp import Coded, Corpus, Option, Result, Scatter, Table
from textcomp.charts import Chart
from textcomp.errors import some
from textcomp.statistics import Metrics

from .correlations import Contests, Trials, contests, correlations
from .rate_table import RateTable
from .set_metrics import PERPLEXITY, Closeness
from .sets import CONCATENATED, SetOptions, target_names
from .texts import check_texts, counted


@dataclass(frozen=True)
class Reading:
    """How the table of results is read.

    Args:
        targets: Use only these targets.
        metrics: The columns of distances to use (default: those named like a metric), or with
            texts the metrics to compute (default: perplexity).
        errors: The rates are error rates, so lower is better. A column named wer says so too.
    """

    targets: Annotated[Sequence[str], Option(metavar="NAME")] = ()
    metrics: Metrics = ()
    errors: bool = False


def accuracy(
    results: Path,
    session: textcomp.Session,
    *,
    reading: Reading,
    target_texts: Corpus | None = None,
    set_texts: Corpus | None = None,
    sets: SetOptions,
) -> Result:
    """Relate measured recognition rates to the distances between targets and training sets.

    It counts how often the closest set gives the best rate, and correlates rate
    with distance within each set and in pairs of sets for the same target.

    Args:
        results: A table with the columns target, set and rate, and one for each distance, or
            the table that `wer` writes.
        target_texts: The targets' texts, to compute the distances from.
        set_texts: The sets' texts, as for `rank`.

    Example:
        textcomp accuracy examples/training/rates.csv --plot rates.png
    """
    if (target_texts is None) != (set_texts is None):
        raise textcomp.UsageError("distances need both --target-texts and --set-texts.")
    read, notes = RateTable(results, session.reading.encoding), list[str]()
    rows, errors = read.rows_of(reading.targets), reading.errors or read.are_errors
    if target_texts is None or set_texts is None:
        distances = read.given_distances(reading.metrics, session.runtime, notes)
    else:
        check_texts(target=target_texts, text_of_the_sets=set_texts)
        names, groups = reading.metrics or [PERPLEXITY], sets.of(set_texts)
        targets = read.places("target", target_names(target_texts), rows)
        cells = targets, read.places("set", groups.values, rows)
        closeness = Closeness(names, target_texts, set_texts, groups)
        distances = {name: closeness.by(name).values()[cells] for name in names}
    trials = {
        metric: Trials(read.targets, read.sets, np.c_[values, read.rates]).only(rows)
        for metric, values in distances.items()
    }
    for metric, own in trials.items():
        if missing := len(rows) - len(own.values):
            notes.append(
                f"Left out {counted(missing, 'row')} with no rate or no {metric} distance."
            )
    codes, uses = np.unique(read.targets.codes[rows], return_counts=True)
    if uses.max() > 1 and (alone := Coded(read.targets.values, codes[uses == 1]).tolist()):
        notes.append(f"Only one set, so in no comparison: {some(alone)}.")
    tables = {
        "relations": _relations(trials, errors),
        "wins": _wins(trials, errors),
        "points": _points(trials),
    }
    best = max(tables["wins"], key=lambda row: row["share"] or 0)["metric"]
    # Metrics differ too much in scale to share axes.
    tables["plotted"] = _points({best: trials[best]})
    title, is_paired = f"Rate against {best} distance", bool(uses.max() > 1)
    axes = "distance", "rate", "target", "set"
    relative = "relative_distance", "relative_rate", *axes[2:]
    charts: list[Chart] = [Scatter(title, "plotted", *axes, terminal=not is_paired)]
    charts += [Scatter(f"{title}, less each target's means", "plotted", *relative)] * is_paired
    return Result(tables, _headline(tables, errors), notes, charts * bool(len(tables["plotted"])))


def _relations(trials: dict[str, Trials], errors: bool) -> Table:
    rows = [(metric, *row) for metric, own in trials.items() for row in correlations(own)]
    rows.sort(key=lambda row: row[1] != "paired")
    preview = len(trials) if len(rows) > 30 else None
    caption = (
        f"A {'positive' if errors else 'negative'} r means that closer is better. paired takes "
        "out how hard each target is and how good each set is overall."
    )
    return Table.from_rows(
        ["metric", "view", "n", "r", "p"], rows, caption=caption, preview=preview
    )


def _wins(trials: dict[str, Trials], errors: bool) -> Table:
    rows = []
    for metric, own in trials.items():
        is_single = np.array([name != CONCATENATED for name in own.targets.values])
        single = contests(own.only(np.flatnonzero(is_single[own.targets.codes])), errors=errors)[:2]
        rows.append((metric, *contests(own, errors=errors), *single))
    names = ["metric", *Contests._fields, "single_targets", "single_wins"]
    if all(row[1] == row[-2] for row in rows):
        names = names[:-2]
    caption = (
        "wins: the targets whose closest set alone has the best rate. loss: how far its rate "
        "is from the best, on average."
    )
    return Table.from_rows(names, rows, caption=caption, percent=["share"])


def _points(trials: dict[str, Trials]) -> Table:
    rows = []
    for metric, own in trials.items():
        names = zip(own.targets.tolist(), own.sets.tolist(), strict=True)
        numbers = np.c_[own.values, own.differences()]
        rows += [(metric, *pair, *row) for pair, row in zip(names, numbers, strict=True)]
    columns = ["target", "set", "distance", "rate", "relative_distance", "relative_rate"]
    return Table.from_rows(["metric", *columns], rows, preview=0)


def _headline(tables: dict[str, Table], errors: bool) -> str:
    wins: list[dict[str, Any]] = [row for row in tables["wins"] if row["targets"]]
    if not wins:
        return "No target has rates for two sets, so only the correlations within sets are given."
    best = max(wins, key=lambda row: row["share"])
    tallies = [name for name in best if name.endswith(("wins", "targets"))]
    equal = [row["metric"] for row in wins if all(row[name] == best[name] for name in tallies)]
    extreme = "lowest error" if errors else "highest"
    said = (
        f"By {some(equal)}, the closest set has the {extreme} "
        f"rate for {best['wins']:,} of {counted(best['targets'], 'target')}"
    )
    if "single_wins" in best:
        said += f" ({best['single_wins']:,} of the {best['single_targets']:,} single ones)"
    return said + (". No other metric does better." if len(equal) < len(wins) else ".")


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("accuracy", accuracy))
