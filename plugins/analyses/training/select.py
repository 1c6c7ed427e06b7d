"""`select`: the sentences or documents of a pool to train on."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

import textcomp
from textcomp import Coded, Corpus, Option, Result, Table, TextcompError
from textcomp.kernels import in_threads
from textcomp.language_models import among, fingerprints
from textcomp.selection import (
    USUAL_BUDGET,
    Curve,
    Point,
    Ranking,
    Task,
    at_random,
    distance,
    fitting,
    greedy,
    mesh,
    moore_lewis,
)
from textcomp.statistics import ALL_FEATURES, CHOOSING_METRIC, Narrowing

from .pool import Pool, Search
from .rehearsal import by_chance, rehearse
from .sets import NATURAL_SETS
from .texts import check_texts, counted, strings

BATCH_ROWS = 50_000


class Method(NamedTuple):
    rank: Callable[[Task], Ranking]
    score: str
    has_metric: bool = False


METHODS = {
    "greedy": Method(greedy, "expected fall in the target's cross-entropy, in millibits per token"),
    "moore-lewis": Method(moore_lewis, "cross-entropy difference in bits per token"),
    "distance": Method(distance, "distance to the target", has_metric=True),
    "mesh": Method(mesh, "distance to the target", has_metric=True),
    "random": Method(at_random, "a random number"),
}


def select(
    target: Corpus,
    pool: Corpus,
    *,
    tokens: int | None = None,
    method: Literal["greedy", "moore-lewis", "distance", "mesh", "random"] | None = None,
    unit: Literal["sentence", "document"] = "sentence",
    held_out: Corpus | None = None,
    metric: Annotated[str | None, Option(short="-m", metavar="METRIC")] = None,
    narrowing: Narrowing = ALL_FEATURES,
    seed: int = 0,
) -> Result:
    """Choose the text of a pool that trains the best language model for a target.

    Without --tokens, the amount is the one with the lowest perplexity on
    held-out target text. Repeats in the pool are taken once. --output FILE.txt
    writes the chosen text as it was, a sentence a line.

    Args:
        target: A sample of what the model should predict.
        pool: The text to choose from.
        tokens: Choose at most this many words.
        method: How to choose (default: greedy, which needs the least text; distance if a
            metric is given).
        unit: Choose single sentences or whole documents.
        held_out: Target text for the perplexity curve (default: a fifth of TARGET).
        metric: The metric of the methods distance and mesh (default: word:profile).
        seed: The seed of the held-out split and of random samples.

    Example:
        textcomp select examples/training/target.txt examples/training/pool -o chosen.txt
    """
    has_metric = metric is not None or narrowing != ALL_FEATURES
    name = method or ("distance" if has_metric else "greedy")
    _check_options(name, has_metric, tokens, seed)
    known = pool.runtime.registry.metric(metric or CHOOSING_METRIC)
    check_texts(target=target, pool=pool, held_out_text=held_out)
    source = Pool(
        pool, target, held_out, Search(unit == "document", tokens, seed, known, narrowing)
    )
    _check_pool(source, unit)
    chosen, curve = _choose(source, METHODS[name])
    summary = _summary(source, chosen, curve)
    summary["method"] = f"{name} ({known.name})" if METHODS[name].has_metric else name
    tables = {
        "selection": _selection(source, chosen, METHODS[name].score),
        "sources": _sources(source, chosen),
        "summary": Table({key: [value] for key, value in summary.items()}, preview=0),
        "curve": Table.from_rows(Point._fields, curve.points if curve else [], preview=0),
    }
    chart = textcomp.Lines(
        "Held-out perplexity", "curve", "tokens", "perplexity", log_x=True, mark=summary["tokens"]
    )
    headline = _headline(summary, counted(len(chosen.units), unit), curve, searched=tokens is None)
    return Result(tables, headline, charts=[chart] if len(tables["curve"]) > 1 else [])


def _check_options(method: str, has_metric: bool, tokens: int | None, seed: int) -> None:
    if has_metric and not METHODS[method].has_metric:
        raise textcomp.UsageError(f"{method} uses no metric. Use --method distance or mesh.")
    if (tokens is not None and tokens < 1) or seed < 0:
        raise textcomp.UsageError("--tokens must be 1 or more, and --seed 0 or more.")


def _check_pool(source: Pool, unit: str) -> None:
    notes, budget = source.corpus.runtime.notes, source.search.budget
    lengths = source.lengths[source.distinct]
    if budget and budget < lengths.min():
        raise TextcompError(
            f"the pool's shortest {unit} has {lengths.min():,} tokens, more than the budget. "
            "Raise --tokens."
        )
    if budget and budget > lengths.sum():
        notes.add(
            f"The budget of {budget:,} tokens is larger than the pool, which has "
            f"{lengths.sum():,} without repeats. All of it is chosen, the best first."
        )
    if repeats := len(source.lengths) - len(lengths):
        notes.add(f"Left out {counted(repeats, 'duplicate ' + unit)} of the pool.")
    if shared := int(among(fingerprints(source.target), source.prints).sum()):
        notes.add(
            f"The pool also has {shared:,} of the target's {len(source.target):,} sentences. They "
            "can be chosen, so test the model on other text. The curve does not gain from them."
        )


def _choose(source: Pool, method: Method) -> tuple[Ranking, Curve | None]:
    """The rehearsal sets the amount if the budget does not; the choice uses all of the target."""
    task, budget = source.task(np.arange(len(source.target))), source.search.budget
    if budget and source.held_out is None:
        jobs: list[Callable[[], Any]] = [
            partial(rehearse, source, method.rank),
            partial(method.rank, task),
        ]
        run = map if method.has_metric else in_threads  # metrics share one connection
        curve, ranking = run(operator.call, jobs)
        return _within(source, ranking, budget), curve
    if not (curve := rehearse(source, method.rank)):
        raise TextcompError(
            "a target of one sentence leaves none to hold out, so the amount cannot be found. "
            "Give more target text, or --tokens."
        )
    cut, ranking = budget or curve.lowest.tokens, curve.folds[0].ranking
    if source.held_out is None:
        ranking = method.rank(replace(task, budget=cut) if cut < USUAL_BUDGET else task)
    return _within(source, ranking, cut), curve


def _within(source: Pool, ranking: Ranking, tokens: int) -> Ranking:
    count = fitting(np.cumsum(source.lengths[ranking.units]), tokens)
    return Ranking(ranking.units[:count], ranking.scores[:count])


def _selection(source: Pool, chosen: Ranking, score: str) -> Table:
    """A row for each sentence; those of one document share its rank and score."""
    places, found = source.places(chosen.units), source.found
    written = source.corpus.texts_at(found.document[places], found.sentence[places])
    rank = np.repeat(np.arange(len(chosen.units)), np.diff(source.units)[chosen.units])
    names = source.corpus.names

    def batches() -> Iterator[dict[str, Any]]:
        for start in range(0, len(places), BATCH_ROWS):
            rows, ranks = places[start : start + BATCH_ROWS], rank[start : start + BATCH_ROWS]
            yield {
                "rank": ranks + 1,
                "document": Coded(names, found.document[rows]),
                "sentence": found.sentence[rows],
                "score": chosen.scores[ranks],
                "text": strings(written, np.arange(start, start + len(rows))),
            }

    columns = ["rank", "document", "sentence", "score", "text"]
    return Table.streamed(columns, len(places), batches, caption=f"score: {score}.", preview=8)


def _sources(source: Pool, chosen: Ranking) -> Table:
    corpus, places = source.corpus, source.places(chosen.units)
    groups = NATURAL_SETS.of(corpus)
    lengths = np.diff(source.found.words.offsets)[places]
    taken = np.bincount(groups.codes[source.found.document[places]], lengths, len(groups.values))
    order = np.argsort(-taken, kind="stable")[: np.count_nonzero(taken)]
    columns = {
        "source": Coded(groups.values, order),
        "tokens": taken[order].astype(int),
        "share": taken[order] / taken.sum(),
        "kept": taken[order] / np.bincount(groups.codes, corpus.sizes)[order],
    }
    caption = "Where the chosen text comes from. kept: how much of that source was chosen."
    preview = 6 if len(groups.values) > 1 else 0
    return Table(columns, caption=caption, percent=["share", "kept"], preview=preview)


def _summary(source: Pool, chosen: Ranking, curve: Curve | None) -> dict[str, Any]:
    cut = curve and (curve.points[-1] if source.search.budget else curve.lowest)
    return {
        "sentences": int(np.diff(source.units)[chosen.units].sum()),
        "tokens": int(source.lengths[chosen.units].sum()),
        "pool_tokens": len(source.text.values),
        "perplexity": cut.perplexity if cut else None,
        "random_perplexity": by_chance(curve, cut.tokens) if curve and cut else None,
    }


def _headline(summary: dict[str, Any], amount: str, curve: Curve | None, *, searched: bool) -> str:
    tokens, how = summary["tokens"], summary["method"]
    percent = 100 * tokens / summary["pool_tokens"]
    said = f"Chose {amount} with {tokens:,} tokens, {percent:.3g}% of the pool, by {how}."
    if not curve:
        return said
    value = summary["perplexity"]
    said += (
        f" Held-out perplexity is {'lowest there: ' * searched}{value:,.1f}, against "
        f"{summary['random_perplexity']:,.1f} for as much random text"
    )
    last, lowest = curve.points[-1], curve.lowest
    if searched and last != lowest and last.tokens == curve.whole:
        return f"{said} and {last.perplexity:,.1f} for the whole pool."
    if lowest.perplexity < 0.98 * value:
        return (
            f"{said}. Less would do better: {lowest.perplexity:,.1f} with {lowest.tokens:,} tokens."
        )
    return said + "."


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("select", select))
