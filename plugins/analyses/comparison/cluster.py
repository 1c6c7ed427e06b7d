"""`cluster`."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any, Literal

import numpy as np

import textcomp
from textcomp import Corpus, Option, Result, Table
from textcomp.statistics import (
    ALL_FEATURES,
    CHOOSING_METRIC,
    Narrowing,
    OneMetric,
    check_matrix,
    need_texts,
    space_of,
)

MOST_TRIED = 30
KEYWORDS = 6


def cluster(
    source: Corpus,
    *,
    k: Annotated[int | None, Option(flag="--clusters", short="-k")] = None,
    metric: OneMetric = CHOOSING_METRIC,
    method: Literal["ward", "average", "complete", "single"] = "ward",
    narrowing: Narrowing = ALL_FEATURES,
) -> Result:
    """Group texts in a tree, and show the words that mark each group.

    Args:
        source: A database, or files and folders.
        k: How many groups to cut the tree into (default: the best silhouette, from 2 to 30).
        metric: The metric. Text length cannot fool the default, word:profile.
        method: How the distance between two groups follows from those between their texts.

    Example:
        textcomp cluster examples/texts --plot tree.png
    """
    from scipy.cluster.hierarchy import fcluster, leaves_list, linkage
    from scipy.spatial.distance import squareform

    check_matrix(source.runtime, len(source), copies=2.5)
    space = space_of(source, metric, narrowing)
    rows = np.flatnonzero(space.defined)
    need_texts(len(rows), 2, "clustering")
    if k is not None and not 1 <= k <= len(rows):
        raise textcomp.UsageError(f"-k must be from 1 to {len(rows):,}, the number of texts.")
    matrix = space.matrix()[np.ix_(rows, rows)]
    if not np.isfinite(matrix).all():
        raise textcomp.TextcompError(f"{metric} leaves some distances undefined. Use another.")
    tree = linkage(squareform(matrix, checks=False), method)
    tried = [k] if k else range(2, min(max(len(rows) // 2, 2), MOST_TRIED) + 1)
    tried = tried if k or matrix.any() else [1]
    cuts = [fcluster(tree, count, "maxclust") - 1 for count in tried]
    groups, fit = max(((g, silhouettes(matrix, g)) for g in cuts), key=lambda cut: cut[1].mean())
    count = int(groups.max()) + 1

    names, labels = (np.array(each, object)[rows] for each in (source.names, source.labels))
    members = [np.flatnonzero(groups == group) for group in range(count)]
    order = leaves_list(tree)
    texts = {"document": names, "label": labels, "cluster": groups + 1, "silhouette": fit}
    summary: dict[str, Any] = {
        "cluster": np.arange(count) + 1,
        "texts": np.bincount(groups),
        "typical": [names[own[matrix[np.ix_(own, own)].sum(axis=1).argmin()]] for own in members],
        "keywords": list(_keywords(space.counts.merged([rows[own] for own in members]))),
    }
    headline = (
        f"By {metric}, {len(rows):,} texts fall into {count} group{'s' * (count > 1)} "
        f"(mean silhouette {fit.mean():.2f}: 1 is well apart, 0 is no structure)."
    )
    if len(set(labels) - {None}) > 1:
        tallies = [Counter(filter(None, labels[own])) for own in members]
        agreeing = sum(max(tally.values(), default=0) for tally in tallies)
        share = agreeing / sum(tally.total() for tally in tallies)
        headline += f"\n{share:.0%} of the labelled texts have their group's commonest label."
    tables = {
        "clusters": Table({name: column[order] for name, column in texts.items()}, preview=0),
        "groups": Table(
            summary, caption="Each group's most central text, and the words it favours."
        ),
        "merges": Table(_merges(tree, names), preview=0),
    }
    cut = np.nextafter(tree[-count, 2], np.inf) if count < len(rows) else 0
    chart = textcomp.Dendrogram(f"Tree by {metric}, {method} linkage", names.tolist(), tree, cut)
    return Result(tables, headline, charts=[chart])


def silhouettes(matrix: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """(b - a) / max(a, b), for a text's mean distances to its own group and to the next one."""
    sizes, own = np.bincount(groups), (np.arange(len(groups)), groups)
    sums = matrix @ (groups[:, None] == np.arange(len(sizes)))
    with np.errstate(all="ignore"):
        inside, means = sums[own] / (sizes[groups] - 1), sums / sizes
        means[own] = np.inf
        outside = means.min(axis=1)
        return np.nan_to_num((outside - inside) / np.maximum(inside, outside))


def _merges(tree: np.ndarray, names: np.ndarray) -> dict[str, np.ndarray]:
    """Each step joins two texts or earlier steps."""
    steps = np.arange(len(tree)) + 1
    nodes = np.array([*names, *(f"step {step}" for step in steps)], object)
    a, b, _, sizes = tree.T.astype(int)
    return {"step": steps, "a": nodes[a], "b": nodes[b], "distance": tree[:, 2], "texts": sizes}


def _keywords(counts: textcomp.Counts) -> Iterator[str]:
    """What each row uses more than the others do, by log-likelihood."""
    from scipy.special import xlogy

    overall, matrix = counts.per_column(counts.counts), counts.to_scipy()
    for row, share in enumerate(counts.totals / counts.totals.sum()):
        entries = slice(*matrix.indptr[row : row + 2])
        columns, own = matrix.indices[entries], matrix.data[entries]
        more = own > share * overall[columns]
        columns, own, total = columns[more], own[more], overall[columns[more]]
        rest = total - own
        scores = xlogy(own, own / (share * total)) + xlogy(rest, rest / ((1 - share) * total))
        least = np.sort(scores)[-KEYWORDS:].min(initial=np.inf)
        best = sorted(
            zip(-scores[scores >= least], counts.spell(columns[scores >= least]), strict=True)
        )
        yield ", ".join(ngram for _, ngram in best[:KEYWORDS])


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("cluster", cluster))
