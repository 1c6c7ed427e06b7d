"""`compare`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

import textcomp
from textcomp import Coded, Corpus, Result, Space, Table
from textcomp.errors import some
from textcomp.statistics import ALL_FEATURES, CHOOSING_METRIC, Narrowing, OneMetric, space_of
from textcomp.statistics.covariates import category_codes
from textcomp.statistics.duplicates import originals
from textcomp.statistics.keyness import keywords
from textcomp.statistics.metrics import need_texts
from textcomp.statistics.permanova import permanova_of_texts
from textcomp.statistics.permutation import PermutationTest
from textcomp.statistics.scaling import axes_of_landmarks
from textcomp.statistics.significance import SIGNIFICANT, sampled
from textcomp.store.attributes import whole_texts
from textcomp.store.search.details import details
from textcomp.tables.table import Columns

from .agreement import metric_agreement
from .maps import TextMap

SAMPLED = 600  # texts; beyond this, steps that need every pair use a random sample
TESTED = 2000  # texts in the test of the labels
LISTED = 5
FEW_TEXTS = 12  # are listed in full, and get keywords of their own if they have no labels
AXES = 3
OUTLYING = 3.5  # Iglewicz and Hoaglin's bar for a robust z-score
LEAST_FOR_OUTLIERS = 8
SAME = 1e-9


def compare(
    source: Corpus,
    *,
    metric: OneMetric = CHOOSING_METRIC,
    seed: int = 0,
    narrowing: Narrowing = ALL_FEATURES,
) -> Result:
    """A first look: what sets texts apart, whether labels or dates explain it, and a map.

    It also names outliers and duplicates, and tells how far six classic metrics agree.

    Args:
        source: A database, or files and folders.
        metric: The metric of the lists, the test and the map. The default corrects for most of
            the effect of text length.
        seed: The seed of the permutation tests, and of the sample that stands for over 600 texts.

    Example:
        textcomp compare examples/texts
    """
    test = PermutationTest(seed=seed)
    need_texts(int(np.count_nonzero(source.sizes)), 2, "a comparison")
    space, title = space_of(source, metric, narrowing), narrowing.title(metric)
    need_texts(space.counts.filled, 2, f"a comparison by {metric}")
    rows = np.flatnonzero(space.defined)[sampled(space.counts.filled, SAMPLED, seed)]
    if len(rows) < space.counts.filled:
        source.runtime.notes.add(
            f"The axes, the farthest pairs and the metrics come from {SAMPLED} random texts."
        )
    survey = _Survey(source, space, title, rows)
    agreement = metric_agreement(source, rows, narrowing, test)
    result = Result({"documents": survey.documents()})
    lines = [f"{len(source):,} texts, with {source.sizes.sum():,} words in all, by {title}."]
    by_lemma = metric.partition(":")[0] == "word" and "lemma" in agreement["metrics"]["metric"]
    lemmas = (
        narrowing.counts([source], source.runtime.registry.features("lemma")) if by_lemma else None
    )
    parts = [
        survey.text_map(),
        survey.groups(lemmas or space.counts, test),
        survey.outliers(),
        survey.duplicates(space.counts if metric.partition(":")[0] == "word" else None),
        survey.extremes(),
        agreement,
    ]
    for part in parts:
        lines += [part.headline] if part.headline else []
        result.tables |= part.tables
        result.charts += part.charts
        result.notes += part.notes
    result.headline = "\n".join(lines)
    registry = source.runtime.registry
    kind = registry.features("lemma") if by_lemma else registry.metric(metric).features
    result.details += details(
        source, kind, {"groups": ["keywords"], "keywords": ["ngram"]}, None, ", "
    )
    return result


@dataclass
class _Survey:
    """The parts of a comparison. `rows` are the texts whose every pair is measured."""

    source: Corpus
    space: Space
    metric: str
    rows: np.ndarray

    def __post_init__(self) -> None:
        self.names, self.texts = (
            np.array([*self.source.names, None], object),
            whole_texts(self.source),
        )
        self.neighbours, self.distances = self.space.nearest(LISTED, mapper=self.source.runtime.map)

    @cached_property
    def matrix(self) -> np.ndarray:
        return self.space.between(self.rows, self.rows)

    def documents(self) -> Table:
        source = self.source
        documents: Columns = {
            "name": source.names,
            "label": source.labels,
            "sentences": source.sentence_counts,
            "tokens": source.sizes,
            "nearest": self.names[self.neighbours[:, 0]],
        }
        return Table(documents, preview=None if len(source) <= FEW_TEXTS else 0)

    def text_map(self) -> Result:
        if np.isnan(self.matrix).any():
            return Result({}, notes=[f"No map, since {self.metric} leaves some pairs undefined."])
        axes = axes_of_landmarks(self.space, self.rows, AXES)
        text_map = TextMap(axes, self.metric, self.source.names, self.source, self.space)
        result, (low, high) = text_map.result(), text_map.ends[0]
        result["coordinates"].preview, result.notes = 0, []
        lines = result.headline.splitlines()[1:]
        if low and high:
            lines.insert(
                0,
                f"The main contrast, {axes.shares[0]:.0%} of the variation, sets “{high}” against "
                f"“{low}”.",
            )
        result.headline = "\n".join(lines)
        return result

    def groups(self, counts: textcomp.Counts, test: PermutationTest) -> Result:
        """Each label's keywords, and the test of the labels; or each of a few texts' keywords."""
        texts, result = self.texts, Result({})
        is_labelled = len(set(texts.labels) - {None}) > 1
        if not is_labelled and len(texts.names) > FEW_TEXTS:
            return result
        given = texts.labels if is_labelled else texts.names
        groups, names = category_codes(given), list(dict.fromkeys(filter(None, given)))
        found = keywords(texts.pooled(counts), groups, LISTED)
        is_shown = (found.q <= SIGNIFICANT) | np.isnan(found.q)
        marked = [
            ngram if shown else f"{ngram}?"
            for ngram, shown in zip(found.ngram, is_shown, strict=True)
        ]
        listed = found._replace(ngram=marked).listed(len(names), with_texts=is_labelled)
        caption = "What each text uses more than the others do."
        if is_labelled:
            caption = (
                "What each label uses more than the others do, and in how many of its texts. A "
                "question mark means that chance could explain it."
            )
            tested = permanova_of_texts(self.space, texts, groups, test, TESTED)
            result.tables["test"] = tested.table()
            result.headline = tested.verdict("The labels")
        sizes = np.bincount(groups[groups >= 0])
        summary: Columns = {"label": names, "texts": sizes, "keywords": listed}
        each = found.columns("ngram", "texts", "other_texts", "t", "q")
        result.tables["groups"] = Table(summary, caption=caption, preview=FEW_TEXTS)
        result.tables["keywords"] = Table({"label": Coded(names, found.group)} | each, preview=0)
        return result

    def outliers(self) -> Result:
        """The texts whose nearest neighbours are unusually far away."""
        rows = np.flatnonzero(~np.isnan(self.distances[:, 0]))
        near = self.distances[rows, : max(1, min(LISTED, len(rows) // LEAST_FOR_OUTLIERS))]
        remoteness, z = np.nanmean(near, axis=1), np.zeros(len(rows))
        if len(rows) >= LEAST_FOR_OUTLIERS:
            gaps = remoteness - np.median(remoteness)
            z = gaps / (1.4826 * np.median(abs(gaps)) or np.inf)  # a normal's σ over its MAD
        order = np.argsort(-z, kind="stable")[: np.sum(z > OUTLYING)]
        names = self.names[rows[order]]
        columns = {"document": names, "distance": remoteness[order], "z": z[order]}
        caption = "Texts that are far even from their nearest neighbours; z is a robust z-score."
        table = Table(columns, caption=caption, preview=LISTED * bool(len(order)))
        return Result({"outliers": table}, f"Outliers: {some(names, 3)}." * bool(len(order)))

    def duplicates(self, words: textcomp.Counts | None) -> Result:
        """The texts that repeat an earlier one, but for small edits."""
        original, rows = originals(words or self.source.counts("word")), np.arange(len(self.source))
        if words:
            is_same = (self.distances[:, 0] < SAME) & (self.neighbours[:, 0] < original)
            original = np.where(is_same, self.neighbours[:, 0], original)
        copies = rows[self.texts.of_row[original] != self.texts.of_row]
        columns = {"document": self.names[copies], "copy_of": self.names[original[copies]]}
        caption = "Texts whose words are those of another, or nearly so."
        table = Table(columns, caption=caption, preview=LISTED if len(copies) > 1 else 0)
        pairs = (f"{a} repeats {b}" for a, b in zip(*columns.values(), strict=True))
        return Result({"duplicates": table}, f"Duplicates: {some(pairs, 2)}." * bool(len(copies)))

    def extremes(self) -> Result:
        """The tables `closest` and `farthest`, and the heat map."""
        asked = np.arange(len(self.source)).repeat(self.neighbours.shape[1])
        closest = self._pairs(asked, self.neighbours.ravel(), self.distances.ravel(), 1)
        a, b = np.triu_indices(len(self.rows), 1)
        farthest = self._pairs(self.rows[a], self.rows[b], self.matrix[a, b], -1)
        tables = {
            "closest": Table(closest, caption="The most alike.", preview=3),
            "farthest": Table(farthest, caption="The least alike.", preview=3 * (len(a) > 3)),
        }
        drawn = self.names[self.rows].tolist()
        title = f"Distances by {self.metric}"
        chart = textcomp.Heatmap(
            title, drawn, drawn, self.matrix, terminal=False, value_title="distance"
        )
        return Result(tables, charts=[chart])

    def _pairs(self, a: np.ndarray, b: np.ndarray, values: np.ndarray, sign: int) -> Columns:
        once = np.unique(np.minimum(a, b) * len(self.names) + np.maximum(a, b), return_index=True)[
            1
        ]
        once = once[~np.isnan(values[once])]
        best = once[np.argsort(sign * values[once].astype(np.float32), kind="stable")[:LISTED]]
        a, b = np.sort([a[best], b[best]], axis=0)
        return {"a": self.names[a], "b": self.names[b], "distance": values[best]}


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("compare", compare))
