"""`trend`."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated

import numpy as np

import textcomp
from textcomp import Corpus, Counts, Features, Option, Result, Table
from textcomp.errors import some
from textcomp.statistics import ALL_FEATURES, Narrowing
from textcomp.statistics.covariates import Covariate, covariate, known_covariates
from textcomp.statistics.keyness import keywords
from textcomp.statistics.metrics import check_seed, need_texts
from textcomp.statistics.significance import SIGNIFICANT, false_discovery_rates
from textcomp.statistics.trends import Break, breaks, slopes
from textcomp.store.attributes import WholeTexts, whole_texts
from textcomp.store.search.details import Groups, details
from textcomp.store.search.named_counts import named_counts
from textcomp.tables.table import Columns

LEAST_TEXTS = 4
NAMED = 8  # n-grams in each direction, in words and in the chart
AT_BREAKS = 4
PERIODS = 24  # points on a curve
_COMMA = re.compile(r"(?<=[^\W\d]|\*),(?=[^\W\d]|$)")  # between two of --words


def trend(
    source: Corpus,
    *,
    by: Annotated[str | None, Option(metavar="COLUMN")] = None,
    features: Annotated[str, Option(metavar="FEATURES")] = "word",
    words: Annotated[Sequence[str], Option(metavar="WORD")] = (),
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
        words: Test and draw only these, each a word or any query that `concordance` takes.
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
    cuts = breaks(counts, values, seed)
    turns = Table.from_rows(
        ["at", "before", "r2", "p", "rising", "falling"],
        _described(cuts, counts, along, values),
        caption="The turning points, strongest first. at: the first value after each. r2: the "
        "share of the variation that it explains.",
        percent=["r2"],
    )
    named = list(dict.fromkeys(word for given in words for word in _COMMA.split(given) if word))
    if named:
        counts = _with_named(source, kind, texts, counts, named)
    table, columns = _trends(counts, values, len(named))
    result = Result({"trends": table, "breaks": turns})
    sides = [np.flatnonzero(sign * table["change"] > 0) for sign in (1, -1)]
    span = f"By {along.name}, from {along.written(first)} to {along.written(last)}"
    result.headline = _headline(span, table, sides)
    if cuts and not named:
        result.headline += f"\nThe sharpest turn comes at {along.written(cuts[0].at)}."
    is_found = table["q"] <= SIGNIFICANT
    clearest = [side[is_found[side]][:NAMED] if is_found.any() else side[:1] for side in sides]
    if len(drawn := np.arange(len(table)) if named else np.concatenate(clearest)):
        result.tables["curves"] = _curves(counts, values, columns[drawn], table["change"][drawn])
        subject = "The rates" if named else "The clearest trends"
        chart = textcomp.Lines(
            f"{subject} by {along.name}, counting {narrowing.title(features)}",
            *("curves", "at", "per_million" if named else "relative", "ngram"),
            mark=[] if named else [cut.at for cut in cuts],
            mark_labels=[] if named else [str(along.written(cut.at)) for cut in cuts],
            x_title="year" if along.is_date else along.name,
            y_title="per million" if named else "rate, as a multiple of its mean",
            facet=None if named else "direction",
        )
        result.charts.append(chart)
    groups = Groups(values[texts.of_row], "year" if along.is_date else along.name)
    result.details += details(source, kind, {"trends": ["ngram"], "curves": ["ngram"]}, groups)
    result.details += details(source, kind, {"breaks": ["rising", "falling"]}, groups, ", ")
    return result


def _with_named(
    source: Corpus, kind: Features, texts: WholeTexts, counts: Counts, named: list[str]
) -> Counts:
    """The counts of whole texts, with a column at the end for each named word that occurs."""
    found = np.zeros((counts.shape[0], len(named)), np.int64)
    np.add.at(found, texts.of_row, named_counts(source, kind, named))
    if absent := [word for word, own in zip(named, found.T, strict=True) if not own.any()]:
        raise textcomp.TextcompError(f"no text has {some(absent)}. Check it with `concordance`.")
    (rows, columns), width = np.nonzero(found * (counts.totals > 0)[:, None]), counts.shape[1]
    return Counts(
        (counts.shape[0], width + len(named)),
        np.append(counts.rows, rows),
        np.append(counts.columns, columns + width),
        np.append(counts.counts, found[rows, columns]),
        lambda chosen: [named[column - width] for column in chosen.tolist()],
        known_totals=counts.totals,
    )


def _trends(counts: Counts, values: np.ndarray, named: int) -> tuple[Table, np.ndarray]:
    """The slope of each n-gram, the clearest first, or of the last `named`; and their columns."""
    found = slopes(counts, values)
    figures = {"change": found.change, "p": found.p, "q": found.q}
    if named:  # one that too few texts have is drawn, but not tested
        columns = np.arange(counts.shape[1] - named, counts.shape[1])
        is_tested, order = (
            np.isin(columns, found.columns),
            np.flatnonzero(found.columns >= columns[0]),
        )
        figures = {name: np.full(named, np.nan) for name in figures}
        figures["change"][is_tested], figures["p"][is_tested] = found.change[order], found.p[order]
        figures["q"][is_tested] = false_discovery_rates(found.p[order])
        ngrams, texts = np.array(counts.spell(columns), object), counts.texts_with[columns]
    else:
        ngrams = np.array(counts.spell(found.columns), object)
        order = np.lexsort((ngrams, -abs(found.t).astype(np.float32)))
        columns, ngrams, texts = found.columns[order], ngrams[order], found.texts[order]
        figures = {name: each[order] for name, each in figures.items()}
    early, late = (
        _mean_rates(counts, is_in)[columns]
        for is_in in (
            values <= np.nanquantile(values, 1 / 3),
            values >= np.nanquantile(values, 2 / 3),
        )
    )
    trends: Columns = {
        "ngram": ngrams,
        "change": figures.pop("change"),
        "early": early,
        "late": late,
        "texts": texts,
        **figures,
    }
    caption = (
        "change: the fitted rise in an n-gram's rate, from the first text to the last. early, "
        "late: its rate in the first and last third. q: the false discovery rate."
    )
    return Table(trends, caption=caption, percent=["change", "early", "late"], preview=15), columns


def _headline(span: str, trends: Table, sides: list[np.ndarray]) -> str:
    rising, falling = (trends["ngram"][side[trends["q"][side] <= SIGNIFICANT]] for side in sides)
    if not len(rising) + len(falling):
        return f"{span}, none of {len(trends):,} n-grams rises or falls beyond chance."
    lines = [
        f"{span}, {len(rising):,} of {len(trends):,} n-grams rise and {len(falling):,} fall "
        f"(q ≤ {SIGNIFICANT})."
    ]
    for title, ngrams in (("Rising", rising), ("Falling", falling)):
        lines += [f"{title}: {', '.join(ngrams[:NAMED])}."] if len(ngrams) else []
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
        found = keywords(counts, np.where((sides == 0) | (sides == 1), sides, -1), AT_BREAKS)
        falling, rising = found.listed(2)
        yield along.written(cut.at), along.written(cut.before), cut.r2, cut.p, rising, falling


def _curves(counts: Counts, values: np.ndarray, columns: np.ndarray, changes: np.ndarray) -> Table:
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
        "per_million": 1e6 * means.ravel(),
        "direction": np.where(changes < 0, "falling", "rising").astype(object).repeat(len(sizes)),
    }
    return Table(curves, percent=["rate"], preview=0)


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("trend", trend))
