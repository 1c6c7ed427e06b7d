"""`classify`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

import textcomp
from textcomp import Coded, Corpus, Option, Result, Table
from textcomp.errors import some
from textcomp.errors import unknown as unknown_name
from textcomp.statistics import ALL_FEATURES, Narrowing
from textcomp.statistics.classification import Classification, Method
from textcomp.statistics.covariates import works_of
from textcomp.statistics.supervision import Supervision
from textcomp.store.attributes import WholeTexts, whole_texts
from textcomp.store.search.details import details
from textcomp.tables.table import Columns

from .rolling import NO_FIT, rolling

DRAWN_LABELS = 60
RIDGE = Method()


def classify(
    source: Corpus,
    *,
    unknown: Annotated[Sequence[str], Option(metavar="LABEL", repeats=True)] = (),
    hold_out: Annotated[str | None, Option(metavar="COLUMN")] = None,
    method: Method = RIDGE,
    narrowing: Narrowing = ALL_FEATURES,
) -> Result:
    """Authorship attribution and text classification: who wrote this, or which genre is it?

    It learns from the labelled texts and labels the others, each with a probability, the n-grams
    that decided, and whether it fits any label. It reports its own accuracy on labelled texts
    whose work it did not see. With --window and --step, it follows the labels along each text.

    Args:
        source: A database, or files and folders.
        unknown: Also classify the texts that have this label. Repeat it for several.
        hold_out: The metadata column that names each text's work. A work's texts are held out
            together, as the windows of a text and its copies always are.

    Example:
        textcomp classify examples/letters --unknown unsigned
    """
    texts = whole_texts(source)
    labels = _labels(source, texts, unknown)
    supervision = Supervision.of(source, texts, labels, works_of(source, texts, hold_out))
    found = method.classify(source, supervision, narrowing)
    report = _Report(source, supervision, found)
    asked = np.flatnonzero(labels.codes < 0)
    validation = report.texts(supervision.known, texts)
    caption = "Each labelled text, classified while its work was held out."
    held_out = Table(validation, caption=caption, percent=["probability"], preview=0)
    result = Result({"predictions": held_out})
    if len(asked):
        result.tables["predictions"] = Table(
            report.texts(asked, texts) | {"evidence": found.evidence(asked)},
            caption="predicted, probability: the likeliest label, if the text has one of them. "
            "fits: false if it may well have none. evidence: the n-grams that decided, used more "
            "(+) or less (−) than usual.",
            percent=["probability"],
            preview=5 if texts.starts[asked].any() else None,
        )
        result.headline = report.tally(asked)
    report.add_accuracy(result, method.title(narrowing))
    result.tables["validation"] = held_out
    if len(windows := asked[texts.starts[asked] > 0]):
        along = rolling(source, texts, windows, found, report.names)
        result.tables |= along.tables
        result.charts[:0] = along.charts
    registry, listed = source.runtime.registry, {"predictions": ["evidence"], "labels": ["markers"]}
    named = [registry.metric(method.metric).features] if method.metric else []
    kinds = named or [registry.features(name) for name in method.features or ["word"]]
    if len({(kind.column, kind.keep, kind.sql) for kind in kinds}) == 1:
        result.details += details(source, kinds[0], listed, separator=", ")
    return result


def _labels(source: Corpus, texts: WholeTexts, unknown: Sequence[str]) -> Coded:
    """The labels to learn, with -1 for the other texts."""
    present = set(filter(None, source.labels + texts.labels))
    for label in set(unknown) - present:
        raise unknown_name("label", label, sorted(present))
    # Where no text has a label, windows are labelled by the name of their text.
    given = texts.row_labels if any(texts.labels) else source.labels
    pairs = zip(given, source.labels, source.sizes, strict=True)
    learnt = [
        label if size and {label, own}.isdisjoint(unknown) else None for label, own, size in pairs
    ]
    names = sorted(set(filter(None, learnt)))
    if len(names) < 2:
        raise textcomp.TextcompError(
            f"classify needs two labels to learn from, and these texts have {some(names) or 'none'}"
            ". Put them in a subfolder for each label, or give --label-pattern, --label-column or "
            "--metadata."
        )
    numbers: dict[str | None, int] = {name: number for number, name in enumerate(names)}
    return Coded(names, np.array([numbers.get(label, -1) for label in learnt]))


@dataclass
class _Report:
    """Puts a classification into tables, charts and words."""

    source: Corpus
    supervision: Supervision
    found: Classification

    @property
    def names(self) -> np.ndarray:
        """The labels, and None for -1."""
        return np.array([*self.supervision.labels.values, None], object)

    def texts(self, rows: np.ndarray, texts: WholeTexts) -> dict:
        probabilities, fits = self.found.probabilities, self.found.fits
        labels = np.array(texts.labels, object)[texts.of_row[rows]]
        given = self.supervision.labels.codes[rows]
        undefined = np.full(len(rows), np.nan)
        return {
            "document": Coded(self.source.names, rows),
            "label": np.where(given >= 0, self.names[given], labels),
            "predicted": self.names[self.found.predicted[rows]],
            "probability": undefined if probabilities is None else probabilities[rows].max(axis=1),
            "fits": [None] * len(rows) if fits is None else fits[rows],
        }

    def tally(self, rows: np.ndarray) -> str:
        predicted, fits = self.found.predicted[rows], self.found.fits
        fitting = predicted >= 0 if fits is None else fits[rows]
        tally = Counter(np.where(fitting, self.names[predicted], NO_FIT)).most_common()
        if len(rows) == 1:
            name, verdict = self.source.names[rows[0]], tally[0][0]
            return f"{name} {'fits' if verdict == NO_FIT else 'goes to'} {verdict}.\n"
        if not fitting.any():
            return f"None of the {len(rows):,} texts to classify fits a label.\n"
        listed = some(f"{label} ({count:,})" for label, count in tally if label != NO_FIT)
        if strangers := int(np.sum(~fitting)):
            none = f"{strangers:,} fit{'s' * (strangers == 1)} no label"
            return f"Of the {len(rows):,} texts to classify, {none}, and the rest go to {listed}.\n"
        return f"The {len(rows):,} texts to classify go to {listed}.\n"

    def add_accuracy(self, result: Result, method: str) -> None:
        """The tables `summary`, `labels` and `confusion`."""
        labels, works = self.supervision.labels, self.supervision.work_counts
        size, scored = len(labels.values), self.found.validated
        pairs = labels.codes[scored] * size + self.found.predicted[scored]
        confusion = np.bincount(pairs, minlength=size**2).reshape(size, size)
        tested, right = confusion.sum(axis=1), confusion.diagonal()
        with np.errstate(invalid="ignore"):
            accuracy, baseline = np.array([right.sum(), tested.max()]) / tested.sum()
            recall, precision = right / tested, right / confusion.sum(axis=0)
        summary: Columns = {
            "accuracy": [accuracy],
            "baseline": [baseline],
            "texts": [int(tested.sum())],
            "works": [len(np.unique(self.supervision.works[scored]))],
            "method": [method],
        }
        each: Columns = {
            "label": labels.values,
            "texts": np.bincount(labels.codes[self.supervision.known]),
            "works": works,
            "recall": recall,
            "precision": precision,
            "markers": self.found.markers(),
        }
        given, predicted = np.nonzero(confusion)
        cells = {"label": self.names[given], "predicted": self.names[predicted]}
        result.tables |= {
            "summary": Table(summary, percent=["accuracy", "baseline"], preview=0),
            "labels": Table(
                each,
                caption="recall: how many of a label's held-out texts got it. precision: how "
                "many of those that got it deserved it.",
                percent=["recall", "precision"],
            ),
            "confusion": Table(cells | {"texts": confusion[given, predicted]}, preview=0),
        }
        if scored.any():
            result.headline += (
                f"With each work held out, {accuracy:.0%} of {tested.sum():,} labelled texts are "
                f"classified correctly; the commonest label alone gives {baseline:.0%}.\n"
            )
        if scored.any() and size <= DRAWN_LABELS:
            title = "Held-out texts, by their label (rows) and the predicted one (columns)"
            sides = (labels.values, [f"as {label}" for label in labels.values])
            result.charts.append(textcomp.Heatmap(title, *sides, confusion, value_title="texts"))
        if self.found.probabilities is None:
            result.headline += (
                "There are too few works to hold any out, so probability and fits are undefined. "
                "Give two or more different works for each label.\n"
            )
        elif alone := self.names[:-1][works == 1].tolist():
            result.notes.append(f"One work only, so learnt but not in the accuracy: {some(alone)}.")
        if copies := int(self.supervision.is_copy.sum()):
            result.notes.append(f"Copies or near-copies, held out with the original: {copies:,}.")
        if exposed := int(self.supervision.is_exposed.sum()):
            result.notes.append(f"Texts in several works, so not in the accuracy: {exposed:,}.")
        result.headline += f"The method is {method}."


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("classify", classify))
