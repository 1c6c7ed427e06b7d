"""`trend`."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np

import textcomp
from textcomp import Corpus, Counts, Option, Result, Table
from textcomp.errors import some
from textcomp.statistics import (
    ALL_FEATURES,
    SIGNIFICANT,
    Break,
    Covariate,
    Narrowing,
    breaks,
    check_seed,
    covariate,
    keywords,
    known_covariates,
    need_texts,
    slopes,
    whole_texts,
)
from textcomp.tables import Columns

LEAST_TEXTS = 4
NAMED = 4  # n-grams in each direction, in words and in the chart
PERIODS = 24  # points on a curve


def trend(
    source: Corpus,
    *,
    by: Annotated[str | None, Option(metavar="COLUMN")] = None,
    features: Annotated[str, Option(metavar="FEATURES")] = "word",
    seed: int = 0,
    narrowing: Narrowing = ALL_FEATURES,
) -> Result:
    """Change over time: the words that rise and fall along a year, date or number.

    Each text is one observation, so one text that repeats a word makes no trend. The table
    `breaks` has the turning points.

    Args:
        source: A database, or files and folders.
        by: A metadata column of numbers or dates. `year`, `date` and `name` also find them in
            the texts' names (default: a year or date, wherever it is).
        features: What to count, such as lemma or bigram.
        seed: The seed of the permutations that test the turning points.

    Example:
        textcomp trend examples/letters --by year
    """
    check_seed(seed)
    texts, kind = whole_texts(source), source.runtime.registry.features(features)
    known = [] if by else known_covariates(source, texts)
    along = known[0] if known else covariate(source, texts, by or "year")
    counts = texts.pooled(narrowing.counts([source], kind))
    values = np.where(counts.totals > 0, along.values, np.nan)
    if missing := np.array(texts.names, object)[np.isnan(along.values)].tolist():
        source.runtime.notes.add(f"No {along.name}, so left out: {some(missing)}.")
    need_texts(int(np.sum(~np.isnan(values))), LEAST_TEXTS, f"a trend by {along.name}")
    first, last = np.nanmin(values), np.nanmax(values)
    if first == last:
        raise textcomp.TextcompError(
            f"every text has the {along.name} {along.written(first)}. Give --by another column."
        )
    found = slopes(counts, values)
    ngrams = np.array(counts.spell(found.columns), object)
    order = np.lexsort((ngrams, -abs(found.t).astype(np.float32)))
    columns = found.columns[order]
    early, late = (
        _mean_rates(counts, is_in)[columns]
        for is_in in (
            values <= np.nanquantile(values, 1 / 3),
            values >= np.nanquantile(values, 2 / 3),
        )
    )
    trends: Columns = {
        "ngram": ngrams[order],
        "change": found.change[order],
        "early": early,
        "late": late,
        "texts": found.texts[order],
        "p": found.p[order],
        "q": found.q[order],
    }
    caption = (
        "change: the fitted rise in an n-gram's rate, from the first text to the last. early, "
        "late: its rate in the first and last third. q: the false discovery rate."
    )
    cuts = breaks(counts, values, seed)
    table = Table(trends, caption=caption, percent=["change", "early", "late"], preview=15)
    turns = Table.from_rows(
        ["at", "before", "r2", "p", "rising", "falling"],
        _described(cuts, counts, along, values),
        caption="The turning points, strongest first. at: the first value after each. r2: the "
        "share of the variation that it explains.",
        percent=["r2"],
    )
    result = Result({"trends": table, "breaks": turns})
    sides = [np.flatnonzero(sign * table["change"] > 0) for sign in (1, -1)]
    span = f"By {along.name}, from {along.written(first)} to {along.written(last)}"
    result.headline = _headline(span, table, sides)
    if cuts:
        result.headline += f"\nThe sharpest turn comes at {along.written(cuts[0].at)}."
    is_found = table["q"] <= SIGNIFICANT
    clearest = [side[is_found[side]][:NAMED] if is_found.any() else side[:1] for side in sides]
    if len(drawn := np.concatenate(clearest)):
        result.tables["curves"] = _curves(counts, values, columns[drawn])
        chart = textcomp.Lines(
            f"The clearest trends by {along.name}, counting {narrowing.title(features)}",
            *("curves", "at", "relative", "ngram"),
            mark=[cut.at for cut in cuts],
            x_title="year" if along.is_date else along.name,
            y_title="rate, as a multiple of its mean",
        )
        result.charts.append(chart)
    return result


def _headline(span: str, trends: Table, sides: list[np.ndarray]) -> str:
    rising, falling = (trends["ngram"][side[trends["q"][side] <= SIGNIFICANT]] for side in sides)
    if not len(rising) + len(falling):
        return f"{span}, none of {len(trends):,} n-grams rises or falls beyond chance."
    lines = [
        f"{span}, {len(rising):,} of {len(trends):,} n-grams rise and {len(falling):,} fall "
        f"(q ≤ {SIGNIFICANT})."
    ]
    for title, ngrams in (("Rising", rising), ("Falling", falling)):
        lines += [f"{title}: {', '.join(ngrams[: 2 * NAMED])}."] if len(ngrams) else []
    return "\n".join(lines)


def _mean_rates(counts: Counts, is_in: np.ndarray) -> np.ndarray:
    return counts.per_column(counts.shares * is_in[counts.rows]) / is_in.sum()


def _described(
    cuts: list[Break], counts: Counts, along: Covariate, values: np.ndarray
) -> Iterator[tuple]:
    """Each break, with the keywords of the periods on its two sides."""
    bounds = np.sort([cut.at for cut in cuts])
    periods = np.where(np.isnan(values), -2, np.searchsorted(bounds, values, "right"))
    for cut in cuts:
        sides = periods - np.searchsorted(bounds, cut.at)
        found = keywords(counts, np.where((sides == 0) | (sides == 1), sides, -1), NAMED)
        falling, rising = found.listed(2)
        yield along.written(cut.at), along.written(cut.before), cut.r2, cut.p, rising, falling


def _curves(counts: Counts, values: np.ndarray, columns: np.ndarray) -> Table:
    """Some n-grams' mean rates in periods of about as many texts each."""
    rows = np.flatnonzero(~np.isnan(values))
    earlier = np.searchsorted(np.sort(values[rows]), values[rows])
    periods = np.unique(earlier * PERIODS // len(rows), return_inverse=True)[1]
    rates, sizes = counts.to_scipy(counts.shares)[:, columns][rows].toarray(), np.bincount(periods)
    means = np.array([np.bincount(periods, own) / sizes for own in rates.T])
    curves: Columns = {
        "ngram": np.repeat(np.array(counts.spell(columns), object), len(sizes)),
        "at": np.tile(np.bincount(periods, values[rows]) / sizes, len(columns)),
        "rate": means.ravel(),
        "relative": (means / rates.mean(axis=0)[:, None]).ravel(),
    }
    return Table(curves, percent=["rate"], preview=0)


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("trend", trend))
