"""Rolling attribution: the labels along each text that `classify` was given in windows."""

from itertools import groupby

import numpy as np

import textcomp
from textcomp import Coded, Corpus, Result, Table
from textcomp.errors import some
from textcomp.statistics.classification import Classification
from textcomp.store.attributes import WholeTexts
from textcomp.tables.table import Columns

NO_FIT = "no label"
DRAWN_CURVES = 8
SWITCH = 1.1  # the cost of starting or ending a stretch that fits no label, in whole windows


def rolling(
    source: Corpus, texts: WholeTexts, rows: np.ndarray, found: Classification, names: np.ndarray
) -> Result:
    """The tables `stretches` and `rolling`, and their chart. `names` are the labels, then None."""
    rows = rows[np.lexsort((texts.starts[rows], texts.of_row[rows]))]
    owners, sizes = texts.of_row[rows], source.sizes[rows]
    middles = texts.starts[rows] + sizes // 2
    fits = np.full(len(rows), np.nan) if found.fits is None else found.fits[rows]
    is_strange = np.concatenate(
        [_strange(fits[own] == 0, middles[own], sizes[own[0]]) for own in _runs(owners)]
    )
    verdicts = np.where(is_strange, NO_FIT, names[found.predicted[rows]])
    described = []
    for run in _runs(owners, verdicts):
        text, verdict = texts.names[owners[run[0]]], verdicts[run[0]]
        described.append((text, *middles[run[[0, -1]]], verdict, len(run), fits[run].mean()))
    stretches = Table.from_rows(
        ["text", "from_word", "to_word", "predicted", "windows", "fitting"],
        described,
        caption="Runs of windows with one label or none, from the middle of the first to that of "
        "the last. fitting: the share of them that fit.",
        percent=["fitting"],
    )
    if found.probabilities is None:
        return Result({"stretches": stretches})
    ends = np.zeros(len(texts.names), int)
    np.maximum.at(ends, owners, texts.starts[rows] + sizes - 1)
    before = np.cumsum(ends) - ends  # the texts are laid end to end
    shares = np.column_stack([found.probabilities[rows] * ~is_strange[:, None], is_strange])
    drawn = np.argsort(-shares[:, :-1].max(axis=0), kind="stable")[:DRAWN_CURVES]
    drawn = np.append(drawn, -1) if is_strange.any() else drawn
    curves: Columns = {
        "document": Coded(source.names, np.tile(rows, len(drawn))),
        "word": np.tile(before[owners] + middles, len(drawn)),
        "label": np.append(names[:-1], NO_FIT)[drawn].repeat(len(rows)),
        "probability": shares[:, drawn].T.ravel(),
    }
    cut = np.unique(owners)
    chart = textcomp.Lines(
        f"The labels along {some((texts.names[text] for text in cut), 3)}",
        *("rolling", "word", "probability", "label"),
        stretches=[(before[text], before[text] + ends[text], texts.names[text]) for text in cut],
        x_title="middle word of the window",
    )
    tables = {"stretches": stretches, "rolling": Table(curves, percent=["probability"], preview=0)}
    return Result(tables, charts=[chart])


def _runs(*columns: np.ndarray) -> list[np.ndarray]:
    """The places of each run of rows that are equal in these columns."""
    runs = groupby(range(len(columns[0])), lambda place: [column[place] for column in columns])
    return [np.fromiter(run, int) for _, run in runs]


def _strange(misfits: np.ndarray, middles: np.ndarray, window: int) -> np.ndarray:
    """Which windows of one text lie in a stretch that fits no label.

    That is the cheapest division of the text, where each window that disagrees with its stretch
    costs its share of new words. One odd window, as between two authors, thus makes no stretch.
    """
    switch = SWITCH * max(window / np.diff(middles).min(initial=window), 1)
    gains = np.where(misfits, 1.0, -1.0)  # of calling the text strange at each window
    for place in range(1, len(gains)):
        gains[place] += min(max(gains[place - 1], -switch), switch)
    is_strange = gains > 0
    for place in reversed(range(len(gains) - 1)):
        if abs(gains[place]) <= switch:
            is_strange[place] = is_strange[place + 1]
    return is_strange
