"""`explain`."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

import textcomp
from textcomp import Corpus, Option, Result, Table
from textcomp.charts import Chart
from textcomp.statistics import ALL_FEATURES, Narrowing, OneMetric
from textcomp.statistics.keyness import keywords
from textcomp.statistics.permanova import permanova_of_texts
from textcomp.statistics.permutation import PermutationTest
from textcomp.statistics.significance import SIGNIFICANT
from textcomp.store.attributes import WholeTexts, whole_texts
from textcomp.store.search.details import Groups, details
from textcomp.store.search.targets import rows_named

KEYWORDS, NAMED = 50, 6  # of each side, in the table and in the headline


@dataclass(frozen=True)
class Detail:
    """How much to give.

    Args:
        limit: Give only this many n-grams (default: all that differ).
        permutations: How many permutations test two groups; 0 skips the test (default: 999, or
            until p is settled).
        seed: The seed of the permutations.
    """

    limit: Annotated[int | None, Option(short="-n")] = None
    permutations: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.limit is not None and self.limit < 1:
            raise textcomp.UsageError("-n must be 1 or more.")


FULL_DETAIL = Detail()


def explain(
    source: Corpus,
    a: str,
    b: str,
    *,
    metric: OneMetric = "word",
    detail: Detail = FULL_DETAIL,
    narrowing: Narrowing = ALL_FEATURES,
) -> Result:
    """The n-grams that make up the distance between two texts or groups, with PERMANOVA.

    For groups, the table `test` has the share of the variation that they explain, and its p, and
    the table `keywords` what each side uses more, tested over its texts.

    Args:
        source: A database, or files and folders.
        a: The name of a text; or a label, corpus, pattern such as 'Austen*', list with commas
            or condition, whose texts then count as one.
        b: The other side.
        metric: The metric.

    Example:
        textcomp explain examples/texts cooking travel -m content
    """
    test = PermutationTest(detail.permutations, detail.seed)
    known, title = source.runtime.registry.metric(metric), narrowing.title(metric)
    texts = whole_texts(source)
    sides = [rows_named(source, a), rows_named(source, b)]
    counts = each = narrowing.of_metric([source], metric)
    first, second = sides[0][0], sides[1][0]
    if max(map(len, sides)) > 1:
        # The other texts stay, for measures that weigh features by the whole collection.
        others = np.setdiff1d(np.arange(len(source)), np.concatenate(sides))
        counts, first, second = counts.merged([*sides, *others[:, None]]), 0, 1
    for name, row in ((a, first), (b, second)):
        if not counts.totals[row]:
            raise textcomp.TextcompError(
                f"'{name}' has nothing to count for {metric}. Choose another."
            )
    space = textcomp.Space(counts, known.measure)
    distance = float(space.between([first], [second])[0, 0])
    parts = space.parts(first, second) * (distance != 0)
    columns = np.flatnonzero(parts > 0)
    ngrams, share = np.array(counts.spell(columns), object), parts[columns] / parts[columns].sum()
    order = np.argsort(ngrams, kind="stable")
    order = order[np.argsort(-share[order].astype(np.float32), kind="stable")][: detail.limit]
    whole = source.counts(known.features) if narrowing.stop_words else each
    totals = whole.totals if whole.full_totals is None else whole.full_totals
    p, q = (
        counts.per_column(counts.counts * (counts.rows == row))[columns[order]] / totals[side].sum()
        for row, side in zip((first, second), sides, strict=True)
    )
    table = Table(
        {
            "ngram": ngrams[order],
            "a": p,
            "b": q,
            "share": share[order],
            "more_in": textcomp.Coded([a, b], (q > p).astype(np.int32)),
        },
        caption=f"a, b: the n-gram's rate in {a} and in {b}. share: its part of the distance.",
        percent=["a", "b", "share"],
    )
    chart: Chart = textcomp.Bars(
        f"What separates {a} and {b}, by {title}", "contributions", ("ngram",), "share", "more_in"
    )
    headline = f"By {title}, {a} and {b} are {distance:.4g} apart."
    result = Result({"contributions": table}, headline, charts=[chart][: len(order)])
    if max(map(len, sides)) > 1:
        in_a, in_b = (np.isin(np.arange(len(texts.names)), texts.of_row[side]) for side in sides)
        groups = np.where(in_a != in_b, in_b, -1)
        _add_test(result, textcomp.Space(each, known.measure), texts, groups, test)
        _add_keywords(result, texts.pooled(each), groups, [a, b])
    by_side = np.full(len(source), "", object)
    by_side[sides[1]], by_side[sides[0]] = b, a
    listed = {"contributions": ["ngram"], "keywords": ["ngram"]}
    result.details += details(
        source, known.features, listed, Groups(by_side, "side", np.concatenate(sides))
    )
    summary: dict = {"metric": [metric], "a": [a], "b": [b], "distance": [distance]}
    result.tables["summary"] = Table(summary, preview=0)
    return result


def _add_test(
    result: Result,
    space: textcomp.Space,
    texts: WholeTexts,
    groups: np.ndarray,
    test: PermutationTest,
) -> None:
    """PERMANOVA, on the texts that are on one side only."""
    tested = permanova_of_texts(space, texts, groups, test)
    result.tables["test"] = tested.table()
    result.headline += "\n" + tested.verdict("The two groups")
    result.notes += test.notes([(tested.p, tested.permutations)])


def _add_keywords(
    result: Result, counts: textcomp.Counts, groups: np.ndarray, names: list[str]
) -> None:
    """The test of `keywords`, for each side."""
    found = keywords(counts, groups, KEYWORDS)
    columns = found.columns("ngram", "texts", "other_texts", "t", "q")
    table = Table({"side": textcomp.Coded(names, found.group)} | columns, preview=0)
    result.tables["keywords"] = table
    for side, name in enumerate(names):
        if len(own := table["ngram"][(found.group == side) & (found.q <= SIGNIFICANT)]):
            result.headline += f"\nKeywords of {name}: {', '.join(own[:NAMED])}."


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("explain", explain))
