"""`cluster`."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

import numpy as np

import textcomp
from textcomp import Corpus, Option, Result, Space, Table
from textcomp.statistics import ALL_FEATURES, CHOOSING_METRIC, Narrowing, OneMetric, space_of
from textcomp.statistics.clustering import Clustering, Partition
from textcomp.statistics.covariates import category_codes
from textcomp.statistics.keyness import keywords
from textcomp.statistics.metrics import check_matrix, check_seed, need_texts
from textcomp.statistics.support import consensus, newick
from textcomp.statistics.trees import Linkage, adjusted_rand
from textcomp.store.attributes import whole_texts
from textcomp.store.search.details import Groups, details
from textcomp.tables.table import Columns

KEYWORDS = 6
RESAMPLES = 100
RESAMPLED_TEXTS = 300  # the most for which support is found unasked
MOST_SUPPORTED = 2000
CONSENSUS_FEATURES = 1000


@dataclass(frozen=True)
class Resampling:
    """Branch support.

    Args:
        resamples: How often to resample the features and build the tree again (default: 100 for
            up to 300 texts, and else 0).
        consensus: Draw the consensus tree, as stylo does: the branches found in most of ten
            trees, on the 100, 200 … 1,000 most frequent features, or on tenths of --top.
        seed: The seed of the resampling.
    """

    resamples: int | None = None
    consensus: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        check_seed(self.seed)
        if self.resamples is not None and self.resamples < 0:
            raise textcomp.UsageError("--resamples cannot be negative.")


USUAL_RESAMPLING = Resampling()


def cluster(
    source: Annotated[Corpus, Option(admit=partial(check_matrix, copies=1.1))],
    *,
    k: Annotated[int | None, Option(flag="--clusters", short="-k")] = None,
    metric: OneMetric = CHOOSING_METRIC,
    method: Linkage = "ward",
    resampling: Resampling = USUAL_RESAMPLING,
    narrowing: Narrowing = ALL_FEATURES,
) -> Result:
    """Hierarchical clustering: a dendrogram with branch support, its groups and their keywords.

    Args:
        source: A database, or files and folders.
        k: How many groups to cut the tree into (default: the best silhouette, from 2 to 30, if
            that cut is clear).
        metric: The metric. The default corrects for most of the effect of text length.
        method: How the distance between two groups follows from those between their texts.

    Example:
        textcomp cluster examples/texts --plot tree.png
    """
    check_matrix(source.runtime, len(source), copies=1.1)
    space, title = space_of(source, metric, narrowing), narrowing.title(metric)
    rows = np.flatnonzero(space.defined)
    need_texts(len(rows), 2, "clustering")
    if k is not None and not 1 <= k <= len(rows):
        raise textcomp.UsageError(f"-k must be from 1 to {len(rows):,}, the number of texts.")
    if len(rows) > MOST_SUPPORTED and (resampling.resamples or resampling.consensus):
        raise textcomp.TextcompError(
            f"branch support takes up to {MOST_SUPPORTED:,} texts, and there are {len(rows):,}. "
            "Narrow them with --where, or join them with --group-by."
        )
    found = Clustering(space, method)
    support = _support(source, found, resampling)
    best = found.partition(k)
    is_clear = bool(k) or found.is_clear(best, support)
    chosen = best if k else found.consolidated(best) if is_clear else found.partition(1)
    if is_clear and (moved := np.sum(chosen.groups != best.groups)):
        source.runtime.notes.add(
            f"Texts that are in another group than their branch, since they are nearer to it: "
            f"{moved:,}. -k {best.count} gives the branches as they are."
        )
    names, labels = (np.array(each, object)[rows] for each in (source.names, source.labels))
    labels = np.array(whole_texts(source).row_labels, object)[rows] if not any(labels) else labels
    texts = {
        "document": names,
        "label": labels,
        "cluster": chosen.groups + 1,
        "silhouette": chosen.silhouettes,
    }
    tables = {
        "clusters": Table({name: column[found.order] for name, column in texts.items()}, preview=0),
        **_groups(space, chosen, names),
        "merges": Table(_merges(found.tree, names, support), percent=["support"], preview=0),
    }
    headline = _verdict(
        title, chosen if is_clear else best, category_codes(labels.tolist()), is_clear=is_clear
    )
    tree, shown = found.tree, f"Tree by {title}, {method} linkage"
    height = np.nextafter(tree[-chosen.count, 2], np.inf) if 1 < chosen.count < len(rows) else 0
    if resampling.consensus:
        widest = replace(narrowing, top=narrowing.top or CONSENSUS_FEATURES)
        shares = found.band_shares(widest.of_metric([source], metric))
        (tree, support), height = consensus(shares, len(rows)), 0
        shown = f"Consensus of ten trees by {title}, {method} linkage"
        tables["consensus"] = Table(
            _merges(tree, names, support, "level"), percent=["support"], preview=0
        )
    written = newick(tree, names.tolist(), support, lengths=not resampling.consensus)
    tables["tree"] = Table({"newick": [written]}, preview=0)
    chart = textcomp.Dendrogram(
        *(shown, names.tolist(), tree, height),
        groups=labels.tolist() if any(labels) else None,
        support=support,
        height_title="level" if resampling.consensus else "distance",
    )
    clusters = np.full(len(source), "", object)
    clusters[rows] = (chosen.groups + 1).astype(str)
    kind, listed = (
        source.runtime.registry.metric(metric).features,
        {"groups": ["keywords"], "keywords": ["ngram"]},
    )
    shown_words = details(source, kind, listed, Groups(clusters, "cluster"), ", ")
    return Result(tables, headline, charts=[chart], details=shown_words)


def _support(source: Corpus, found: Clustering, resampling: Resampling) -> np.ndarray:
    count, size = resampling.resamples, len(found.order)
    if count is None and size > RESAMPLED_TEXTS:
        source.runtime.notes.add(f"Past {RESAMPLED_TEXTS} texts, branch support needs --resamples.")
    if count is None:
        count = RESAMPLES if size <= RESAMPLED_TEXTS else 0
    if count:
        check_matrix(source.runtime, size, copies=110)
    with source.runtime.progress("Resampling features", count) as advance:
        return found.support(count, resampling.seed, advance)


def _verdict(metric: str, best: Partition, labels: np.ndarray, *, is_clear: bool) -> str:
    size, fit = len(best.groups), f"{best.silhouettes.mean():.2f}"
    if not is_clear:
        return (
            f"By {metric}, {size:,} texts have no clear groups: the best cut has a mean silhouette "
            f"of {fit}, where 1 is well apart. Read the tree's branches, or force a cut with -k."
        )
    verdict = (
        f"By {metric}, {size:,} texts fall into {best.count} group{'s' * (best.count > 1)} "
        f"(mean silhouette {fit}: 1 is well apart, 0 is no structure)."
    )
    if best.count > 1 and 0 < labels.max() < np.sum(labels >= 0) - 1:
        agreement = adjusted_rand(best.groups[labels >= 0], labels[labels >= 0])
        verdict += (
            f"\nTheir agreement with the labels is {agreement:.2f} (adjusted Rand index: 1 is "
            "exact, 0 is chance)."
        )
    return verdict


def _groups(space: Space, chosen: Partition, names: np.ndarray) -> dict[str, Table]:
    groups = np.full(space.size, -1)
    groups[space.defined] = chosen.groups
    found = keywords(space.counts, groups, KEYWORDS)
    summary: Columns = {
        "cluster": np.arange(chosen.count) + 1,
        "texts": np.bincount(chosen.groups),
        "typical": names[chosen.medoids],
        "keywords": found.listed(chosen.count, with_texts=True),
    }
    caption = (
        "Each group's most central text, and the words that it favours, with how many of its "
        "texts have each."
    )
    # The groups were chosen for their differences, so a q value would prove nothing.
    each = {"cluster": found.group + 1} | found.columns("ngram", "texts", "other_texts", "t")
    return {
        "groups": Table(summary, caption=caption, preview=None if chosen.count > 1 else 0),
        "keywords": Table(each, preview=0),
    }


def _merges(
    tree: np.ndarray, names: np.ndarray, support: np.ndarray, height: str = "distance"
) -> Columns:
    """Each step joins two texts or earlier steps."""
    steps = np.arange(len(tree)) + 1
    nodes = np.array([*names, *(f"step {step}" for step in steps)], object)
    a, b, _, sizes = tree.T.astype(int)
    joined = {"step": steps, "a": nodes[a], "b": nodes[b]}
    return joined | {height: tree[:, 2], "texts": sizes, "support": support}


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("cluster", cluster))
